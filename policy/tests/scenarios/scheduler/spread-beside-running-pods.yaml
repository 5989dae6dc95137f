by: audit
facts:
  - {Node: a, labels: {zone: east, disk: ssd}}
  - {Node: b, labels: {zone: west, disk: ssd}}
  - {Pod: other/db, node: b, requests: {cpu: 4}}
object:
  Pod: shop/web
  requests: {cpu: 1}
  pod:
    topologySpreadConstraints:
      - &spread {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
cases:
  a zone that is ahead of a full one takes no more:
    facts: [&in-east {Pod: shop/web-a, node: a, labels: {app: web}}]
    causes: &blocked [NO_ROOM_NOW | b has 0 cpu free, NEIGHBOUR_CONFLICT | a would break the spread over zone]
  a zone that is level with it takes one more:
    facts: [*in-east, &in-west {Pod: shop/web-b, node: b, labels: {app: web}}]
    causes: []
  the skew is measured from the emptiest zone, and not from zero:
    facts:
      - {Pod: "shop/web-a#", times: 3, node: a, labels: {app: web}}
      - &two-in-west {Pod: "shop/web-b#", times: 2, node: b, labels: {app: web}}
    causes: *blocked
  a larger maxSkew allows a larger lead:
    facts: [*in-east]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, maxSkew: 2}]}}
    causes: []
  a spread that is only a preference blocks nothing:
    facts: [{Pod: "shop/web-a#", times: 3, node: a, labels: {app: web}}, *in-west]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, whenUnsatisfiable: ScheduleAnyway}]}}
    causes: []
  an empty selector counts no pod:
    facts: [*in-east]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, labelSelector: {}}]}}
    causes: []
  pods of another namespace do not count:
    facts: [{Pod: other/web, node: a}]
    causes: []
  a pod that its own spread does not select adds nothing to the skew:
    facts: [*in-east]
    object: {labels: {app: api}}
    causes: []
  but it stays out of a zone that is already beyond maxSkew:
    facts: [{Pod: "shop/web-#", times: 2, node: a, labels: {app: web}}]
    object: {labels: {app: api}}
    causes: *blocked
    findings: [W_NO_ROOM_NOW | a would break the spread over zone]
  with fewer zones than minDomains, the skew is measured from zero:
    facts: [*in-east, *in-west]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, minDomains: 3}]}}
    causes: *blocked
  with as many zones as minDomains, it is not:
    facts: [*in-east, *in-west]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, minDomains: 2}]}}
    causes: []
  a tainted zone counts as an empty one:
    facts: [*in-east, *in-west, &tainted {Node: c, labels: {zone: north}, spec: {taints: [{key: db, effect: NoSchedule}]}}]
    causes: *blocked
  a tainted zone does not count if the spread honours taints:
    facts: [*in-east, *in-west, *tainted]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, nodeTaintsPolicy: Honor}]}}
    causes: []
  the zones without taints still count then:
    facts: [*in-east, *tainted]
    object: {pod: {topologySpreadConstraints: [{<<: *spread, nodeTaintsPolicy: Honor}]}}
    causes: *blocked
  a zone that the node selector rules out does not count:
    facts: [*in-east, *in-west, &unselected {Node: c, labels: {zone: north}}]
    object: {pod: {nodeSelector: {disk: ssd}}}
    causes: []
  it does count if the spread ignores node affinity:
    facts: [*in-east, *in-west, *unselected]
    object: {pod: {nodeSelector: {disk: ssd}, topologySpreadConstraints: [{<<: *spread, nodeAffinityPolicy: Ignore}]}}
    causes: *blocked
  a node that lacks the key of one spread counts for none:
    facts: [*in-east, *in-west, *unselected]
    object: {pod: {topologySpreadConstraints: [*spread, {<<: *spread, topologyKey: disk}]}}
    causes: []
  a pod that can preempt those that are ahead in a zone is not kept out of it:
    facts:
      - {PriorityClass: high, value: 100}
      - {Pod: "shop/web-#", times: 2, node: a, labels: {app: web}}
      - {Node: c, labels: {zone: north}, spec: {taints: [{key: db, effect: NoSchedule}]}}
      - {Pod: other/peer, node: b, requests: {memory: 8Gi}, pod: {priority: 100}}
    object: {requests: {memory: 1Gi}, pod: {priorityClassName: high, priority: 100}}
    causes: []
    findings: []
---
by: server
facts:
  - {Node: "a#", times: 2, labels: {zone: east}}
  - {Node: b, labels: {zone: west}}
  - {Pod: other/db, node: b, requests: {cpu: 2}}
object:
  StatefulSet: shop/web
  labels: {tier: front}
  requests: {cpu: 1}
  pod:
    topologySpreadConstraints:
      - &spread {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {tier: front}}}
cases:
  a zone with little room left holds back the others:
    object: {replicas: 6, pod: {topologySpreadConstraints: [&own {<<: *spread, labelSelector: {matchLabels: {app: web}}}]}}
    findings: [W_NO_ROOM_NOW at spec.replicas | for 5 of its 6 pods. The others]
  the workload's running pods count in their zone:
    facts: [{Pod: "shop/web-#", times: 2, node: "a#", labels: {app: web}, requests: {cpu: 1}, owner: StatefulSet/web}]
    object: {replicas: 6, pod: {topologySpreadConstraints: [*own]}}
    scale: [2, 6]
    findings: [W_NO_ROOM_NOW | for 5 of its 6 pods]
  another workload's pods that the spread selects use up their zone's share:
    facts: [&others {Pod: "shop/api-#", times: 2, node: "a#", labels: {tier: front}}]
    object: {replicas: 4}
    findings: [W_NO_ROOM_NOW | for 3 of its 4 pods | a0 would break the spread over zone]
  a zone that is ahead opens again once the others have caught up:
    facts: [*others]
    object: {replicas: 3}
    findings: []
  each spread counts the pods of its own selector:
    facts: [*others]
    object:
      replicas: 4
      pod: {topologySpreadConstraints: [{<<: *own, topologyKey: kubernetes.io/hostname, maxSkew: 4}, *spread]}
    findings: [W_NO_ROOM_NOW | for 3 of its 4 pods]
