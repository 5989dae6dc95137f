policy: {placement: {addedTolerations: [{key: spot}]}}
facts: [{Node: a, spec: {taints: [{key: spot, effect: NoSchedule}]}}]
object: {Pod: web}
cases:
  a template is judged with the tolerations that a webhook will add:
    by: server
    object: {Deployment: web}
    findings: []
  so is a pod in a file:
    findings: []
  a pod that the API server sends has had all that it will get:
    by: server
    findings: &tainted [E_PLACEMENT_UNSATISFIABLE at spec.tolerations | spot]
  so has a stored pod:
    by: audit
    findings: *tainted
---
policy: {placement: {defaultNodeSelector: {role: worker}}}
facts: [{Node: a, labels: {role: worker}}, {Node: b}, {Namespace: default}]
by: server
cases:
  a template's pods will get the cluster's default node selector:
    object: {Deployment: web}
    explained: [{eligible: [a]}]
  a pod that the API server sends without it will not:
    object: {Pod: web}
    explained: [{eligible: [a, b]}]
---
policy: {placement: {extendedResourceToleration: true}}
facts: [{Node: a, allocatable: {example.com/gpu: 2}, spec: {taints: [{key: example.com/gpu, effect: NoSchedule}]}}]
by: server
cases:
  a template's pods will tolerate the taint of a device that they ask for:
    object: {Deployment: web, container: &gpu {resources: {limits: {example.com/gpu: 1}}}}
    findings: []
  a pod that the API server sends without that toleration will not:
    object: {Pod: web, container: *gpu}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.tolerations | example.com/gpu]
---
facts:
  - Node: a
    labels: {cloud.google.com/gke-nodepool: arm, kubernetes.io/arch: arm64}
    spec: {taints: [{key: kubernetes.io/arch, value: arm64, effect: NoSchedule}]}
cases:
  on GKE a pod that selects Arm nodes will tolerate their taint:
    object: {Deployment: web, pod: {nodeSelector: {kubernetes.io/arch: arm64}}}
    explained: [{eligible: [a]}]
  a pod that does not select them will not:
    object: {Deployment: web}
    explained: [{eligible: []}]
---
object: {DaemonSet: agent}
cases:
  a DaemonSet's pods tolerate a node under pressure:
    facts: [{Node: a, spec: {taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]}}]
    explained: [{nodes: [{name: a, unavailable: null}]}]
  they do not tolerate an operator's taint:
    facts: [{Node: a}, {Node: b, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}]
    explained: [{eligible: [a]}]
