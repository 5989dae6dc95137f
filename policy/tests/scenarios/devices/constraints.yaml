by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu}
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 1}
      devices:
        - {name: first, attributes: {socket: {int: 0}, bus: {int: 0}}}
        - {name: second, attributes: {socket: {int: 1}, bus: {int: 1}}}
        - {name: third, attributes: {socket: {int: 1}, bus: {int: 2}}}
        - {name: fourth, attributes: {bus: {int: 2}}}
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  matchAttribute finds the devices that agree:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [&two {name: two, exactly: {deviceClassName: gpu, count: 2}}]
              constraints: [{matchAttribute: gpu.io/socket}]
    findings: []
    notChecked: []
  matchAttribute fails where too few agree:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [&three {name: three, exactly: {deviceClassName: gpu, count: 3}}]
              constraints: [{matchAttribute: gpu.io/socket}]
    findings: &cannot-combine [W_DEVICE_UNAVAILABLE | their constraints at once | relax the claim's constraints]
  distinctAttribute finds the devices that differ:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [*three], constraints: [{distinctAttribute: gpu.io/bus}]}}}
    findings: []
  a device that lacks the attribute does not count as distinct:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [*three], constraints: [{distinctAttribute: gpu.io/socket}]}}}
    findings: *cannot-combine
  a constraint that names no request binds them all:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [&one {name: one, exactly: {deviceClassName: gpu}}, *two]
              constraints: [{matchAttribute: gpu.io/socket}]
    findings: *cannot-combine
  a constraint leaves alone the requests that it does not name:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [*one, *two], constraints: [{requests: [two], matchAttribute: gpu.io/socket}]}}}
    findings: []
  two constraints each bind their own requests:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [*one, *two]
              constraints: [{requests: [one], matchAttribute: gpu.io/socket}, {requests: [two], matchAttribute: gpu.io/socket}]
    findings: []
  a constraint does not reach into another claim:
    facts:
      - ResourceClaimTemplate: one
        spec: {spec: {devices: {requests: [*one], constraints: [{matchAttribute: gpu.io/socket}]}}}
      - ResourceClaimTemplate: two
        spec: {spec: {devices: {requests: [*two], constraints: [{matchAttribute: gpu.io/socket}]}}}
    object: {pod: {resourceClaims: [{name: one, resourceClaimTemplateName: one}, {name: two, resourceClaimTemplateName: two}]}}
    findings: []
  a constraint can name one alternative of a request:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [{name: gpu, firstAvailable: [{name: many, deviceClassName: gpu, count: 3}]}]
              constraints: [{requests: [gpu/many], matchAttribute: gpu.io/socket}]
    findings: *cannot-combine
  a constraint on a request for all devices is not checked in full:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}]
              constraints: [{matchAttribute: gpu.io/socket}]
    notChecked: [a constraint on a request for all devices]
  a search that would take too long is given up without a warning:
    facts:
      - ResourceSlice: a
        spec:
          driver: gpu.io
          nodeName: a
          pool: {name: a, resourceSliceCount: 1}
          devices:
            - {times: 12, of: {name: "left-#", attributes: {socket: {string: "s#"}}}}
            - {times: 12, of: {name: "right-#", attributes: {socket: {string: "s#"}}}}
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 13}}]
              constraints: [{distinctAttribute: gpu.io/socket}]
    findings: []
    notChecked: [which devices the pods would get | would take too long]
