facts: [{Node: a}]
object: {StatefulSet: shop/web, requests: {cpu: 2}}
cases:
  the warning names the workloads that take the resource, and no others:
    facts: [&db {StatefulSet: other/db, requests: {cpu: 3}}, {StatefulSet: shop/cache, requests: {memory: 1Gi}}]
    findings: ["W_NO_ROOM_PLANNED | db in other | need 3 of the 4 cpu | !cache"]
  where a DaemonSet leaves too little, the warning names the node:
    facts: [{DaemonSet: other/agent, requests: {cpu: 3}}]
    findings: [W_NO_ROOM_PLANNED | a has 1 cpu free of the 2 asked]
  a pool that suits the pods may make room:
    policy: {placement: {nodePools: [{name: burst, maxNodes: 1}]}}
    facts: [*db]
    findings: []
  a pool that does not suit them makes none:
    policy: {placement: {nodePools: [{name: burst, maxNodes: 1, taints: [{key: burst, effect: NoSchedule}]}]}}
    facts: [*db]
    findings: [W_NO_ROOM_PLANNED | need 3 of the 4 cpu]
  a large neighbour does not confine small pods to its own nodes:
    facts: [{Node: large, allocatable: {cpu: 8}}, {StatefulSet: other/db, requests: {cpu: 7}}]
    findings: []
  pods that need a device compete for the nodes that have it:
    facts:
      - {Node: gpu, allocatable: {example.com/gpu: 2}}
      - {StatefulSet: other/api, requests: {cpu: 100m}}
      - {StatefulSet: other/train, requests: {cpu: 3}, container: &gpu {resources: {limits: {example.com/gpu: 1}}}}
    object: {container: *gpu}
    findings: ["W_NO_ROOM_PLANNED | train in other | need 3 of the 4 cpu | !api"]
  a workload that asks for none of a device is not confined to those nodes:
    facts:
      - {Node: gpu, allocatable: {example.com/gpu: 2}}
      - {StatefulSet: other/api, requests: {cpu: 1}, container: {resources: {limits: {example.com/gpu: 0}}}}
      - {StatefulSet: other/train, requests: {cpu: 3}, container: *gpu}
    object: {container: *gpu}
    findings: ["W_NO_ROOM_PLANNED | need 3 of the 4 cpu | !api"]
  a Knative Service that may scale to zero takes no room:
    facts:
      - Service: other/api
        apiVersion: serving.knative.dev/v1
        spec: {template: {spec: &large {containers: [{image: app, resources: {requests: {cpu: 3}}}]}}}
    findings: []
  one with a minimum does:
    facts:
      - Service: other/api
        apiVersion: serving.knative.dev/v1
        spec: {template: {metadata: {annotations: {autoscaling.knative.dev/min-scale: "1"}}, spec: *large}}
    findings: [W_NO_ROOM_PLANNED | api in other]
  a workload with several pod sets is not named as its own rival:
    facts:
      - {StatefulSet: other/db, requests: {cpu: 1}}
      - &ray
        RayCluster: shop/ray
        spec:
          headGroupSpec: {template: &two {spec: {containers: [{name: ray, image: ray, resources: {requests: {cpu: 2}}}]}}}
          workerGroupSpecs: [{groupName: small, replicas: 1, template: *two}]
    object: *ray
    findings:
      - &own "W_NO_ROOM_PLANNED | its other pods and any other workloads, such as StatefulSet | db in other, need 3 | !RayCluster"
      - *own
