facts: [{Node: a}]
object: {Deployment: shop/web, requests: {cpu: 1}}
cases:
  a workload that needs only the nodes leaves no gap:
    by: server
    object: {replicas: 2}
    findings: []
    notChecked: []
  nor does the scaling of a known workload:
    by: server
    scale: [1, 2]
    findings: []
    notChecked: []
  a class that is not known is a gap:
    object: {pod: {runtimeClassName: sandbox}}
    notChecked: [RuntimeClass sandbox is not known | --facts or --live]
  what only the old version of a refused workload names is no gap:
    object: {requests: {cpu: 5}}
    old: {requests: {cpu: 1}, pod: {runtimeClassName: sandbox}}
    verdict: {allowed: false}
    notChecked: []
  no read is made for advice on the old version of a refused workload:
    by: server
    object: {requests: {cpu: 5}}
    old: {requests: {cpu: 1}, pod: {priorityClassName: high}}
    reads: [the nodes, the nodepools, ConfigMap cluster-autoscaler-status]
---
# A snapshot names its cluster, and lists each kind that it could read.
facts:
  - {Node: a}
  - {ClusterInfo: cluster, version: v1.34.1}
  - PersistentVolumeClaim: shop/files
    spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
object: {Pod: shop/web, pod: {volumes: [{name: files, persistentVolumeClaim: {claimName: files}}]}}
cases:
  a class that is not among a snapshot's classes is missing:
    complete: [StorageClass]
    findings: [W_CLAIM_UNUSABLE | StorageClass fast does not exist]
  a snapshot that does not list classes proves nothing of them:
    findings: []
---
# The pod's label, its request and the selector's one requirement count too.
facts: [{Node: a}]
object: {Deployment: web, requests: {cpu: 5}}
cases:
  a pod with 512 labels, requests and requirements is judged:
    object: {pod: {volumes: [{times: 509, of: {name: "v#", emptyDir: {}}}]}}
    findings: [E_PLACEMENT_UNSATISFIABLE]
  one with 513 is not checked:
    object: {pod: {volumes: [{times: 510, of: {name: "v#", emptyDir: {}}}]}}
    findings: []
    notChecked: [placement | over 512 labels, rollout | over 512 labels]
