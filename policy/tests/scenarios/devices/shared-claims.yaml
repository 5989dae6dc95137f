by: server
facts:
  - {Node: a}
  - {Node: b}
  - {DeviceClass: gpu}
  - ResourceSlice: a
    spec: {driver: gpu.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: card}]}
  - ResourceSlice: b
    spec: {driver: gpu.io, nodeName: b, pool: {name: b, resourceSliceCount: 1}, devices: [{name: card}]}
  - ResourceClaim: shared
    spec: &one {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
object:
  Deployment: web
  replicas: 2
  requests: {cpu: 2}
  pod: {resourceClaims: [{name: gpu, resourceClaimName: shared}]}
  spec: {strategy: {type: Recreate}}
cases:
  pods that share a claim need only one device:
    findings: []
    notChecked: []
  pods that share a claim must all fit on the node of that device:
    object: {replicas: 3}
    findings: [W_DEVICE_UNAVAILABLE | only 2 pods]
  pods that share a claim may spread where every node reaches the device:
    facts:
      - {DeviceClass: gpu, spec: {selectors: [{cel: {expression: device.driver == 'far.io'}}]}}
      - ResourceSlice: far
        spec: {driver: far.io, allNodes: true, pool: {name: far, resourceSliceCount: 1}, devices: [{name: card}]}
    object: {replicas: 3}
    findings: []
  a claim that has its device serves the node of that device:
    facts: &allocated-on-b
      - ResourceClaim: shared
        spec: *one
        status:
          allocation:
            devices: {results: [{request: gpu, driver: gpu.io, pool: b, device: card}]}
            nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [b]}]}]}
    object: {pod: {nodeSelector: {kubernetes.io/hostname: b}}}
    findings: []
  a claim that has its device serves no other node:
    facts: *allocated-on-b
    object: {pod: {nodeSelector: {kubernetes.io/hostname: a}}}
    findings: [W_DEVICE_UNAVAILABLE | devices that its claim has | no eligible node reaches those]
