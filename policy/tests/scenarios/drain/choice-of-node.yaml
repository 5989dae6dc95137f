by: live
drain: [a]
facts:
  - {Node: a}
  - {Node: b}
  - {Node: c}
  - {Pod: shop/web, node: a, requests: {cpu: 1}}
cases:
  a pod goes to the emptiest node that remains:
    facts: [{Pod: other/db, node: b, requests: {cpu: 1}}]
    landings: ["web On | node: c, | preempts: []"]
  a node is as full as the share of it that is taken, whatever its size:
    facts:
      - {Node: large, allocatable: {cpu: 16}}
      - {Pod: other/db, node: b, requests: {cpu: 1}}
      - {Pod: other/cache, node: c, requests: {cpu: 2}}
      - {Pod: other/search, node: large, requests: {cpu: 3}}
    landings: ["web On | node: large,"]
  memory fills a node too:
    facts: [{Pod: other/db, node: b, requests: {memory: 6Gi}}, {Pod: other/cache, node: c, requests: {cpu: 1}}]
    landings: ["web On | node: c,"]
  a pod that has landed makes its node fuller for the next:
    facts: [{Pod: shop/api, node: a, requests: {cpu: 1}}]
    landings: ["web On | node: b,", "api On | node: c,"]
  another pick takes the next emptiest node:
    pick: 1
    landings: ["web On | node: c,"]
  a pick beyond the last node starts again at the first:
    pick: 2
    landings: ["web On | node: b,"]
  no pod goes to another node that is drained:
    drain: [a, b]
    landings: ["web On | node: c,"]
  seven nodes that would take a pod are few:
    facts: [{Node: "spare-#", times: 5}]
    landings: ["web On | is_scarce: true"]
  eight are plenty:
    facts: [{Node: "spare-#", times: 6}]
    landings: ["web On | is_scarce: false"]
---
by: live
drain: [a]
facts:
  - {Node: a, labels: {disk: ssd}}
  - {Node: b}
cases:
  pods take the room that is left until there is none:
    facts: [{Pod: "shop/web-#", times: 3, node: a, requests: {cpu: 1}}, {Pod: other/db, node: b, requests: {cpu: 2}}]
    landings: [web-0 On, web-1 On, "web-2 NoRoom | b has 0 cpu free of the 1 asked, | is_final: true"]
  a node at its limit on pods takes no more:
    drain: [a, b]
    facts: [{Node: c, allocatable: {pods: 1}}, {Pod: shop/web, node: a}, {Pod: other/db, node: c}]
    landings: ["web NoRoom | c runs as many pods as it allows | is_final: true"]
  a pod that no remaining node suits is stranded, and told what it needs:
    facts: [{Pod: shop/web, node: a, pod: {nodeSelector: {disk: ssd}}}]
    landings: ["web Stranded(it needs | disk | !autoscaler"]
  a pod whose only other node is cordoned is told so:
    facts:
      - {Node: c, labels: {disk: ssd}, spec: {unschedulable: true}}
      - {Pod: shop/web, node: a, pod: {nodeSelector: {disk: ssd}}}
    landings: [web Stranded(c is cordoned)]
  draining every node strands every pod:
    drain: [a, b]
    facts: [{Pod: shop/web, node: a}]
    landings: [web Stranded(no node remains)]
  in an open inventory a stranded pod may yet get a node:
    policy: {placement: {inventory: open}}
    facts: [{Pod: shop/web, node: a, pod: {nodeSelector: {disk: ssd}}}]
    landings: [web Stranded | an autoscaler may add a node]
  a declared pool that suits a pod may add a node for it, but not for another:
    policy: {placement: {inventory: complete, nodePools: [{name: burst, maxNodes: 2, allocatable: {cpu: 4}}]}}
    facts:
      - {Pod: shop/web, node: a, requests: {cpu: 2}}
      - {Pod: shop/db, node: a, pod: {nodeSelector: {disk: ssd}}}
      - {Pod: other/cache, node: b, requests: {cpu: 3}}
    landings: [web NoRoom | an autoscaler may add a node, "db Stranded | !autoscaler"]
