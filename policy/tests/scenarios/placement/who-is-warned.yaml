facts: [{Node: a}]
object: {Deployment: web, pod: &mounts {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  the gate does not warn a new workload of a missing claim, and logs that:
    by: server
    findings: []
    notChecked: [a missing PersistentVolumeClaim | may come next in the same apply, PersistentVolumeClaim data is not known]
  the gate warns an update of a missing claim:
    by: server
    old: {}
    findings: [W_CLAIM_UNUSABLE at spec.template.spec.volumes | PersistentVolumeClaim data does not exist]
    notChecked: [PersistentVolumeClaim data is not known]
  the gate does not call a claim missing while it does not know the claims:
    by: server
    unknown: [PersistentVolumeClaim]
    old: {}
    findings: []
  nor when it cannot read them:
    by: server
    stale: [PersistentVolumeClaim]
    failing: [PersistentVolumeClaim]
    old: {}
    findings: []
  the gate warns even a new workload of a missing object that is in no namespace:
    by: server
    object: {pod: {volumes: null, runtimeClassName: sandbox}}
    findings: [W_POD_REJECTED at spec.template.spec.runtimeClassName | RuntimeClass sandbox does not exist]
  a check warns a new workload, and says where it looked:
    findings: [W_CLAIM_UNUSABLE | is in neither the manifests nor the facts]
  an audit warns a stored workload:
    by: audit
    findings: [W_CLAIM_UNUSABLE]
  an audit warns a pod that waits for a node:
    by: audit
    object: {Pod: web, pod: *mounts}
    findings: [W_CLAIM_UNUSABLE]
  an audit does not warn a pod that has its node:
    by: audit
    object: {Pod: web, node: a, pod: *mounts}
    findings: []
  a new pod is warned though it names its node:
    object: {Pod: web, pod: {nodeName: a, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
    findings: [W_CLAIM_UNUSABLE]
  a pod that has a controller is not warned:
    object: {Pod: web, owner: Database/main, pod: *mounts}
    findings: []
  a workload that an unknown operator makes is warned like anyone's:
    object: {owner: Database/main}
    findings: [W_CLAIM_UNUSABLE]
  a ReplicaSet does not repeat its Deployment's warning:
    as: system:serviceaccount:kube-system:deployment-controller
    facts: [{Deployment: web, pod: *mounts}]
    object: {ReplicaSet: web-1, owner: Deployment/web, labels: {app: web}, pod: *mounts}
    findings: []
  a person who scales up is warned:
    by: server
    as: alice
    scale: [1, 2]
    findings: [W_CLAIM_UNUSABLE at spec.replicas]
  an autoscaler that scales up is not:
    by: server
    as: system:serviceaccount:kube-system:horizontal-pod-autoscaler
    scale: [1, 2]
    findings: []
---
by: server
facts: [{Node: a}]
object:
  Deployment: web
  pod:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
cases:
  the gate does not warn a new workload whose affinity selects nothing, and logs that:
    findings: []
    notChecked: [placement | a missing workload | may come next in the same apply]
  the gate warns an update whose affinity selects nothing:
    old: {}
    findings: [W_NEIGHBOUR_CONFLICT at spec.template.spec.affinity.podAffinity | app=cache | no known pod or workload]
    notChecked: []
---
by: server
object: {Deployment: web}
cases:
  nothing is left unchecked of a plain workload:
    facts: [{Node: a}]
    notChecked: []
  Volcano's queues are not checked:
    facts: [{Node: a}]
    object: {pod: {schedulerName: volcano}}
    notChecked: [placement | Volcano's queues]
  nodes that are all Fargate's prove nothing:
    facts: [{Node: a, labels: {eks.amazonaws.com/compute-type: fargate}}]
    object: {requests: {cpu: 16}}
    findings: []
    notChecked: [placement | Fargate makes one for each pod]
  a Canary is not to blame for a target that no node can take:
    facts: [{Node: a}, {Deployment: web, pod: {nodeSelector: {site: moon}}}]
    object: {Canary: web, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
    findings: []
