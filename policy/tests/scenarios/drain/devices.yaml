by: live
drain: [a]
facts:
  - {Node: a}
  - {Node: b}
  - {DeviceClass: gpu}
  - {ResourceClaimTemplate: shop/gpu, spec: {spec: &one {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}}
  - {Pod: shop/web, node: a, pod: &gpu {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a pod that has landed holds its device against the next:
    facts:
      - &on-b
        ResourceSlice: b
        spec:
          {driver: gpu.example.com, nodeName: b, pool: {name: b, generation: 1, resourceSliceCount: 1}, devices: [{name: one}]}
      - {Pod: shop/api, node: a, pod: *gpu}
    landings: ["web On | node: b,", api NoRoom | b has 0 free of the 1 device of DeviceClass gpu]
  a device that a remaining pod holds is not free:
    facts:
      - *on-b
      - {Pod: other/train, node: b}
      - ResourceClaim: other/train
        spec: *one
        status:
          allocation: {devices: {results: [{request: gpu, driver: gpu.example.com, pool: b, device: one}]}}
          reservedFor: [{resource: pods, name: train, uid: train}]
    landings: [web NoRoom | b has 0 free of the 1 device]
  an evicted pod gives back a device that every node reaches:
    facts:
      - ResourceSlice: fabric
        spec:
          driver: gpu.example.com
          allNodes: true
          pool: {name: fabric, generation: 1, resourceSliceCount: 1}
          devices: [{name: one}]
      - ResourceClaim: shop/web-gpu
        spec: *one
        status:
          allocation: {devices: {results: [{request: gpu, driver: gpu.example.com, pool: fabric, device: one}]}}
          reservedFor: [{resource: pods, name: web, uid: web}]
    landings: ["web On | node: b,"]
