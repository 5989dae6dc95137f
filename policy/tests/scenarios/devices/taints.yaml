by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu}
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 1}
      devices: [{name: sound}, {name: hot, taints: [{key: gpu.io/hot, effect: NoSchedule}]}]
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a device with no taint serves beside a tainted one:
    findings: []
  a request that needs the tainted device is told the taint:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}}
    findings: [W_DEVICE_UNAVAILABLE | needs 2 devices | have the taint gpu.io/hot]
  a request that tolerates the taint gets the device:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests:
                - {name: gpu, exactly: {deviceClassName: gpu, count: 2, tolerations: [{key: gpu.io/hot, operator: Exists}]}}
    findings: []
  the taint is not blamed where each request alone could do without that device:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [{name: one, exactly: {deviceClassName: gpu}}, {name: two, exactly: {deviceClassName: gpu}}]
    findings: [W_DEVICE_UNAVAILABLE | meets all its requests | !taint]
  a DeviceTaintRule taints the device that it selects:
    facts:
      - DeviceTaintRule: repair
        spec: {deviceSelector: {driver: gpu.io, pool: a, device: sound}, taint: &repair {key: repair, effect: NoExecute}}
    findings: [W_DEVICE_UNAVAILABLE | have the taint repair]
  a DeviceTaintRule with an empty selector taints every device:
    facts: [{DeviceTaintRule: repair, spec: {deviceSelector: {}, taint: *repair}}]
    findings: [W_DEVICE_UNAVAILABLE | have the taint repair]
  a DeviceTaintRule for another pool leaves the device alone:
    facts: [{DeviceTaintRule: repair, spec: {deviceSelector: {driver: gpu.io, pool: b}, taint: *repair}}]
    findings: []
