by: server
facts: [{Node: a}]
object: {Deployment: shop/web, pod: {nodeSelector: {disk: ssd}}}
cases:
  no rule runs in an exempt namespace:
    policy: {exemptNamespaces: ["sh*"]}
    verdict: {allowed: true, examined: false, passedOver: the policy exempts its namespace}
  a terminating pod can lose its finalizer:
    object: {Pod: shop/web, node: a, metadata: {deletionTimestamp: "2027-01-01T00:00:00Z"}}
    old: {metadata: {finalizers: [example.com/keep]}}
    verdict: {examined: false, passedOver: it is being deleted}
  a change to its labels is still judged:
    object: {Pod: shop/web, node: a, metadata: {deletionTimestamp: "2027-01-01T00:00:00Z"}}
    old: {labels: {tier: old}}
    verdict: {examined: true, passedOver: null}
  YuniKorn's placeholder is admitted, since the first pod of its gang was judged:
    as: system:serviceaccount:yunikorn:yunikorn-admin
    object: &placeholder
      {Pod: shop/tg-web, annotations: {internal.yunikorn.apache.org/placeholder: "true"}, pod: {nodeSelector: {disk: ssd}}}
    findings: []
    verdict: {examined: true}
  anyone else's claim to be one is not:
    as: ada
    object: *placeholder
    findings: [E_PLACEMENT_UNSATISFIABLE]
---
by: live
scope: excluded
facts: [{Node: a}]
object: {Deployment: kube-system/web, pod: {nodeSelector: {disk: ssd}}}
cases:
  in an excluded namespace a command only warns of placement, and says what it left out:
    policy: {rules: {revision-scope: "off", start-deadline: "off", rollout: "off"}}
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Warning, Excluded]"]
    notChecked: ["parked: | only acme runs in the excluded namespace kube-system"]
  an exception silences that warning:
    policy: {exceptions: [{rule: placement, reason: new disks, match: {names: [web]}}]}
    findings: []
  a second ACME client is refused even there:
    policy: {acme: {holders: [{names: [web]}]}}
    object: {replicas: 2, pod: null}
    verdict: {allowed: false}
  the gate itself runs only acme there, and reports no gap:
    by: server
    scope: acme
    findings: []
    notChecked: []
