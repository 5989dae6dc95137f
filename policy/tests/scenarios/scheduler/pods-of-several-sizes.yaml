object:
  PyTorchJob: shop/train
  spec:
    pytorchReplicaSpecs:
      Master: {replicas: 1, template: {spec: {containers: [{name: pytorch, image: app, resources: {requests: {cpu: 3}}}]}}}
      Worker: {replicas: 4, template: {spec: {containers: [{name: pytorch, image: app, resources: {requests: {cpu: 2}}}]}}}
cases:
  pods that must run together are packed onto all the equal nodes:
    facts: [{Node: "a#", times: 3}]
    findings: []
  what is left on several nodes does not add up to room for one more:
    facts: [{Node: "a#", times: 2}, {Node: "b#", times: 3, allocatable: {cpu: 1}}]
    findings: [E_PLACEMENT_UNSATISFIABLE | its 5 pods | must all run at once]
  a node's limit on pods is for all kinds together:
    facts: [{Node: a, allocatable: {cpu: 16, pods: 4}}]
    findings: [E_PLACEMENT_UNSATISFIABLE | its 5 pods]
  a node that allows just as many pods holds them:
    facts: [{Node: a, allocatable: {cpu: 16, pods: 5}}]
    findings: []
---
facts: [{Node: "a#", times: 12, allocatable: {cpu: 64}}]
object:
  TFJob: shop/train
  spec:
    tfReplicaSpecs:
      PS: &many {replicas: 350, template: {spec: {containers: [{name: tensorflow, image: app, resources: {requests: {cpu: 1}}}]}}}
      Worker: *many
cases:
  hundreds of pods that fit are checked in full:
    findings: []
    notChecked: []
