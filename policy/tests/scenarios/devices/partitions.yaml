by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu}
  - ResourceSlice: counters
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 2}
      sharedCounters: [{times: 2, of: {name: "card-#", counters: {memory: {value: 40Gi}}}}]
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 2}
      devices:
        - {times: 3, of: {name: "half-#", consumesCounters: [{counterSet: card-0, counters: {memory: {value: 20Gi}}}]}}
        - {name: whole, consumesCounters: [{counterSet: card-1, counters: {memory: {value: 40Gi}}}]}
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object:
  Deployment: web
  pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
  spec: {strategy: {type: Recreate}}
cases:
  partitions may use up the counters of each card:
    object: {replicas: 3}
    findings: []
    notChecked: []
  a partition whose counters earlier pods have used up serves no pod:
    object: {replicas: 4}
    findings: [W_DEVICE_UNAVAILABLE | only 3 pods]
  one pod may use up the counters of each card:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]}}}
    findings: []
  the counters of an idle card do not serve the partitions of another:
    facts:
      - ResourceSlice: a
        spec:
          driver: gpu.io
          nodeName: a
          pool: {name: a, resourceSliceCount: 2}
          devices: [{times: 3, of: {name: "half-#", consumesCounters: [{counterSet: card-0, counters: {memory: {value: 20Gi}}}]}}]
    object: {replicas: 3}
    findings: [W_DEVICE_UNAVAILABLE | only 2 pods]
  the partitions that a pod passes over draw on no counters:
    facts:
      - ResourceSlice: a
        spec:
          driver: gpu.io
          nodeName: a
          pool: {name: a, resourceSliceCount: 2}
          devices: [{times: 4, of: {name: "half-#", consumesCounters: [{counterSet: card-0, counters: {memory: {value: 20Gi}}}]}}]
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}}
    findings: []
  one pod cannot overdraw the counters:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 4}}]}}}
    findings: [W_DEVICE_UNAVAILABLE | meets all its requests]
  the partition of a running pod draws on the counters:
    facts:
      - {Pod: other/train, node: a}
      - ResourceClaim: other/train
        spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
        status:
          allocation: {devices: {results: [{request: gpu, driver: gpu.io, pool: a, device: half-2}]}}
          reservedFor: [{resource: pods, name: train, uid: train}]
    object: {replicas: 3}
    findings: [W_NO_ROOM_NOW | for 2 of its 3 pods]
  a set of the same name in another pool has counters of its own:
    facts:
      - ResourceSlice: more-counters
        spec:
          driver: gpu.io
          nodeName: a
          pool: {name: more, resourceSliceCount: 2}
          sharedCounters: [{name: card-0, counters: {memory: {value: 40Gi}}}]
      - ResourceSlice: more
        spec:
          driver: gpu.io
          nodeName: a
          pool: {name: more, resourceSliceCount: 2}
          devices: [{name: whole, consumesCounters: [{counterSet: card-0, counters: {memory: {value: 40Gi}}}]}]
    object: {replicas: 4}
    findings: []
