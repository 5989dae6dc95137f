by: server
facts: [{Node: a, allocatable: {cpu: 16, example.com/gpu: 8}}]
object:
  Deployment: shop/web
  replicas: 2
  requests: {cpu: 1}
  spec: {strategy: {type: Recreate}}
cases:
  count/pods counts pods:
    facts: [{ResourceQuota: shop/few, spec: {hard: {count/pods: 1}}}]
    findings: [W_POD_REJECTED at spec.replicas | 2 of count/pods | allows 1 | !other pods]
  a device is counted under requests:
    facts: [&one-gpu {ResourceQuota: shop/few, spec: {hard: {requests.example.com/gpu: 1}}}]
    object: &with-a-gpu {container: {resources: {limits: {example.com/gpu: 1}}}}
    findings: [W_POD_REJECTED | 2 of requests.example.com/gpu]
  Kubernetes counts it neither under limits nor under its bare name:
    facts: [{ResourceQuota: shop/few, spec: {hard: {limits.example.com/gpu: 1, example.com/gpu: 1}}}]
    object: *with-a-gpu
    findings: []
  a line that others have overdrawn does not stop pods that ask for none of it:
    facts: [*one-gpu, {Pod: shop/train, node: a, container: {resources: {limits: {example.com/gpu: 2}}}}]
    findings: []
---
by: server
facts:
  - {Node: a, allocatable: {cpu: 16}}
  - {ResourceQuota: shop/few, spec: {hard: {requests.cpu: 3}}}
object: {Deployment: shop/web, replicas: 2, requests: {cpu: 1}, spec: {strategy: {type: Recreate}}}
cases:
  the namespace's other pods count:
    facts: [{Pod: shop/cache, node: a, requests: {cpu: 2}}]
    findings: [W_POD_REJECTED | would take 2 of requests.cpu | allows 3 | other pods need 2 of that]
  they still do beside the workload's own, which are not counted twice:
    facts:
      - {Pod: shop/cache, node: a, requests: {cpu: 2}}
      - &own {Pod: shop/web-1, node: a, requests: {cpu: 1}, labels: {app: web}}
    findings: [W_POD_REJECTED | other pods need 2 of that]
  with the others, the pods may fill the quota exactly:
    facts: [{Pod: shop/cache, node: a, requests: {cpu: 1}}, *own]
    findings: []
  a service that has no pods yet counts:
    facts: [&cache {Deployment: shop/cache, replicas: 2, requests: {cpu: 1}}]
    findings: [W_POD_REJECTED | other pods need 2 of that]
  a parked one does not:
    facts: [{<<: *cache, replicas: 0, metadata: {annotations: {placegate.io/parked: summer, placegate.io/parked-replicas: "2"}}}]
    findings: []
  nor does a Job, which will end:
    facts: [{Job: shop/batch, replicas: 2, requests: {cpu: 1}}]
    findings: []
---
by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu}
  - ResourceSlice: a
    spec:
      driver: gpu.example.com
      nodeName: a
      pool: {name: a, generation: 1, resourceSliceCount: 1}
      devices: [{name: one}, {name: two}]
  - ResourceClaimTemplate: shop/gpu
    spec: {spec: &one-device {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
  - {ResourceClaim: shop/gpu, spec: *one-device}
  - {ResourceQuota: shop/few, spec: {hard: {gpu.deviceclass.resource.k8s.io/devices: 1}}}
object: {Deployment: shop/web, replicas: 2, spec: {strategy: {type: Recreate}}}
cases:
  a claim template takes a device for each pod:
    object: {pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
    findings: [W_POD_REJECTED | the claims of some pods | 2 of gpu.deviceclass.resource.k8s.io/devices]
  a claim that the pods share takes no more:
    object: {pod: {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}}
    findings: []
