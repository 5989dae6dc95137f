by: server
facts:
  - {Node: a}
  - {Node: b}
  - {DeviceClass: gpu}
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 1}
      devices:
        - {name: card, attributes: {model: {string: l4}, cores: {int: 58}, ecc: {bool: true}}, capacity: {memory: {value: 24Gi}}}
  - ResourceSlice: b
    spec:
      driver: gpu.io
      nodeName: b
      pool: {name: b, resourceSliceCount: 1}
      devices: [{name: card, attributes: {model: {string: t4}, cores: {int: 40}}, capacity: {memory: {value: 16Gi}}}]
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a selector that one device meets gets it:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression:
          "device.attributes['gpu.io'].model == 't4'"}}]}}]}}}
    findings: []
    notChecked: []
  a selector for more capacity than any device has is told the largest:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression:
          "device.capacity['gpu.io'].memory.isGreaterThan(quantity('40Gi'))"}}]}}]}}}
    findings: ['W_DEVICE_UNAVAILABLE | no device meets its selectors: the largest memory is 24Gi, so']
  a selector that no device meets is told the values that it reads, and no others:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression:
          "device.attributes['gpu.io'].model == 'h100' || device.attributes['gpu.io'].cores > 100"}}]}}]}}}
    findings: ['W_DEVICE_UNAVAILABLE | cores is 40, 58; model is l4, t4 | !memory']
  a selector with a misspelt attribute is told that no device has it:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression:
          "device.attributes['gpu.io'].modle == 't4'"}}]}}]}}}
    findings: [W_DEVICE_UNAVAILABLE | an attribute or a capacity that none has]
  a selector that tests for an attribute which no device has is told so:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression:
          "has(device.attributes['gpu.io'].link)"}}]}}]}}}
    findings: [W_DEVICE_UNAVAILABLE | none has what they read]
    notChecked: []
  a selector that fails on the device of one node is reported, though another node suits:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression:
          "device.attributes['gpu.io'].ecc"}}]}}]}}}
    findings: []
    notChecked: [reads an attribute which some device lacks]
  a selector that too few devices meet is not said to meet none:
    facts:
      - ResourceSlice: b
        spec:
          driver: gpu.io
          nodeName: b
          pool: {name: b, resourceSliceCount: 1}
          devices: [{times: 2, of: {name: "card-#", attributes: {model: {string: "t#"}}}}]
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, selectors: [{cel: {expression:
          "device.attributes['gpu.io'].model == 't1'"}}]}}]}}}
    findings: [W_DEVICE_UNAVAILABLE | no eligible node has more than 1 that meet its selectors]
---
by: server
facts:
  - {Node: a}
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 1}
      devices: [{name: card, attributes: {model: {string: l4}, firmware: {version: 1.2.3+build.7}}}]
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a loop sees the attributes that it does not name:
    facts:
      - DeviceClass: gpu
        spec: {selectors: [{cel: {expression: "device.attributes['gpu.io'].exists(name, name.startsWith('mod'))"}}]}
    findings: []
    notChecked: []
  a count sees the attributes that it does not name:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: "size(device.attributes['gpu.io']) == 2"}}]}}]
    findings: []
    notChecked: []
  a test for a domain sees the attributes in it:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: "'gpu.io' in device.attributes"}}]}}]
    findings: []
    notChecked: []
  the build metadata of a version counts in no comparison:
    facts:
      - DeviceClass: gpu
        spec: {selectors: [{cel: {expression: "device.attributes['gpu.io'].firmware == semver('1.2.3')"}}]}
    findings: []
    notChecked: []
  a loop inside a loop is not evaluated:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: "[1].all(x, [2].all(y, x == y))"}}]}}]
    findings: []
    notChecked: [a selector cannot be evaluated here]
  a function that is not modelled is not evaluated:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: "device.driver.split('.')[0] == 'nic'"}}]}}]
    findings: []
    notChecked: [a selector cannot be evaluated here]
---
by: server
facts:
  - {Node: a}
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 1}
      devices: [{times: 128, of: {name: "card-#", attributes: {serial: {string: "s#"}, model: {string: l4}}}}]
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a pattern is checked against a full slice of devices that all differ:
    facts: [{DeviceClass: gpu, spec: {selectors: [{cel: {expression: "device.attributes['gpu.io'].serial.matches('^x')"}}]}}]
    findings: [W_DEVICE_UNAVAILABLE | publishes more than 0]
    notChecked: []
  a loop would take too long for a full slice of devices that all differ:
    facts:
      - DeviceClass: gpu
        spec: {selectors: [{cel: {expression: "['x', 'y'].exists(x, device.attributes['gpu.io'].serial == x)"}}]}
    findings: []
    notChecked: [which devices the pods would get | would take too long]
  several comparisons are checked against devices that all differ:
    facts:
      - DeviceClass: gpu
        spec: {selectors: [{times: 4, of: {cel: {expression: "device.attributes['gpu.io'].serial != 'x#'"}}}]}
    findings: []
    notChecked: []
  several patterns would take too long for devices that all differ:
    facts:
      - DeviceClass: gpu
        spec: {selectors: [{times: 4, of: {cel: {expression: "!device.attributes['gpu.io'].serial.matches('^x#')"}}}]}
    findings: []
    notChecked: [which devices the pods would get | would take too long]
  several patterns are checked where they cannot tell the devices apart:
    facts:
      - DeviceClass: gpu
        spec: {selectors: [{times: 4, of: {cel: {expression: "!device.attributes['gpu.io'].model.matches('^x#')"}}}]}
    findings: []
    notChecked: []
---
by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu}
  - {ResourceSlice: a, spec: {driver: gpu.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: card, attributes: {model: {string: l4}}}]}}
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a selector finds a domain of which it names no attribute:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression:
          "'gpu.io' in(device.attributes) && !('gpu.io' in(device.capacity))"}}]}}]}}}
    findings: []
  of several alternatives, the one that comes nearest is described:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, firstAvailable: [
          {name: large, deviceClassName: gpu, selectors: [{cel: {expression: "device.attributes['gpu.io'].model == 'h100'"}}]},
          {name: small, deviceClassName: gpu, count: 2, selectors: [{cel: {expression: "device.attributes['gpu.io'].model == 'l4'"}}]}]}]}}}
      - {ResourceSlice: more, spec: {driver: gpu.io, nodeName: a, pool: {name: more, resourceSliceCount: 1}, devices: [{name: card, attributes: {model: {string: t4}}}]}}
    findings: [W_DEVICE_UNAVAILABLE | needs 2 devices | more than 1 that meet its selectors]
