facts:
  - {Node: a}
  - NodePool: burst
    apiVersion: karpenter.sh/v1
    spec: {limits: {cpu: 16}, template: {metadata: {labels: {pool: burst}}, spec: {requirements: []}}}
object: {Pod: web}
cases:
  a pod may ask for all that a pool is limited to:
    object: {requests: {cpu: 16}}
    findings: []
  it is warned if it asks for more:
    object: {requests: {cpu: 17}}
    findings: [W_PLACEMENT_UNAVAILABLE | NodePool burst is limited to 16 cpu]
  a provider may give a pool's nodes its own labels and those of the topology:
    object: {pod: {nodeSelector: {node.kubernetes.io/instance-type: large, topology.ebs.csi.aws.com/zone: east}}}
    findings: []
  it gives no label of another domain:
    object: {pod: {nodeSelector: {example.com/disk: ssd}}}
    findings: &no-label [W_PLACEMENT_UNAVAILABLE | NodePool burst gives no node the label]
  it gives no role:
    object: {pod: {nodeSelector: {node-role.kubernetes.io/ingress: "true"}}}
    findings: *no-label
  it gives no restricted label:
    object: {pod: {nodeSelector: {node-restriction.kubernetes.io/team: shop}}}
    findings: *no-label
  it gives no compute class:
    object: {pod: {nodeSelector: {cloud.google.com/compute-class: fast}}}
    findings: *no-label
  a pool makes no node of a given name:
    object:
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [gone]}]}]
    findings: [W_PLACEMENT_UNAVAILABLE | NodePool burst makes no node of that name]
  a pool need meet only one of a pod's alternative terms:
    object:
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - &ssd {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
                - matchExpressions: [{key: pool, operator: In, values: [burst]}]
    findings: []
  a pod is warned if the pool meets none of them:
    object:
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [*ssd, {matchExpressions: [{key: pool, operator: In, values: [steady]}]}]
    findings: *no-label
---
policy: {placement: {inventory: open}}
facts: [{Node: a}, {ComputeClass: fast, spec: {nodePoolAutoCreation: {enabled: true}}}]
object: {Pod: web}
cases:
  a ComputeClass makes nodes for a pod that selects it:
    object: {pod: {nodeSelector: {cloud.google.com/compute-class: fast}}}
    findings: []
  it has no bearing on a pod that selects another class:
    object: {pod: {nodeSelector: {cloud.google.com/compute-class: cheap}}}
    findings: [W_PLACEMENT_UNAVAILABLE | an autoscaler may add such nodes | !ComputeClass fast]
---
facts: [{Node: a}, {NodePool: burst, apiVersion: karpenter.sh/v1, spec: {template: {spec: {requirements: []}}}}]
cases:
  a domain that only ends like a provider's is the operator's:
    object: {Pod: web, pod: {nodeSelector: {cluster.x-k8s.io/pool: burst}}}
    findings: [W_PLACEMENT_UNAVAILABLE | NodePool burst]
