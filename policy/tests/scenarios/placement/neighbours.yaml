by: live
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a, labels: {site: home}}
  - {Node: b, labels: {site: away}}
object:
  Deployment: web
  pod:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
cases:
  a bare pod is companion enough:
    facts: [{Pod: cache, node: a}]
    findings: []
  a workload with no replicas is no companion:
    facts: [&stopped {Deployment: cache, replicas: 0}]
    findings: [W_NEIGHBOUR_CONFLICT | Deployment cache | which has no pods]
  two workloads may be stopped together:
    facts: [*stopped]
    object: {replicas: 0}
    findings: []
  a companion on nodes that the pod cannot use is out of reach:
    facts: [&away {Deployment: cache, pod: {nodeSelector: {site: away}}}]
    object: &home {pod: {nodeSelector: {site: home}}}
    findings: [W_NEIGHBOUR_CONFLICT | no eligible node shares a kubernetes.io/hostname]
  where nodes may come, that is not proven:
    policy: {placement: {inventory: open}}
    facts: [&on-ssd {Deployment: cache, pod: {nodeSelector: {disk: ssd}}}]
    object: *home
    findings: []
  the nodes of a pool may come to share a zone with the companion:
    policy: {placement: {nodePools: [{name: burst, labels: {site: home}}]}}
    facts:
      - {Node: c, labels: {topology.kubernetes.io/zone: west, disk: ssd}}
      - *on-ssd
    object:
      pod:
        nodeSelector: {site: home}
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: cache}}}
    findings: []
  pods that each need a node of their own need a companion each:
    facts: [{Deployment: cache}]
    object: &apart {replicas: 2, container: {ports: [{containerPort: 80, hostPort: 80}]}}
    findings: [W_NEIGHBOUR_CONFLICT | its 2 pods keep apart | selects only 1 pod]
  a DaemonSet gives each of them one:
    facts: [{DaemonSet: cache}]
    object: *apart
    findings: []
  pods that may share a node may share a companion:
    facts: [{Deployment: cache}]
    object: {replicas: 2}
    findings: []
---
by: live
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a, labels: {site: home}}
  - {Node: b, labels: {site: away}}
  - DaemonSet: shop/proxy
    container: &port {ports: [{containerPort: 80, hostPort: 80}]}
    pod: &home {nodeSelector: {site: home}}
cases:
  a pod can use the node that a DaemonSet's host port leaves:
    object: {Deployment: web, container: *port}
    findings: []
  two pods cannot both use it:
    object: {Deployment: web, replicas: 2, container: *port}
    findings: [W_NEIGHBOUR_CONFLICT | host port 80 | DaemonSet proxy in shop | 1 of the 2 eligible nodes]
  a DaemonSet needs the port on each of its nodes, even from a namesake in another namespace:
    object: {DaemonSet: other/proxy, container: *port}
    findings: [W_NEIGHBOUR_CONFLICT | DaemonSet proxy in shop]
  DaemonSets on different nodes may use the same port:
    object: {DaemonSet: other/proxy, container: *port, pod: {nodeSelector: {site: away}}}
    findings: []
  a DaemonSet does not clash with its stored self:
    object: {DaemonSet: shop/proxy, container: *port, pod: *home}
    old: {}
    findings: []
---
by: live
policy: {rules: {rollout: "off"}}
facts: [{Node: a}]
object: {Deployment: web, container: &port {ports: [{containerPort: 80, hostPort: 80}]}}
cases:
  two services cannot share the only node's port:
    facts: [&proxy {Deployment: proxy, container: *port}]
    findings: ["W_NEIGHBOUR_CONFLICT | Deployment proxy | need 2 nodes, and can use 1"]
  a workload with no replicas takes no port:
    facts: [*proxy]
    object: {replicas: 0}
    findings: []
  an autoscaler may add a second node:
    policy: {placement: {inventory: open}}
    facts: [*proxy]
    findings: []
  a Job gives the port back:
    facts: [{Job: probe, container: *port}]
    findings: []
---
by: live
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a, labels: {zone: east}}
  - {Node: b, labels: {zone: east}}
object: {Deployment: shop/web, replicas: 2}
cases:
  replicas that may share a node leave the other to the workload that they shun:
    facts: [{Deployment: shop/db}]
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
    findings: []
  workloads that keep out of each other's zone need two zones, however many nodes there are:
    facts: [{Deployment: shop/db}]
    object:
      pod: &another-zone
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: db}}}]
    findings: ["W_NEIGHBOUR_CONFLICT | need 2 values of zone, and can use 1"]
  replicas that each need a node may still share a zone:
    facts: [{Node: c, labels: {zone: west}}, {Deployment: shop/db}]
    object: {container: {ports: [{containerPort: 80, hostPort: 80}]}, pod: *another-zone}
    findings: []
  rivals in two namespaces that shun each other are each counted once:
    facts:
      - Deployment: other/db
        labels: {tier: heavy}
        pod: &alone
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, namespaces: [shop, other], labelSelector: {matchLabels: {tier: heavy}}}
    object: {labels: {tier: heavy}, pod: *alone}
    findings: ["W_NEIGHBOUR_CONFLICT | Deployment db in other | need 3 nodes, and can use 2"]
