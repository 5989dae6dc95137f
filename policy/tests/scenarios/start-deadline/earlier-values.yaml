# The gate knows its own value because no field manager owns it.
by: server
policy: {startDeadline: {seconds: 60}}
facts: [{Node: a}]
object:
  CronJob: shop/backup
  metadata: {managedFields: [{manager: kubectl, operation: Apply, fieldsV1: {"f:spec": {"f:schedule": {}}}}]}
  spec: {startingDeadlineSeconds: 300}
cases:
  any update replaces the deadline of an earlier policy:
    old: &any-update {metadata: {labels: {version: one}}}
    admitted: {spec: {startingDeadlineSeconds: 60}}
    changes: [spec.startingDeadlineSeconds to 60 | its 300 came from an earlier policy]
  the deadline of the present policy is left alone:
    object: {spec: {startingDeadlineSeconds: 60}}
    old: *any-update
    changes: []
  so is one that its author wrote:
    object:
      metadata: {managedFields: [{manager: kubectl, operation: Apply, fieldsV1: {"f:spec": {"f:startingDeadlineSeconds": {}}}}]}
    old: *any-update
    admitted: {spec: {startingDeadlineSeconds: 300}}
  on a new CronJob, a deadline that no one owns is another webhook's, and stays:
    admitted: {spec: {startingDeadlineSeconds: 300}}
  an audit shows the deadline that is out of date:
    by: audit
    findings: [spec.startingDeadlineSeconds | came from an earlier policy]
