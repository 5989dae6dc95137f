by: server
facts: [{Node: a}]
object: {Deployment: web, requests: {cpu: 3}}
cases:
  a rollout stalls when the nodes have no room for its extra pod:
    findings: [W_ROLLOUT_STALLS | each ask for 3 cpu | room for only 1]
  a lack of nodes is not reported where more may come:
    policy: {placement: {inventory: open}}
    findings: []
  a controller's Deployment does not repeat its owner's warning:
    as: system:serviceaccount:knative-serving:controller
    facts: [{Service: web, apiVersion: serving.knative.dev/v1, spec: {template: {spec: {containers: [{image: app}]}}}}]
    object:
      labels: {serving.knative.dev/service: web}
      metadata:
        labels: {serving.knative.dev/service: web}
        ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Revision, name: web-00001, uid: r1, controller: true}]
    findings: []
  a Knative Service that keeps its old pods is told to let them scale to zero:
    object:
      Service: web
      apiVersion: serving.knative.dev/v1
      spec:
        template:
          metadata: {annotations: {autoscaling.knative.dev/min-scale: "1"}}
          spec: {containers: [{image: app, resources: {requests: {cpu: 3}}}]}
    findings: [W_ROLLOUT_STALLS | so needs 2 | Let its revisions scale to zero]
---
by: server
facts: [{Node: a}, {Pod: other/filler, node: a, requests: {cpu: 1}}]
object: {Deployment: web, requests: {cpu: 2}}
cases:
  a rollout stalls when other pods hold the room for its extra pod:
    findings: [W_ROLLOUT_STALLS | room now for only 1 pod]
  a workload at zero has no rollout for them to stall:
    object: {replicas: 0}
    findings: []
---
by: live
facts: [{Node: a}, {Deployment: other/filler, requests: {cpu: 1}}]
object: {Deployment: web, requests: {cpu: 2}}
cases:
  a rollout is warned of workloads that will take the room for its extra pod:
    findings: [W_NO_ROOM_PLANNED | once all known workloads run | room for only 1 pod]
  it is not where nodes may be added:
    policy: {placement: {inventory: open}}
    findings: []
---
by: server
facts: [{Node: a}, {Node: b}]
object:
  Rollout: web
  spec: {strategy: {blueGreen: {activeService: web, antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}}}
cases:
  an Argo Rollout that keeps revisions apart needs a node that has no old pod:
    object: {replicas: 2}
    findings: [W_ROLLOUT_STALLS | spec.strategy.blueGreen.antiAffinity | takes 3 nodes where 2 can be used]
  one spare node is enough:
    object: {replicas: 1}
    findings: []
