by: live
drain: [a]
facts:
  - {Node: a}
  - {Node: b}
  - {PriorityClass: high, value: 100}
  - {Pod: shop/web, node: a, requests: {cpu: 2}, pod: &high {priorityClassName: high, priority: 100}}
cases:
  a pod preempts a lower one where there is no room:
    facts: [{Pod: other/low, node: b, requests: {cpu: 3}}]
    landings: ["web On | node: b, | is_scarce: true | preempts: [(other, low)]"]
  a pod of the same priority stays, and only its leaving would help:
    facts: [{Pod: other/peer, node: b, requests: {cpu: 3}, pod: *high}]
    landings: ["web NoRoom | b has 1 cpu free of the 2 asked | is_final: true"]
  a lower pod is not preempted if that would not make room:
    facts: [{Pod: other/peer, node: b, requests: {cpu: 3}, pod: *high}, {Pod: other/low, node: b, requests: {cpu: 1}}]
    landings: ["web NoRoom | b has 0 cpu free | is_final: false"]
  a node with room is preferred to preempting:
    facts: [{Node: c}, {Pod: other/low, node: b, requests: {cpu: 3}}, {Pod: other/db, node: c, requests: {cpu: 2, memory: 7Gi}}]
    landings: ["web On | node: c, | preempts: []"]
  of two lower pods the more important is spared:
    facts: [{Pod: other/low, node: b, requests: {cpu: 2}}, {Pod: other/middle, node: b, requests: {cpu: 2}, pod: {priority: 50}}]
    landings: ["web On | preempts: [(other, low)]"]
  of two equal pods the older is spared:
    facts:
      - {Pod: other/new, node: b, requests: {cpu: 2}, metadata: {creationTimestamp: "2026-12-01T00:00:00Z"}}
      - {Pod: other/old, node: b, requests: {cpu: 2}, metadata: {creationTimestamp: "2026-01-01T00:00:00Z"}}
    landings: ["web On | preempts: [(other, new)]"]
  a pod of the same priority is no victim, even beside one:
    facts: [{Pod: other/peer, node: b, requests: {cpu: 2}, pod: *high}, {Pod: other/low, node: b, requests: {cpu: 1}}]
    landings: ["web On | preempts: [(other, low)]"]
  a node at its limit on pods loses one pod and no more:
    drain: [a, b]
    facts: [{Node: c, allocatable: {pods: 2}}, {Pod: other/low, node: c}, {Pod: other/middle, node: c, pod: {priority: 50}}]
    landings: ["web On | node: c, | preempts: [(other, low)]"]
  the node whose highest victim is lowest is chosen, though it has more victims:
    facts:
      - {Node: c}
      - {Pod: other/middle, node: b, requests: {cpu: 3}, pod: {priority: 50}}
      - {Pod: other/peer, node: c, requests: {cpu: 2}, pod: *high}
      - {Pod: "other/low-#", times: 2, node: c, requests: {cpu: 1}}
    landings: ["web On | node: c, | (other, low-0) | (other, low-1)"]
  among victims of one priority the node with the fewest is chosen:
    facts:
      - {Node: c}
      - {Pod: "other/small-#", times: 4, node: b, requests: {cpu: 1}}
      - {Pod: other/large, node: c, requests: {cpu: 4, memory: 4Gi}}
    landings: ["web On | node: c, | preempts: [(other, large)]"]
  another pick takes another node on which the harm is the same:
    pick: 1
    facts: [{Node: c}, {Pod: other/one, node: b, requests: {cpu: 3}}, {Pod: other/two, node: c, requests: {cpu: 3}}]
    landings: ["web On | node: c, | preempts: [(other, two)]"]
  the room that a victim leaves is there for the next pod:
    facts: [{Pod: other/low, node: b, requests: {cpu: 4}}, {Pod: shop/api, node: a, requests: {cpu: 2}}]
    landings: ["web On | preempts: [(other, low)]", "api On | node: b, | preempts: []"]
  a pod that never preempts waits:
    facts:
      - {PriorityClass: patient, value: 100, preemptionPolicy: Never}
      - {Pod: shop/api, node: a, requests: {cpu: 2}, pod: {priorityClassName: patient, priority: 100, preemptionPolicy: Never}}
      - {Pod: other/low, node: b, requests: {cpu: 2}}
    landings: ["web On | preempts: []", api NoRoom]
---
by: live
drain: [a]
facts:
  - {Node: a}
  - {Node: b}
  - {PriorityClass: high, value: 100}
  - {Pod: shop/proxy, node: a, requests: {cpu: 1}, container: &port {ports: [{containerPort: 80, hostPort: 80}]}}
cases:
  a pod that has just landed can be preempted in turn, and gives up its host port:
    facts:
      - {Pod: shop/web, node: a, requests: {cpu: 3}, pod: &high {priorityClassName: high, priority: 100}}
      - {Pod: shop/edge, node: a, container: *port}
      - {Pod: other/peer, node: b, requests: {cpu: 1}, pod: *high}
    landings: [proxy On, "web On | preempts: [(shop, proxy)]", "edge On | preempts: []"]
  only the pod that holds a host port is preempted for it:
    facts: [{Pod: shop/edge, node: a, container: *port, pod: *high}, {Pod: other/low, node: b}]
    landings: [proxy On, "edge On | preempts: [(shop, proxy)]"]
