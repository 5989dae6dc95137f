# With one zone and minDomains 2, a spread takes only one of the pods that it counts.
facts: [{Node: a, labels: {zone: east}}]
object: {StatefulSet: web, replicas: 2}
cases:
  a hard spread that counts the workload's pods limits its replicas:
    object:
      pod:
        topologySpreadConstraints:
          - {<<: &spread {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule},
             labelSelector: &web {matchLabels: {app: web}}}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.replicas | must spread over zone with maxSkew 1 and minDomains 2 | room for 1]
  one that counts only other pods does not:
    object: {pod: {topologySpreadConstraints: [{<<: *spread, labelSelector: {matchLabels: {app: db}}}]}}
    findings: []
  an empty selector counts no pods:
    object: {pod: {topologySpreadConstraints: [{<<: *spread, labelSelector: {}}]}}
    findings: []
  a spread that leaves out pods by a label that the controller sets proves nothing:
    object:
      pod:
        topologySpreadConstraints:
          - <<: *spread
            labelSelector:
              matchLabels: {app: web}
              matchExpressions: [{key: statefulset.kubernetes.io/pod-name, operator: NotIn, values: [web-0]}]
    findings: []
  a spread that is keyed by each pod's index counts that pod alone:
    object:
      pod: {topologySpreadConstraints: [{<<: *spread, labelSelector: *web, matchLabelKeys: [apps.kubernetes.io/pod-index]}]}
    findings: []
---
facts: [{Node: a, labels: {zone: east, pool: main}}, {Node: b, labels: {zone: west}}]
object: {StatefulSet: web, replicas: 2, pod: {nodeSelector: {pool: main}}}
cases:
  a zone that the node selector rules out does not count for the skew:
    object:
      pod:
        topologySpreadConstraints:
          - &spread {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
    findings: []
  it counts when the spread ignores node affinity:
    object: {pod: {topologySpreadConstraints: [{<<: *spread, nodeAffinityPolicy: Ignore}]}}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.replicas | must spread over zone | room for 1]
---
# Zone west is full, and zone east already has a pod that the spread selects.
by: server
facts:
  - {Node: a, labels: {zone: east}}
  - {Node: b, labels: {zone: west}}
  - {Pod: other/filler, node: b, requests: {cpu: 4}}
  - {Pod: front, node: a, labels: {role: front, controller-revision-hash: v1}}
object: {StatefulSet: web, labels: &front {role: front}, requests: &small {cpu: 1}}
cases:
  a spread counts the running pods of other workloads:
    object:
      pod:
        topologySpreadConstraints:
          - &spread {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: *front}}
    findings: &no-room [W_NO_ROOM_NOW | spread]
  a label key that the pods will never have changes nothing:
    object: {pod: {topologySpreadConstraints: [{<<: *spread, matchLabelKeys: [tier]}]}}
    findings: *no-room
  a template's spread that is keyed by revision counts none of them:
    object: {pod: &by-revision {topologySpreadConstraints: [{<<: *spread, matchLabelKeys: [controller-revision-hash]}]}}
    findings: []
  a pod that has that label counts those with the same value:
    object: {Pod: web, labels: {role: front, controller-revision-hash: v1}, requests: *small, pod: *by-revision}
    findings: *no-room
  a spread that is keyed by the pod's index counts none of them:
    object: {pod: {topologySpreadConstraints: [{<<: *spread, matchLabelKeys: [apps.kubernetes.io/pod-index]}]}}
    findings: []
  nor does a Job's that is keyed by the Job's name:
    object:
      Job: web
      labels: *front
      requests: *small
      pod: {topologySpreadConstraints: [{<<: *spread, matchLabelKeys: [batch.kubernetes.io/job-name]}]}
    findings: []
