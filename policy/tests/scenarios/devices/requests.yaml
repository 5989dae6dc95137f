by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu, spec: {selectors: [{cel: {expression: device.driver == 'gpu.io'}}]}}
  - ResourceSlice: a
    spec:
      driver: gpu.io
      nodeName: a
      pool: {name: a, resourceSliceCount: 1}
      devices: [{name: small, capacity: {memory: {value: 24Gi}}}, {name: large, capacity: {memory: {value: 80Gi}}}]
  - ResourceSlice: nics
    spec: {driver: nic.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: eth0}]}
  - ResourceClaimTemplate: gpu
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object:
  Deployment: web
  pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}
  spec: {strategy: {type: Recreate}}
cases:
  each pod gets a device of its own:
    object: {replicas: 2}
    findings: []
    notChecked: []
  a device of another class serves no further pod:
    object: {replicas: 3}
    findings:
      - W_DEVICE_UNAVAILABLE at spec.template.spec.resourceClaims[0] | needs 1 device of DeviceClass gpu | only 2 pods
  a request for more devices than a node has is told how many it has:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 3}}]}}}
    findings: [W_DEVICE_UNAVAILABLE | needs 3 devices of DeviceClass gpu | publishes more than 2]
  two requests cannot have the same device:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [{name: one, exactly: {deviceClassName: gpu}}, {name: two, exactly: {deviceClassName: gpu, count: 2}}]
    findings: [W_DEVICE_UNAVAILABLE | meets all its requests and their constraints at once]
  a request gives up the device that a later one needs:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests:
                - {name: any, exactly: {deviceClassName: gpu}}
                - name: small
                  exactly:
                    deviceClassName: gpu
                    selectors: [{cel: {expression: "device.capacity['gpu.io'].memory == quantity('24Gi')"}}]
    findings: []
    notChecked: []
  a request for all devices leaves none for a second pod:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: All}}]}}}
    object: {replicas: 2}
    findings: [W_DEVICE_UNAVAILABLE | needs 1 or more devices of DeviceClass gpu | only 1 pod]
    notChecked: []
  a later alternative serves where the first cannot:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests:
                - {name: gpu, firstAvailable: [{name: many, deviceClassName: gpu, count: 4}, {name: one, deviceClassName: gpu}]}
    object: {replicas: 2}
    findings: []
  a request for capacity takes only a device that has as much:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, capacity: {requests: {memory: 80Gi}}}}]}}}
    object: {replicas: 2}
    findings: [W_DEVICE_UNAVAILABLE | only 1 pod]
  a node that has enough devices of the class is told how many of them suit:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, capacity: {requests: {memory: 25Gi}}}}]
    findings: [W_DEVICE_UNAVAILABLE | no eligible node has more than 1 that meet its selectors]
  admin access takes no device from another pod:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2, adminAccess: true}}]}}}
    object: {replicas: 3}
    findings: []
  admin access does not give one claim the same device twice:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests:
                - {name: one, exactly: &watch {deviceClassName: gpu, count: 2, adminAccess: true}}
                - {name: two, exactly: *watch}
    findings: [W_DEVICE_UNAVAILABLE | meets all its requests]
  admin access reaches the devices of the pod's other claim:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 2}}]}}}
      - {ResourceClaimTemplate: watch, spec: {spec: {devices: {requests: [{name: gpu, exactly: *watch}]}}}}
    object:
      pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}, {name: watch, resourceClaimTemplateName: watch}]}
    findings: []
  a pod that watches all devices and uses one leaves the other to the next pod:
    facts: [{ResourceClaimTemplate: watch, spec: {spec: {devices: {requests: [{name: gpu, exactly: *watch}]}}}}]
    object:
      replicas: 2
      pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}, {name: watch, resourceClaimTemplateName: watch}]}
    findings: []
  a device that allows several allocations serves two claims of one pod:
    facts:
      - ResourceSlice: a
        spec:
          driver: gpu.io
          nodeName: a
          pool: {name: a, resourceSliceCount: 1}
          devices: [{name: card, allowMultipleAllocations: true}]
    object: {pod: {resourceClaims: [{times: 2, of: {name: "gpu-#", resourceClaimTemplateName: gpu}}]}}
    findings: []
  how many pods share a device that allows several allocations is not checked:
    facts:
      - ResourceSlice: a
        spec:
          driver: gpu.io
          nodeName: a
          pool: {name: a, resourceSliceCount: 1}
          devices: [{name: card, allowMultipleAllocations: true}]
    object: {replicas: 3}
    findings: []
    notChecked: [how many claims share one device]
  devices are not checked while the slices are not known:
    unknown: [ResourceSlice]
    object: {replicas: 3}
    findings: []
---
by: server
facts:
  - {Node: a}
  - {DeviceClass: gpu}
  - ResourceSlice: a
    spec: {driver: gpu.io, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{times: 33, of: {name: "card-#"}}]}
  - ResourceClaimTemplate: one
    spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
object: {Pod: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  one claim can have 32 devices:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests:
                - {name: one, exactly: {deviceClassName: gpu, count: 16}}
                - {name: two, exactly: {deviceClassName: gpu, count: 16}}
    findings: []
    notChecked: []
  one claim cannot have 33 devices:
    facts:
      - ResourceClaimTemplate: gpu
        spec:
          spec:
            devices:
              requests:
                - {name: one, exactly: {deviceClassName: gpu, count: 32}}
                - {name: two, exactly: {deviceClassName: gpu, count: 1}}
    findings: [W_DEVICE_UNAVAILABLE | meets all its requests]
  two claims together can have more than 32 devices:
    facts:
      - ResourceClaimTemplate: gpu
        spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, count: 32}}]}}}
    object: {pod: {resourceClaims: [{name: one, resourceClaimTemplateName: one}, {name: gpu, resourceClaimTemplateName: gpu}]}}
    findings: []
  a pod with 16 claims is checked:
    object: {pod: {resourceClaims: [{times: 16, of: {name: "gpu-#", resourceClaimTemplateName: one}}]}}
    findings: []
    notChecked: []
  a pod with 17 claims is not checked:
    object: {pod: {resourceClaims: [{times: 17, of: {name: "gpu-#", resourceClaimTemplateName: one}}]}}
    findings: []
    notChecked: [too many claims]
