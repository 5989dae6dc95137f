by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu, spec: {extendedResourceName: example.com/gpu}}
  - ResourceSlice: a
    spec: {driver: gpu.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: first}, {name: second}]}
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object: {Pod: web, container: {resources: {limits: {example.com/gpu: 1}}}}
cases:
  a resource that a class supplies comes from the slices:
    object: {container: {resources: {limits: {example.com/gpu: 2}}}}
    findings: []
  each unit of the resource takes one device:
    object: {container: {resources: {limits: {example.com/gpu: 3}}}}
    findings: [W_DEVICE_UNAVAILABLE at spec.containers | needs 3 devices of DeviceClass gpu | more than 2]
  a request for none of the resource needs no device:
    facts: [{Node: b}]
    object: {container: {resources: {limits: {example.com/gpu: 0}}}, pod: {nodeSelector: {kubernetes.io/hostname: b}}}
    findings: []
  a node's allocatable takes the place of its slices:
    facts: [{Node: a, allocatable: {example.com/gpu: 3}}]
    object: {container: {resources: {limits: {example.com/gpu: 3}}}}
    findings: []
    notChecked: []
  a claim beside the resource is checked where no node has a device plugin for it:
    object: &with-a-claim {pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
    findings: []
    notChecked: []
  a claim beside the resource is not checked if any eligible node has a device plugin for it:
    facts: [{Node: b, allocatable: {example.com/gpu: 1}}]
    object: *with-a-claim
    findings: []
    notChecked: [both a device plugin and a DeviceClass supply]
