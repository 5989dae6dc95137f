by: server
facts:
  - {Node: a, labels: {zone: east}}
  - {Node: retired, labels: {zone: east}, spec: {taints: [{key: retired, effect: NoSchedule}]}}
  - &running {Pod: shop/web-0, node: retired, labels: {app: web}, requests: {cpu: 2}, owner: StatefulSet/web}
object: {StatefulSet: shop/web, replicas: 1, requests: {cpu: 2}}
cases:
  a pod on a node that is no longer eligible adds to the room:
    facts: [&on-a {<<: *running, Pod: shop/web-1, node: a}]
    scale: [2, 3]
    findings: []
  but that node takes no more:
    facts: [*on-a]
    scale: [2, 4]
    findings: [E_PLACEMENT_UNSATISFIABLE | room for 3]
  pods that all run need no more room:
    by: audit
    facts: [{Pod: other/db, node: a, requests: {cpu: 4}}]
    findings: []
  the pods that run count towards the room that there is now:
    facts: [*on-a, {Pod: other/db, node: a, requests: {cpu: 1}}]
    scale: [2, 3]
    findings: [W_NO_ROOM_NOW | for 2 of its 3 pods | a has 1 cpu free of the 2 asked]
  a pod that a rollout replaces proves nothing of the new one:
    facts: [{Pod: other/db, node: a, requests: {cpu: 3}}]
    old: {requests: {cpu: 1}}
    findings: [W_NO_ROOM_NOW | for 0 of its 1 pod]
  the room of a pod that a rollout replaces is free for the new one:
    facts: [*on-a, {Pod: other/db, node: a, requests: {cpu: 1}}]
    object: {requests: {cpu: 3}}
    old: {requests: {cpu: 2}}
    findings: []
  a running pod takes up its zone, even from a node that is no longer eligible:
    facts: [{Node: b, labels: {zone: west}}]
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: &web {matchLabels: {app: web}}}]
    scale: [1, 3]
    findings: [E_PLACEMENT_UNSATISFIABLE | room for 2]
  a running pod takes up its node:
    facts: [*on-a]
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: *web}]
    scale: [2, 3]
    findings: [E_PLACEMENT_UNSATISFIABLE | each need a node of their own | room for 2]
---
by: server
facts:
  - {Node: a}
  - {Node: b}
  - {ReplicaSet: shop/web-1, owner: Deployment/web, labels: &labels {app: web, pod-template-hash: "1"}}
  - {Pod: shop/web-1-a, node: a, labels: *labels, requests: {cpu: 1}, owner: ReplicaSet/web-1}
object:
  Deployment: shop/web
  requests: {cpu: 1}
  spec: {strategy: {type: Recreate}}
  pod:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [pod-template-hash]}
scale: [1, 2]
cases:
  a second pod of a revision that keeps apart goes to another node:
    findings: []
  it has no room if that node is full, whatever is free beside the first:
    facts: [{Pod: other/db, node: b, requests: {cpu: 4}}]
    findings: [W_NO_ROOM_NOW | for 1 of its 2 pods | b has 0 cpu free]
