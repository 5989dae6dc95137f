object:
  StatefulSet: shop/web
  pod:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [&zone {topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]
cases:
  equal nodes of one zone hold one pod between them:
    facts: [&east {Node: "east-#", times: 2, labels: {zone: east}}, &west {Node: "west-#", times: 2, labels: {zone: west}}]
    object: {replicas: 3}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.replicas | each need a value of zone of their own | room for 2]
  a node without the key takes any number:
    facts: [*east, {Node: a}]
    object: {replicas: 5}
    findings: []
  each of many zones is counted:
    facts: [&many {Node: "node-#", times: 20, labels: {zone: "zone-#"}}]
    object: {replicas: 20}
    findings: []
  one pod more than there are zones is refused:
    facts: [*many]
    object: {replicas: 21}
    findings: [E_PLACEMENT_UNSATISFIABLE | room for 20]
  a zone whose nodes are all full has no room now:
    facts: [*east, *west, {Pod: "other/db-#", times: 2, node: "west-#", requests: {cpu: 4}}]
    object: {replicas: 2, requests: {cpu: 1}}
    findings: [W_NO_ROOM_NOW | for 1 of its 2 pods | west-0 has 0 cpu free]
---
object:
  StatefulSet: shop/web
  pod:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: &web {matchLabels: {app: web}}}
          - {topologyKey: feed, labelSelector: *web}
cases:
  # Four nodes share either the first one's zone or its feed, so those five hold two pods. The others hold one each.
  two keys together can leave less room than either alone:
    facts: &crossed
      - {Node: a, labels: {zone: east, feed: main}}
      - {Node: "b#", times: 2, labels: {zone: east, feed: "feed-b#"}}
      - {Node: "c#", times: 2, labels: {zone: "zone-c#", feed: main}}
      - {Node: "d#", times: 2, labels: {zone: "zone-d#", feed: "feed-d#"}}
    object: {replicas: 5}
    findings: [E_PLACEMENT_UNSATISFIABLE | a value of zone of their own and | a value of feed | room for 4]
  a third limit does not hide that:
    facts: *crossed
    object:
      replicas: 5
      pod:
        topologySpreadConstraints:
          - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: *web}
    findings: [E_PLACEMENT_UNSATISFIABLE | room for 4]
  fewer pods than there is room for are admitted:
    facts: *crossed
    object: {replicas: 3}
    findings: []
  pods are admitted if any choice of nodes holds them all:
    facts:
      - {Node: "a#", times: 3, labels: {zone: "zone-#", feed: "feed-#"}}
      - {Node: "b#", times: 3, labels: {zone: "zone-#", feed: "feed-b#"}}
      - {Node: "c#", times: 3, labels: {zone: "zone-c#", feed: "feed-#"}}
    object: {replicas: 6}
    findings: []
    notChecked: []
  a search that would take too long refuses nothing, and is reported as not checked:
    facts:
      - {Node: "a#", times: 12, labels: {zone: "zone-#", feed: "feed-#"}}
      - {Node: "b#", times: 12, labels: {zone: "zone-#", feed: "feed-b#"}}
      - {Node: "c#", times: 12, labels: {zone: "zone-c#", feed: "feed-#"}}
    object: {replicas: 24}
    findings: []
    notChecked: [whether all the replicas fit | would take too long]
