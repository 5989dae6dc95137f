by: audit
facts:
  - {Node: a}
  - {Pod: other/small, node: a, requests: {cpu: 1}}
  - {Pod: other/large, node: a, requests: {cpu: 2}}
  - {Pod: other/idle, node: a}
  - {PriorityClass: high, value: 100}
object: {Pod: web, requests: {cpu: 2}}
cases:
  a pod with no room is told who requests the resource, the largest first:
    causes:
      - W_NO_ROOM_NOW | the only eligible node | a has 1 cpu free of the 2 asked | other/large (2), pod other/small (1) | !idle
  the node that comes nearest is named first:
    facts: [{Node: b}, {Pod: other/train, node: b, requests: {cpu: 2500m}}]
    causes: ['W_NO_ROOM_NOW | on all 2 eligible nodes: b has 1500m cpu free | On b, cpu is requested by pod other/train']
  a pod that can preempt has no cause:
    object: {pod: {priorityClassName: high, priority: 100}}
    causes: []
  a lack of room comes first where it closes as many nodes as other pods do:
    facts: [{Node: b}, {Pod: other/proxy, node: b, container: &port {ports: [{containerPort: 80, hostPort: 80}]}}]
    object: {container: *port}
    causes:
      - 1. W_NO_ROOM_NOW | on 1 of 2 eligible nodes
      - 2. W_NEIGHBOUR_CONFLICT | b has host port 80 in use by pod other/proxy | Use another host port
  other pods come first where they close more nodes:
    facts: [{Node: "b#", times: 2}, {Pod: "other/proxy-#", times: 2, node: "b#", container: *port}]
    object: {container: *port}
    causes: [1. W_NEIGHBOUR_CONFLICT | off 2 of 3, 2. W_NO_ROOM_NOW | on 1 of 3]
---
by: audit
facts:
  - {Node: a}
  - {Node: b}
  - {Pod: cache, node: a, container: &port {ports: [{containerPort: 80, hostPort: 80}]}}
object: {Pod: web}
cases:
  a pod whose companion runs nowhere is told that its affinity fails:
    object:
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
    causes: [W_NEIGHBOUR_CONFLICT | its podAffinity fails on all 2 eligible nodes | Start the pod that podAffinity asks for]
  where the companion's node has another obstacle, each node is listed with its own:
    facts: [{Pod: db, node: b, container: *port}, {Pod: cache, node: a}]
    object:
      container: *port
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
    causes: [W_NEIGHBOUR_CONFLICT | a shares its kubernetes.io/hostname with no pod | b has host port 80]
  a pod that anti-affinity keeps off is told by which pod:
    object:
      pod:
        nodeSelector: {kubernetes.io/hostname: a}
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
    causes: [W_NEIGHBOUR_CONFLICT | anti-affinity with pod | cache | make the anti-affinity a preference]
  a pod whose spread leaves it only a full node is told both:
    facts: [{Pod: web-1, node: a, labels: {app: web}}, {Pod: other/large, node: b, requests: {cpu: 4}}]
    object:
      requests: {cpu: 1}
      pod:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
            labelSelector: {matchLabels: {app: web}}
    causes: [W_NO_ROOM_NOW | b has 0 cpu free, W_NEIGHBOUR_CONFLICT | a would break the spread | raise maxSkew]
