by: server
facts:
  - {Node: a}
  - {CSINode: a, spec: {drivers: [{name: disk.io, nodeID: a, allocatable: {count: 2}}]}}
  - {StorageClass: disk, provisioner: disk.io, volumeBindingMode: WaitForFirstConsumer}
  - {StorageClass: share, provisioner: share.io}
  - PersistentVolumeClaim: "data-#"
    times: 3
    spec: &disk {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
object: {Pod: web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data-0}}]}}
cases:
  a pod may have as many volumes as the node attaches:
    object: {pod: &two {volumes: [{times: 2, of: &data {name: "data-#", persistentVolumeClaim: {claimName: "data-#"}}}]}}
    findings: []
  a pod with more volumes than the node attaches is warned:
    object: {pod: &three {volumes: [{times: 3, of: *data}]}}
    findings: [W_CLAIM_UNUSABLE at spec.volumes | only 0 of its 1 pod | a attaches at most 2 volumes of disk.io]
  a driver that states no limit attaches any number:
    facts: [{CSINode: a, spec: {drivers: [{name: disk.io, nodeID: a}]}}]
    object: {pod: *three}
    findings: []
  a bound claim counts for the driver of its volume, whatever its class:
    facts:
      - {PersistentVolumeClaim: data-2, spec: {storageClassName: disk, accessModes: [ReadWriteOnce], volumeName: old}}
      - PersistentVolume: old
        spec: {storageClassName: disk, accessModes: [ReadWriteOnce], csi: {driver: share.io, volumeHandle: old}}
    object: {pod: *three}
    findings: []
  each pod of a StatefulSet attaches a volume of its own:
    object: {StatefulSet: db, replicas: 2, spec: &own {volumeClaimTemplates: [{metadata: {name: data}, spec: *disk}]}}
    findings: []
  a StatefulSet with more pods than the node attaches volumes is warned:
    object: {StatefulSet: db, replicas: 3, spec: *own}
    findings: [W_CLAIM_UNUSABLE | only 2 of its 3 pods]
  an ephemeral volume counts too:
    object: {pod: {volumes: [{times: 2, of: *data}, {name: scratch, ephemeral: {volumeClaimTemplate: {spec: *disk}}}]}}
    findings: [W_CLAIM_UNUSABLE | at most 2 volumes]
  the volumes of running pods count:
    facts: [{Pod: cache, node: a, pod: *two}]
    object: {pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data-2}}]}}
    findings: [W_NO_ROOM_NOW | a attaches at most 2 volumes of disk.io]
  the volumes of another driver do not count:
    facts:
      - {Pod: cache, node: a, pod: *two}
      - {PersistentVolumeClaim: data-1, spec: {storageClassName: share, accessModes: [ReadWriteMany]}}
    object: {pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data-2}}]}}
    findings: []
  a volume that is attached already needs no slot, even on a node beyond its limit:
    facts: [{Pod: cache, node: a, pod: *three}]
    findings: []
  a pod that names its node is not held to the scheduler's limit:
    facts: [{StorageClass: disk, provisioner: disk.io}]
    object: {pod: {nodeName: a, volumes: [{times: 3, of: *data}]}}
    findings: []
---
by: server
facts:
  - {Node: a}
  - {Node: b}
  - {CSINode: a, spec: {drivers: []}}
  - {CSINode: b, spec: {drivers: [{name: disk.io, nodeID: b}]}}
  - {CSIDriver: disk.io, spec: {preventPodSchedulingIfMissing: true}}
  - {StorageClass: disk, provisioner: disk.io, volumeBindingMode: WaitForFirstConsumer}
  - {PersistentVolumeClaim: data, spec: {storageClassName: disk, accessModes: [ReadWriteOnce]}}
object:
  Pod: web
  pod: {nodeSelector: {kubernetes.io/hostname: a}, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
cases:
  a driver can bar the nodes that do not run it:
    findings: &barred [W_CLAIM_UNUSABLE | a does not run the CSI driver disk.io]
  a driver does not bar a node that runs it:
    object: {pod: {nodeSelector: {kubernetes.io/hostname: b}}}
    findings: []
  a driver that does not ask to bar nodes bars no node:
    facts: [{CSIDriver: disk.io, spec: {attachRequired: true}}]
    findings: []
  the scheduler of 1.37 honours the bar:
    facts: [{ClusterInfo: cluster, version: v1.37.0}]
    findings: *barred
  the scheduler of 1.36 ignores the bar:
    facts: [{ClusterInfo: cluster, version: v1.36.4}]
    findings: []
---
by: server
facts:
  - {Node: a}
  - {CSINode: a, spec: {drivers: [{name: disk.io, nodeID: a, allocatable: {count: 1}}]}}
  - {StorageClass: disk, provisioner: disk.io, volumeBindingMode: WaitForFirstConsumer}
  - {PersistentVolumeClaim: data, spec: {storageClassName: disk}}
  - {PersistentVolumeClaim: cache-scratch, spec: {storageClassName: disk}}
object: {Pod: web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  a running pod's ephemeral volume takes an attachment:
    facts: [{Pod: cache, node: a, pod: {volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: disk}}}}]}}]
    findings: [W_NO_ROOM_NOW | attaches at most 1 volume]
  a claim that no pod uses takes none:
    facts: [{Pod: cache, node: a}]
    findings: []
