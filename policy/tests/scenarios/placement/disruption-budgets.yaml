by: live
facts:
  - {Node: a}
  - {PodDisruptionBudget: keep, spec: {minAvailable: 1, selector: {matchLabels: {team: shop}}}}
object: {Deployment: web, labels: &shop {team: shop}}
cases:
  a budget that keeps the only pod blocks a drain:
    findings: [W_DRAIN_BLOCKED at spec.replicas | minAvailable 1 for 1 pod | !autoscaler]
  a second replica lets one go:
    object: {replicas: 2}
    findings: []
  a drain has nothing to evict from a workload with no replicas:
    object: {replicas: 0}
    findings: []
  a drain leaves a DaemonSet's pods alone:
    object: {DaemonSet: agent, labels: *shop}
    findings: []
  a drain can wait for a Job to end:
    object: {Job: report, labels: *shop}
    findings: []
  an autoscaler that may add pods leaves the drain blocked at its minimum:
    facts:
      - HorizontalPodAutoscaler: web
        spec: {minReplicas: 1, maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    findings: [W_DRAIN_BLOCKED | while its autoscaler holds it at the minimum | for 1 pod]
  a workload that scales itself has no count to hold against the budget:
    object:
      Service: web
      apiVersion: serving.knative.dev/v1
      spec: {template: {metadata: {labels: *shop}, spec: {containers: [{name: main, image: app}]}}}
    findings: []
  another running pod that the budget selects lets one go:
    facts: [{Pod: cache, node: a, labels: *shop}]
    findings: []
  a pod that is being deleted does not:
    facts: [{Pod: cache, node: a, labels: *shop, metadata: {deletionTimestamp: "2026-12-31T23:59:00Z"}}]
    findings: [W_DRAIN_BLOCKED | for 1 pod]
  a Job's pod does not:
    facts: [{Pod: report-x, node: a, owner: Job/report, labels: *shop, pod: {restartPolicy: Never}}]
    findings: [W_DRAIN_BLOCKED | for 1 pod]
  the workload's own pod is not counted twice:
    facts: [{Pod: web-1-x, node: a, labels: {app: web, team: shop}}]
    findings: [W_DRAIN_BLOCKED | for 1 pod]
---
by: live
facts: [{Node: a}]
object: {PodDisruptionBudget: keep, spec: {maxUnavailable: 0, selector: {matchLabels: {app: web}}}}
cases:
  a new budget is warned of the workload that it would hold:
    facts: [{Deployment: web, replicas: 2}]
    findings: [W_DRAIN_BLOCKED at spec.maxUnavailable | Deployment web | for 2 pods]
  a new budget is not warned of a DaemonSet:
    facts: [{DaemonSet: web}]
    findings: []
  nor of a parked workload:
    facts: [{Deployment: web, metadata: {annotations: {placegate.io/parked: closed}}}]
    findings: []
