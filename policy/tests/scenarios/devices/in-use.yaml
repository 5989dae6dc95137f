by: audit
facts:
  - {Node: a}
  - {DeviceClass: gpu}
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 1}
      devices: [{name: first, attributes: {bus: {int: 1}}}, {name: second, attributes: {bus: {int: 2}}}]
  - {Pod: other/train, node: a}
  - ResourceClaim: other/train
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
    status:
      allocation: {devices: {results: [{request: gpu, driver: gpu.io, pool: a, device: first}]}}
      reservedFor: [{resource: pods, name: train, uid: train}]
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a pod can have the device that no running pod holds:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
    causes: []
  a pod that needs the held device too is told how many are free:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}}
    causes:
      - W_DEVICE_UNAVAILABLE | lacking on the only eligible node | a has 1 free of the 2 devices | Stop a pod that holds
  admin access reaches a device that a running pod holds:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, adminAccess: true}}]}}}
    causes: []
---
by: live
drain: [a]
facts:
  - {Node: a}
  - {Node: b}
  - {DeviceClass: gpu}
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
  - {Pod: "web-#", times: 2, node: a, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  in a drain, the device that one pod takes is lost to the next:
    facts:
      - ResourceSlice: b
        spec: {driver: gpu.io, nodeName: b, pool: {name: b, resourceSliceCount: 1}, devices: [{name: card}]}
    landings: ['web-0 On | node: b', web-1 NoRoom | b has 0 free of the 1 device]
  in a drain, each pod takes no more devices than it needs:
    facts:
      - ResourceSlice: b
        spec: {driver: gpu.io, nodeName: b, pool: {name: b, resourceSliceCount: 1}, devices: [{name: first}, {name: second}]}
    landings: ['web-0 On | node: b', 'web-1 On | node: b']
