policy: {placement: {inventory: complete, nodePools: [{name: burst, maxNodes: 2, labels: {pool: burst}}]}}
facts: [{Node: a}]
object: {StatefulSet: shop/web, pod: {nodeSelector: {pool: burst}}}
cases:
  a pool's nodes will have a hostname to spread over:
    object:
      replicas: 2
      pod:
        topologySpreadConstraints:
          - topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector: {matchLabels: {app: web}}
    findings: []
  a pool that states no architecture may have any:
    object: {pod: {nodeSelector: {kubernetes.io/arch: arm64}}}
    findings: []
  a pool has no other label that it does not state:
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | disk]
---
policy: {placement: {inventory: complete}}
object: {StatefulSet: shop/web, pod: {nodeSelector: {kubernetes.io/arch: arm64}}}
cases:
  on GKE a pod that selects Arm nodes tolerates their taint:
    facts:
      - Node: a
        labels: {kubernetes.io/arch: arm64, cloud.google.com/gke-nodepool: arm}
        spec: &tainted {taints: [{key: kubernetes.io/arch, value: arm64, effect: NoSchedule}]}
    findings: []
  elsewhere it does not:
    facts: [{Node: a, labels: {kubernetes.io/arch: arm64}, spec: *tainted}]
    findings: [E_PLACEMENT_UNSATISFIABLE | taint]
---
facts:
  - {Node: "small-#", times: 3, allocatable: {cpu: 2, memory: 4Gi}}
  - {Node: fast, allocatable: {cpu: 6, memory: 2Gi}}
object: {StatefulSet: shop/web, replicas: 9, requests: {cpu: 1, memory: 1Gi}}
cases:
  the request that is blamed is the scarcest over all the nodes:
    findings: [E_PLACEMENT_UNSATISFIABLE | each ask for 1 cpu | room for 8]
---
facts: [{Node: edge}]
policy: {placement: {nodePools: [{name: edge, maxNodes: 1, labels: {kubernetes.io/hostname: edge, gpu: "y"}}]}}
cases:
  a pool may have the name of a node:
    object:
      Deployment: web
      replicas: 2
      pod:
        nodeSelector: {gpu: "y"}
        topologySpreadConstraints:
          - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
    verdict: {allowed: true}
