by: audit
facts: [{Node: a}]
object: {Pod: web, requests: {cpu: 2}}
cases:
  a pod that a node would take has no cause:
    causes: []
  a pod that no node matches is told only that:
    object: {pod: {nodeSelector: {disk: ssd}}}
    causes: [E_PLACEMENT_UNSATISFIABLE | disk=ssd]
  a pod whose only node is cordoned is told so:
    facts: [{Node: a, spec: {unschedulable: true}}]
    causes: [W_PLACEMENT_UNAVAILABLE | cordoned]
  an exception in the policy hides no cause of a workload:
    policy: {exceptions: [{rule: placement, match: {names: [web]}, reason: the nodes come next week}]}
    object: {Deployment: web, pod: {nodeSelector: {disk: ssd}}}
    findings: []
    workloadCauses: [E_PLACEMENT_UNSATISFIABLE | disk=ssd]
  a pod that needs a missing ConfigMap is told so at startup:
    object: {container: {envFrom: [{configMapRef: {name: settings}}]}}
    startupCauses: [ConfigMap settings]
---
by: audit
object: {Pod: agent-1, owner: DaemonSet/agent}
cases:
  a DaemonSet's pod is told that the cluster has no node:
    causes: [W_PLACEMENT_UNAVAILABLE | the cluster has no node]
  a DaemonSet's pod is told the label that its node lacks:
    facts: [{Node: a}]
    object: {pod: {nodeSelector: {disk: ssd}}}
    causes: [E_PLACEMENT_UNSATISFIABLE | it needs | disk=ssd | !taints]
  a DaemonSet's pod is told of taints, and not of what its node has:
    facts: [{Node: a, labels: {disk: ssd}, spec: {taints: [{key: reserved, effect: NoSchedule}]}}]
    object: {pod: {nodeSelector: {disk: ssd}}}
    causes: [E_PLACEMENT_UNSATISFIABLE | it needs a node whose taints it tolerates | !ssd]
  a DaemonSet's pod is told that its node is not ready:
    facts: [{Node: a, status: {conditions: [{type: Ready, status: "False"}]}}]
    causes: ['W_PLACEMENT_UNAVAILABLE | no eligible node is available: a is NotReady']
---
by: audit
object: {Pod: web}
cases:
  a node that is both cordoned and down is said to be both, since either keeps the pod out:
    facts: [{Node: a, spec: {unschedulable: true}, status: {conditions: [{type: Ready, status: Unknown}]}}]
    causes: [1. W_PLACEMENT_UNAVAILABLE | a is cordoned and NotReady]
