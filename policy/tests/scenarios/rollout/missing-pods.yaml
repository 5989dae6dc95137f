by: server
facts:
  - {Node: a}
  - {ReplicaSet: web-1, owner: Deployment/web}
  - &small {Pod: web-1-a, owner: ReplicaSet/web-1, labels: {app: web}, node: a, requests: {cpu: 1}}
object:
  Deployment: web
  replicas: 3
  requests: {cpu: 1}
  spec: {strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}}
old: {requests: {cpu: 3}}
cases:
  a rollout stalls if a missing pod has used up maxUnavailable, and the old pods fill the node:
    facts: [&large {<<: *small, Pod: web-1-b, requests: {cpu: 3}}]
    findings: [W_ROLLOUT_STALLS at spec.strategy.rollingUpdate | until 3 are ready | room for only 2 | a has 0 cpu free]
  not if one more may go:
    facts: [*large]
    object: {spec: {strategy: {rollingUpdate: {maxUnavailable: 2}}}}
    findings: []
  nor if there is room for a new pod:
    facts: [{<<: *large, requests: {cpu: 2}}]
    findings: []
  nor if an old pod is not ready, and so can go:
    facts: [{<<: *large, status: {conditions: []}}]
    findings: []
  an update that leaves the template alone starts no rollout:
    facts: [*large]
    old: {requests: {cpu: 1}}
    findings: [W_NO_ROOM_NOW]
  where the new pods would not fit by themselves, only that is said:
    facts: [{<<: *large, requests: {cpu: 1}}, {Pod: other/batch, node: a, requests: {cpu: 2}}]
    findings: [W_NO_ROOM_NOW]
  a workload at zero replicas waits for no pod:
    facts: [{Pod: other/batch, node: a, requests: {cpu: 3}}, {<<: *small, Pod: web-1-a, owner: null, labels: {app: other}}]
    object: {replicas: 0, spec: {strategy: {rollingUpdate: {maxUnavailable: 100%}}}}
    findings: []
