by: server
facts:
  - {Node: a, labels: {rack: left}}
  - {Node: b, labels: {rack: right}}
  - {DeviceClass: gpu}
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object:
  Deployment: web
  pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
  spec: {strategy: {type: Recreate}}
cases:
  a slice with a node selector serves the nodes that it selects:
    facts: &in-the-left-rack
      - ResourceSlice: rack
        spec:
          driver: gpu.io
          nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [left]}]}]}
          pool: {name: rack, resourceSliceCount: 1}
          devices: [{name: first}, {name: second}]
    findings: []
    notChecked: []
  a slice with a node selector serves no other node:
    facts: *in-the-left-rack
    object: {pod: {nodeSelector: {rack: right}}}
    findings: [W_DEVICE_UNAVAILABLE | publishes more than 0]
  how many pods share the devices of several nodes is not checked:
    facts: *in-the-left-rack
    object: {replicas: 2}
    findings: []
    notChecked: [how many pods share devices that several nodes reach]
  a device that names its own node is on that node alone:
    facts:
      - ResourceSlice: rack
        spec:
          driver: gpu.io
          perDeviceNodeSelection: true
          pool: {name: rack, resourceSliceCount: 1}
          devices: [{name: first, nodeName: a}, {name: second, nodeName: b}]
    object: {replicas: 3}
    findings: [W_DEVICE_UNAVAILABLE | only 2 pods]
    notChecked: []
  only the newest generation of a pool counts:
    facts:
      - ResourceSlice: old
        spec: {driver: gpu.io, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: first}]}
      - ResourceSlice: new
        spec: {driver: gpu.io, nodeName: a, pool: {name: a, generation: 2, resourceSliceCount: 1}, devices: [{name: second}]}
    object: {replicas: 2}
    findings: [W_DEVICE_UNAVAILABLE | only 1 pod]
    notChecked: []
  a pool that lacks one of its slices is not checked in full:
    facts:
      - &half-a-pool
        ResourceSlice: b
        spec: {driver: gpu.io, nodeName: b, pool: {name: b, resourceSliceCount: 2}, devices: [{name: card}]}
    findings: []
    notChecked: [slices are not all known]
  an incomplete pool does not matter once another node takes the pods:
    facts:
      - *half-a-pool
      - ResourceSlice: a
        spec: {driver: gpu.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: card}]}
    findings: []
    notChecked: []
  a slice of an old snapshot, with no pool and no attributes, still serves a plain request:
    facts: [{ResourceSlice: a, spec: {driver: gpu.io, nodeName: a, devices: [{name: card}]}}]
    object: {replicas: 2}
    findings: [W_DEVICE_UNAVAILABLE | only 1 pod]
    notChecked: []
---
by: server
facts:
  - {Node: a}
  - {ResourceSlice: a, spec: {driver: gpu.io, nodeName: a, devices: [{name: card}]}}
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  an old snapshot can answer a selector on the driver:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: device.driver == 'nic.io'}}]}}]
    findings: [W_DEVICE_UNAVAILABLE | publishes more than 0]
  an old snapshot cannot answer a selector on an attribute:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: "has(device.attributes['gpu.io'].model)"}}]}}]
    findings: []
    notChecked: [a selector cannot be evaluated here]
  an old snapshot cannot answer a selector on a capacity:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: "has(device.capacity['gpu.io'].memory)"}}]}}]
    findings: []
    notChecked: [a selector cannot be evaluated here]
