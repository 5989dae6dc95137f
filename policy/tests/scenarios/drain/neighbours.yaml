by: live
drain: [a]
facts:
  - {Node: a, labels: {zone: east}}
  - {Node: b, labels: {zone: east}}
cases:
  a host port that is taken keeps a pod off the node:
    facts:
      - {Pod: shop/web, node: a, container: &port {ports: [{containerPort: 80, hostPort: 80}]}}
      - {Pod: other/proxy, node: b, container: *port}
    landings: ["web NoRoom | b has host port 80 in use by pod other/proxy | is_final: true"]
  a pod that has landed holds its host port against the next:
    drain: [a, c]
    facts: [{Node: c}, {Pod: shop/web, node: a, container: *port}, {Pod: shop/edge, node: c, container: *port}]
    landings: [web On, edge NoRoom | host port 80 in use by pod shop/web]
  anti-affinity keeps a pod from its like, which may yet move:
    facts:
      - Pod: shop/web-0
        node: a
        labels: &web {app: web}
        pod: &apart
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: *web}}]
      - {Node: c, labels: {zone: west}}
      - {Pod: shop/web-1, node: c, labels: *web}
      - {Pod: other/db, node: b, requests: {cpu: 4}}
      - {Pod: shop/web-2, node: b, labels: *web}
    landings: ["web-0 NoRoom | c is ruled out by anti-affinity with pod shop/web-1 | is_final: false"]
  an evicted pod does not repel its own replacement:
    facts: [{Pod: shop/web-0, node: a, labels: *web, pod: *apart}]
    landings: ["web-0 On | node: b,"]
  a pod follows a companion that has landed before it:
    facts:
      - {Node: c}
      - {Pod: shop/cache, node: a, requests: {cpu: 1}}
      - &follower
        Pod: shop/web
        node: a
        pod:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
    landings: ["cache On | node: b,", "web On | node: b,"]
  a pod that comes before its companion has to wait:
    facts: [*follower, {Pod: shop/cache, node: a}]
    landings: ["web NoRoom | b shares its kubernetes.io/hostname with no pod | is_final: false", cache On]
  the first of the pods that seek each other goes anywhere, and the next one joins it:
    facts: [{Node: c}, {<<: *follower, Pod: "shop/cache-#", times: 2, labels: {app: cache}, requests: {cpu: 1}}]
    landings: ["cache-0 On | node: b,", "cache-1 On | node: b,"]
---
by: live
drain: [a]
facts: [{Node: a}, {Node: b}]
cases:
  a pod that seeks its own labels in another namespace is not the first of its kind:
    facts:
      - Pod: shop/web
        node: a
        pod: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
          {topologyKey: kubernetes.io/hostname, namespaces: [other], labelSelector: {matchLabels: {app: web}}}]}}}
    landings: [web NoRoom | no pod that the affinity asks for]
