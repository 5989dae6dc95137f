facts:
  - {Node: a}
  - {LimitRange: shop/sizes, spec: {limits: [{type: Container, defaultRequest: {cpu: 5}}]}}
object: {Pod: shop/web}
cases:
  a new pod gets the default request, which no node can hold:
    findings: [E_PLACEMENT_UNSATISFIABLE | cpu]
  so does the template of a stored workload:
    by: audit
    object: {Deployment: shop/web}
    findings: [E_PLACEMENT_UNSATISFIABLE | cpu]
  a stored pod is older than the default, and does not get it:
    by: audit
    findings: []
  a pod of another namespace does not get it:
    object: {Pod: other/web}
    findings: []
---
policy: {yunikorn: {requireResources: true}}
object: {Deployment: shop/web}
cases:
  a template with no requests is refused where no LimitRange gives any:
    findings: [E_RESOURCES_MISSING]
  it is admitted if the LimitRanges are not known:
    unknown: [LimitRange]
    findings: []
