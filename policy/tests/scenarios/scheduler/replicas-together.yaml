object:
  StatefulSet: shop/web
  requests: {cpu: 1}
  pod:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: &web {matchLabels: {app: web}}}]
cases:
  pods that must share a zone can fill all its nodes:
    facts: &zones [{Node: a, labels: {zone: east}}, {Node: "b#", times: 2, labels: {zone: west}}]
    object: {replicas: 8}
    findings: []
  the room of another zone does not add to that:
    facts: *zones
    object: {replicas: 9}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.replicas | must all share one value of zone | room for 8]
  a pool that states no zone may add to any:
    policy: {placement: {nodePools: [{name: burst, maxNodes: 1, allocatable: {cpu: 4}}]}}
    facts: &known-zones
      - {Node: a, labels: {topology.kubernetes.io/zone: east}}
    object: &in-a-known-zone
      replicas: 8
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: *web}]
    findings: []
  a pool of another zone does not:
    policy:
      placement: {nodePools: [{name: burst, maxNodes: 1, labels: {topology.kubernetes.io/zone: west}, allocatable: {cpu: 4}}]}
    facts: *known-zones
    object: *in-a-known-zone
    findings: [E_PLACEMENT_UNSATISFIABLE | room for 4]
  a spread over nodes does not hold back the only node:
    facts: [{Node: a, labels: {zone: east}}]
    object:
      replicas: 4
      pod:
        topologySpreadConstraints:
          - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: *web}
    findings: []
---
facts: [{Node: "a#", times: 3}]
object:
  StatefulSet: shop/web
  replicas: 5
  requests: {cpu: 1}
  pod:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
cases:
  pods that must share a node get one node, however many are alike:
    findings: [E_PLACEMENT_UNSATISFIABLE | must all share one value of kubernetes.io/hostname | room for 4]
  one node that is large enough will do:
    facts: [{Node: b, allocatable: {cpu: 5}}, {Node: c, allocatable: {cpu: 2}}]
    findings: []
---
object:
  Deployment: web
  replicas: 2
  pod:
    affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [&own {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}
    topologySpreadConstraints: [{<<: *own, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]
cases:
  pods cannot both share a node and spread over two:
    facts: [{Node: "n#", times: 2}]
    findings: [E_PLACEMENT_UNSATISFIABLE]
  or over three:
    facts: [{Node: "n#", times: 3}]
    findings: [E_PLACEMENT_UNSATISFIABLE]
