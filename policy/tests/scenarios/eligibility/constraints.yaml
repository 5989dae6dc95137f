facts:
  - {Node: a, labels: {kubernetes.io/os: linux, zone: east}}
  - {Node: b, labels: {kubernetes.io/os: windows, zone: west}}
  - {Node: c}
object: {Pod: web}
cases:
  a pod's operating system rules out only the nodes that say that they run another:
    object: {pod: {os: {name: linux}}}
    explained: [{eligible: [a, c]}]
  alternative terms are shown as one constraint:
    object:
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions: [{key: zone, operator: In, values: [east]}]
                - matchExpressions: [{key: zone, operator: In, values: [west]}]
    explained: [{constraints: ["zone=east, or zone=west", taints], eligible: [a, b]}]
  an empty list of terms is named as such, and matches no node:
    object: {pod: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}}}
    explained: [{constraints: [an empty list of terms, taints], eligible: []}]
  a request of zero asks nothing of a node:
    object: {requests: {cpu: 0, memory: 1Gi}}
    explained: [{constraints: [taints, 1Gi memory]}]
---
facts: [{Node: a, allocatable: {example.com/gpu: 2}, status: {capacity: {example.com/gpu: 4}}}]
object: {Pod: web}
cases:
  a pod may take some of a node's healthy devices:
    object: {container: {resources: {limits: {example.com/gpu: 1}}}}
    findings: []
  it may take all of them:
    object: {container: {resources: {limits: {example.com/gpu: 2}}}}
    findings: []
  one that needs an unhealthy device too only has to wait:
    object: {container: {resources: {limits: {example.com/gpu: 3}}}}
    findings: [W_PLACEMENT_UNAVAILABLE | a has too few example.com/gpu allocatable for now]
---
policy: {placement: {inventory: open}}
facts: [{Node: a, labels: {disk: ssd}}, {Node: b}]
object: {StatefulSet: web, replicas: 3, container: {ports: [{containerPort: 80, hostPort: 80}]}}
cases:
  no new node can help replicas that name one node and each need their own:
    object: {pod: {nodeSelector: {kubernetes.io/hostname: a}}}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.replicas | host port 80]
  a new node can help those that select by another label:
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: &may-come [W_PLACEMENT_UNAVAILABLE at spec.replicas | an autoscaler may add such nodes]
  it can help those that only avoid one node:
    object:
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [a]}]}]
    findings: *may-come
---
policy: {placement: {inventory: open}}
facts:
  - {Node: a, labels: {zone: east}}
  - {Node: b, labels: {zone: west, disk: ssd}}
  - {PersistentVolumeClaim: data-db-0, spec: {accessModes: [ReadWriteOnce], volumeName: disk}}
  - PersistentVolume: disk
    spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [east]}]}]}}}
object:
  StatefulSet: db
  spec:
    volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
old: {pod: null}
cases:
  a StatefulSet cannot move out of its volume's zone, whatever nodes may come:
    object: {pod: {nodeSelector: {zone: west}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | pod db-0 needs zone=east]
  it may ask for a kind of node that this zone could yet get:
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: [W_PLACEMENT_UNAVAILABLE | pod db-0 needs zone=east | an autoscaler may add such nodes]
