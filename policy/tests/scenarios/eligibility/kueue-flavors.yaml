by: server
facts:
  - {Node: a, labels: {pool: plain}}
  - {Node: b, labels: {pool: spot}, spec: {taints: [&spot {key: spot, effect: NoSchedule}]}}
  - {Node: c, labels: {pool: gpu}, allocatable: {example.com/gpu: 1},
     spec: {taints: [{key: example.com/gpu, effect: NoSchedule}]}}
  - {LocalQueue: batch, spec: {clusterQueue: batch}}
  - ClusterQueue: batch
    spec:
      namespaceSelector: {}
      resourceGroups:
        - coveredResources: [cpu, example.com/gpu]
          flavors: [{name: main, resources: [{name: cpu, nominalQuota: 8}, {name: example.com/gpu, nominalQuota: 1}]}]
object: {Job: load, requests: {cpu: 1}, metadata: {labels: {kueue.x-k8s.io/queue-name: batch}}, spec: {suspend: true}}
cases:
  a flavor whose labels a node has suits the pod:
    facts: [{ResourceFlavor: main, spec: {nodeLabels: {pool: plain}}}]
    findings: []
  a flavor whose nodes are all tainted does not:
    facts: [{ResourceFlavor: main, spec: {nodeLabels: {pool: spot}}}]
    findings: &no-node [W_PLACEMENT_UNAVAILABLE | Kueue would give it the flavor main | no node suits the pod]
  it does if the flavor adds the toleration:
    facts: [{ResourceFlavor: main, spec: {nodeLabels: {pool: spot}, tolerations: [*spot]}}]
    findings: []
  a device's taint keeps out a pod that asks for the device:
    facts: [&gpus {ResourceFlavor: main, spec: {nodeLabels: {pool: gpu}}}]
    object: &gpu {container: {resources: {limits: {example.com/gpu: 1}}}}
    findings: *no-node
  it does not where the API server adds a toleration for each device:
    policy: {placement: {extendedResourceToleration: true}}
    facts: [*gpus]
    object: *gpu
    findings: []
---
by: server
facts:
  - {Node: b, labels: {pool: spot}, spec: {taints: [{key: spot, effect: NoSchedule}]}}
  - {LocalQueue: batch, spec: {clusterQueue: batch}}
  - ClusterQueue: batch
    spec:
      namespaceSelector: {}
      resourceGroups: [{coveredResources: [cpu], flavors: [{name: main, resources: [{name: cpu, nominalQuota: 8}]}]}]
  - {ResourceFlavor: main, spec: {nodeLabels: {pool: spot}}}
object: {Job: load, requests: {cpu: 1}, metadata: {labels: {kueue.x-k8s.io/queue-name: batch}}, spec: {suspend: true}}
cases:
  a flavor's only node has a taint that the pod does not tolerate:
    findings: [W_PLACEMENT_UNAVAILABLE]
  a toleration that the cluster adds counts:
    policy: {placement: {addedTolerations: [{key: spot}]}}
    findings: []
