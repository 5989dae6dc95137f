facts:
  - {Node: a, labels: {zone: east, role: worker}}
  - {Node: b, labels: {zone: west, role: worker}}
object:
  StatefulSet: shop/web
  replicas: 3
  pod:
    topologySpreadConstraints:
      - &spread {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
cases:
  a tainted zone stays empty, and holds the others to maxSkew:
    facts: [&tainted {Node: c, labels: {zone: north}, spec: {taints: [{key: db, effect: NoSchedule}]}}]
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.replicas | must spread over zone with maxSkew 1 | room for 2]
  a zone that the node selector rules out holds nothing back:
    facts: [{Node: c, labels: {zone: north}}]
    object: {pod: {nodeSelector: {role: worker}}}
    findings: []
  nor does a zone that the namespace's node selector may rule out:
    facts: [*tainted, &selecting {Namespace: shop, annotations: {scheduler.alpha.kubernetes.io/node-selector: role=worker}}]
    findings: []
  that zone counts all the same if the spread ignores node affinity:
    facts: [*tainted, *selecting]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, nodeAffinityPolicy: Ignore}]}}
    findings: [E_PLACEMENT_UNSATISFIABLE | room for 2]
---
facts: [{Node: "a#", times: 3, labels: {zone: east}}]
object:
  StatefulSet: shop/web
  pod:
    topologySpreadConstraints:
      - &spread {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
      - {<<: *spread, topologyKey: kubernetes.io/hostname}
cases:
  spreads over zones and over nodes block each other where the zones are uneven:
    facts: [&west {Node: b, labels: {zone: west}}]
    object: {replicas: 4}
    findings: [E_PLACEMENT_UNSATISFIABLE | spread over zone | spread over kubernetes.io/hostname | room for 3]
  even zones take any number:
    facts: [{Node: "b#", times: 3, labels: {zone: west}}]
    object: {replicas: 30}
    findings: []
  a zone takes a second pod on another node, beside a zone that holds only one:
    facts: [{Node: b, labels: {zone: west}, allocatable: {cpu: 1}}]
    object: {replicas: 3, requests: {cpu: 1}}
    findings: []
  running pods count for both spreads:
    facts:
      - *west
      - {Pod: "shop/web-#", times: 3, node: "a#", labels: {app: web}, owner: StatefulSet/web}
      - {Pod: shop/web-3, node: b, labels: {app: web}, owner: StatefulSet/web}
    object: {replicas: 4}
    scale: [4, 6]
    findings: [E_PLACEMENT_UNSATISFIABLE | room for 5]
