policy: {rules: {rollout: "off"}}
facts: [{Node: a}]
object: {Deployment: web, replicas: 5, requests: {cpu: 2}}
cases:
  too many large pods are told to lower the count or the request:
    findings:
      - E_PLACEMENT_UNSATISFIABLE at spec.replicas | Lower spec.replicas to 2, or lower | requests.cpu | inventory to open
  more nodes would not help pods that select one:
    object: {pod: {nodeSelector: {kubernetes.io/hostname: a}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | !inventory to open]
  an inventory that is open need not be opened:
    policy: {placement: {inventory: open}}
    findings: [W_PLACEMENT_UNAVAILABLE | an autoscaler may add such nodes | !inventory to open]
  pods that each need a node are told to widen what keeps them off the others:
    facts: [{Node: b, labels: {site: home}}, {Node: "n#", times: 2}]
    object: {replicas: 2, container: &port {ports: [{containerPort: 80, hostPort: 80}]}, pod: {nodeSelector: {site: home}}}
    findings:
      - E_PLACEMENT_UNSATISFIABLE | 1 of 4 nodes is eligible | or widen spec.template.spec.nodeSelector | !inventory to open
  an autoscaler may add a node for each of them:
    policy: {placement: {inventory: open}}
    object: {container: *port}
    findings: [W_PLACEMENT_UNAVAILABLE | an autoscaler may add such nodes]
  it cannot if they all select one node:
    policy: {placement: {inventory: open}}
    object: {container: *port, pod: {nodeSelector: {kubernetes.io/hostname: a}}}
    findings: [E_PLACEMENT_UNSATISFIABLE]
  a NodePool's limit need only cover the pods that find no room today:
    facts: [{NodePool: general, spec: {limits: {cpu: 6}, template: &any {spec: {requirements: []}}}}]
    findings: []
  a limit that does not cover them is named:
    facts: [{NodePool: general, spec: {limits: {cpu: 5}, template: *any}}]
    findings: [W_PLACEMENT_UNAVAILABLE | no known pool can add a node | general]
  a size that counts the leader too is not told a number to write:
    object:
      LeaderWorkerSet: serve
      spec:
        leaderWorkerTemplate:
          size: 4
          leaderTemplate: {spec: {containers: [{name: main, image: app}]}}
          workerTemplate: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 2}}}]}}
    findings: [E_PLACEMENT_UNSATISFIABLE | until it makes at most 2 such pods]
  a head and a worker that do not fit together have no count to lower, and an empty group is left out:
    by: server
    object:
      RayCluster: ray
      labels: {ray.io/gang-scheduling-enabled: "true"}
      spec:
        headGroupSpec: {template: &large {spec: {containers: [{name: ray, image: ray, resources: {requests: {cpu: 3}}}]}}}
        workerGroupSpecs:
          - {groupName: steady, replicas: 1, minReplicas: 1, template: *large}
          - {groupName: spare, replicas: 0, minReplicas: 0, template: *large}
    findings: [E_PLACEMENT_UNSATISFIABLE | its 2 pods | 1 of steady | !spare | Lower the pods' requests]
---
policy: {rules: {rollout: "off"}}
object: {Deployment: web}
cases:
  the first three unavailable nodes are named, and the others counted:
    facts: [{Node: "n#", times: 5, spec: {unschedulable: true}}]
    findings: ["W_PLACEMENT_UNAVAILABLE | n0 is cordoned | n2 is cordoned, and 2 more"]
  a pod that still runs on a cordoned node does not make it available:
    facts:
      - {Node: a, spec: {unschedulable: true}}
      - {ReplicaSet: web-1, owner: Deployment/web}
      - {Pod: web-1-x, node: a, owner: ReplicaSet/web-1}
    old: {}
    findings: [W_PLACEMENT_UNAVAILABLE | no eligible node is available now]
---
by: server
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a, labels: {site: home}}
  - {Node: b}
  - {Pod: db-0, node: b, owner: StatefulSet/db}
object: {StatefulSet: db, replicas: 2, requests: {cpu: 3}, pod: {nodeSelector: {site: home}}}
cases:
  a running pod counts where it is, though its node is no longer eligible:
    old: {replicas: 1}
    findings: []
  it makes room for no more than itself:
    object: {replicas: 3}
    old: {replicas: 1}
    findings: [E_PLACEMENT_UNSATISFIABLE | there is room for 2]
  it does not count for an update that moves the pods:
    old: {pod: {nodeSelector: null}}
    findings: [E_PLACEMENT_UNSATISFIABLE | there is room for 1]
  nor for a new workload of the same name:
    findings: [E_PLACEMENT_UNSATISFIABLE | there is room for 1]
---
policy: {rules: {rollout: "off"}}
facts: [{Node: a, labels: {zone: east}}]
object:
  Deployment: web
  replicas: 3
  pod:
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
cases:
  a spread that an empty, tainted zone holds down can be told to honour taints:
    facts: [{Node: b, labels: {zone: west}, spec: {taints: [{key: spot, effect: NoSchedule}]}}]
    findings: ["E_PLACEMENT_UNSATISFIABLE | there is room for 1 | With nodeTaintsPolicy: Honor"]
  one that a zone of small nodes holds down may lack a selector that the API server adds:
    facts: [{Node: b, labels: {zone: west}, allocatable: {cpu: 500m}}]
    object: {requests: {cpu: 1}}
    findings: [E_PLACEMENT_UNSATISFIABLE | placement.defaultNodeSelector | !nodeTaintsPolicy]
  with every node eligible, it can only be relaxed:
    object:
      pod:
        topologySpreadConstraints:
          - maxSkew: 1
            minDomains: 2
            topologyKey: zone
            whenUnsatisfiable: DoNotSchedule
            labelSelector: {matchLabels: {app: web}}
    findings: [E_PLACEMENT_UNSATISFIABLE | or relax spec.template.spec.topologySpreadConstraints | !defaultNodeSelector]
