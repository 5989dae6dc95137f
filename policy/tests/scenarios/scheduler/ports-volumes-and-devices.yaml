by: server
facts:
  - {Node: a}
  - {Pod: other/db, node: a}
  - {Pod: other/proxy, node: a, container: {ports: [{containerPort: 80, hostPort: 80}]}}
object: {StatefulSet: shop/web}
cases:
  a host port in use leaves no room, and its holder in another namespace is not named:
    object: {container: {ports: [{containerPort: 8080, hostPort: 80}]}}
    findings: ["W_NO_ROOM_NOW | a has host port 80 in use by a pod of another namespace | !proxy"]
  the same port is free for another protocol:
    object: {container: {ports: [{containerPort: 8080, hostPort: 80, protocol: UDP}]}}
    findings: []
---
by: server
facts:
  - {Node: a}
  - {StorageClass: disk, provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}
  - {CSINode: a, spec: {drivers: [{name: disk.example.com, nodeID: a, allocatable: {count: 2}}]}}
object:
  StatefulSet: shop/web
  replicas: 2
  spec:
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: &claim {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  a node attaches as many volumes as its driver allows:
    findings: []
  and no more:
    object: {replicas: 3}
    findings: [W_CLAIM_UNUSABLE | the volumes of only 2 of its 3 pods]
  a running pod's volume leaves less room now:
    facts:
      - {PersistentVolumeClaim: other/data, spec: *claim}
      - {Pod: other/db, node: a, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
    findings: [W_NO_ROOM_NOW | for 1 of its 2 pods]
---
by: server
facts:
  - {Node: a}
  - {Node: b}
  - {DeviceClass: gpu}
  - {ResourceClaimTemplate: shop/gpu, spec: {spec: &one {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}}
  - {ResourceClaim: shop/shared, spec: *one}
  - ResourceSlice: "a"
    spec: &slice
      driver: gpu.example.com
      nodeName: a
      pool: {name: a, generation: 1, resourceSliceCount: 1}
      devices: [{name: one, capacity: {memory: {value: 24Gi}}}]
object: {StatefulSet: shop/web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  pods with claims of their own use the devices of every node:
    facts: [&on-b {ResourceSlice: b, spec: {<<: *slice, nodeName: b, pool: {name: b, generation: 1, resourceSliceCount: 1}}}]
    object: {replicas: 3}
    findings: [W_DEVICE_UNAVAILABLE | enough for only 2 pods]
  a device that another pod holds is a lack of room now, and no lack of devices:
    facts:
      - {Pod: other/train, node: a}
      - ResourceClaim: other/train
        spec: *one
        status:
          allocation: {devices: {results: [{request: gpu, driver: gpu.example.com, pool: a, device: one}]}}
          reservedFor: [{resource: pods, name: train, uid: train}]
    findings: [W_NO_ROOM_NOW | a has 0 free of the 1 device of DeviceClass gpu]
  a selector that no device meets is told what the devices have:
    facts:
      - ResourceClaimTemplate: shop/large
        spec:
          spec:
            devices:
              requests:
                - name: gpu
                  exactly:
                    deviceClassName: gpu
                    selectors: [{cel: {expression: 'device.capacity["gpu.example.com"].memory.isGreaterThan(quantity("40Gi"))'}}]
    object: {pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: large}]}}
    findings: [W_DEVICE_UNAVAILABLE | no device meets its selectors | the largest memory is 24Gi]
  once one node has devices for all the pods, those of the others raise no doubt:
    facts:
      - {Node: c}
      - ResourceSlice: b
        spec:
          {<<: *slice, nodeName: b, pool: {name: b, generation: 1, resourceSliceCount: 1}, devices: [{name: one}, {name: two}]}
      - ResourceSlice: c
        spec:
          <<: *slice
          nodeName: c
          pool: {name: c, generation: 1, resourceSliceCount: 1}
          devices: [{name: one, allowMultipleAllocations: true}]
    object: {replicas: 3}
    findings: []
    notChecked: []
  pods that share a claim all go to the node that has its device:
    facts: [*on-b]
    object: {replicas: 3, requests: {cpu: 2}, pod: &shared {resourceClaims: [{name: gpu, resourceClaimName: shared}]}}
    findings: [W_DEVICE_UNAVAILABLE | enough for only 2 pods]
    notChecked: []
  it does not matter which node a shared claim gets if each holds all the pods:
    facts: [*on-b]
    object: {replicas: 2, requests: {cpu: 2}, pod: *shared}
    findings: []
    notChecked: []
  if only some do, the outcome is not checked:
    facts:
      - {Node: small, allocatable: {cpu: 2}}
      - {ResourceSlice: small, spec: {<<: *slice, nodeName: small, pool: {name: small, generation: 1, resourceSliceCount: 1}}}
    object: {replicas: 2, requests: {cpu: 2}, pod: *shared}
    findings: []
    notChecked: [which node the shared claim gets]
