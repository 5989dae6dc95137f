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
---
by: live
drain: [a]
facts:
  - {Node: a}
  - {Node: b}
  - {DeviceClass: gpu}
  - {ResourceSlice: a, spec: {driver: gpu.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: card, attributes: {model: {string: l4}}}]}}
  - {ResourceSlice: b, spec: {driver: gpu.io, nodeName: b, pool: {name: b, resourceSliceCount: 1}, devices: [{name: card}]}}
  - {Pod: web, node: a, pod: {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}}
cases:
  a named claim is allocated anew once its last pod has gone:
    facts:
      - &claim
        ResourceClaim: gpu
        spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
        status:
          allocation: &on-a
            devices: {results: [{request: gpu, driver: gpu.io, pool: a, device: card}]}
            nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}
          reservedFor: [{resource: pods, name: web, uid: web}]
    landings: ['web On { node: b']
  but not while it is reserved for another:
    facts: [{<<: *claim, status: {allocation: *on-a, reservedFor: [{resource: pods, name: web, uid: web}, {resource: pods, name: agent, uid: agent}]}}]
    landings: [web NoRoom | b does not reach]
  the pods that share it follow the first:
    facts:
      - {Node: c}
      - {ResourceSlice: c, spec: {driver: gpu.io, nodeName: c, pool: {name: c, resourceSliceCount: 1}, devices: [{name: card}]}}
      - {Pod: agent, node: a, pod: {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}}
      - {<<: *claim, status: {allocation: *on-a, reservedFor: [{resource: pods, name: web, uid: web}, {resource: pods, name: agent, uid: agent}]}}
    landings: ['web On { node: b', 'agent On { node: b']
