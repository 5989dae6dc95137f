by: audit
facts:
  - {Node: a}
  - {StorageClass: disk, provisioner: disk.io, volumeBindingMode: WaitForFirstConsumer}
  - {PersistentVolumeClaim: data, spec: {storageClassName: disk, accessModes: [ReadWriteOncePod]}}
object: {Pod: web, pod: &data {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  a claim that waits for its pod is no cause:
    causes: []
  a claim that should have been bound at once points to its provisioner:
    facts: [{StorageClass: disk, provisioner: disk.io}]
    causes: [W_CLAIM_UNUSABLE | claim data is not bound | disk.io has made no volume]
  a claim that waits for the scheduler is a cause for a pod that names its node:
    object: {pod: {nodeName: a}}
    causes: [W_CLAIM_UNUSABLE | StorageClass disk waits for the scheduler]
  a missing claim is a cause:
    object: {pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: logs}}]}}
    causes: [W_CLAIM_UNUSABLE | logs does not exist]
  a ReadWriteOncePod claim is held by the pod that runs with it:
    facts: [{Pod: backup, node: a, pod: *data}]
    causes: [W_CLAIM_UNUSABLE | claim data is ReadWriteOncePod | pod backup uses it]
  a ReadWriteOncePod claim is not held by a pod that has no node, or that uses another claim:
    facts:
      - {Pod: backup, pod: *data}
      - {Pod: cache, node: a, pod: {volumes: [{name: logs, persistentVolumeClaim: {claimName: logs}}]}}
    causes: []
  a node that attaches no more volumes is a cause:
    facts:
      - {CSINode: a, spec: {drivers: [{name: disk.io, nodeID: a, allocatable: {count: 1}}]}}
      - {PersistentVolumeClaim: logs, spec: {storageClassName: disk, accessModes: [ReadWriteOnce]}}
      - {Pod: cache, node: a, pod: {volumes: [{name: logs, persistentVolumeClaim: {claimName: logs}}]}}
    causes: [W_CLAIM_UNUSABLE | a volume is lacking on the only eligible node | at most 1 volume | Move a pod with such volumes]
---
by: audit
facts:
  - {Node: a}
  - {Node: b}
  - {Pod: other/large, node: a, requests: {cpu: 4}}
  - {PersistentVolumeClaim: data, spec: {storageClassName: disk, accessModes: [ReadWriteOnce]}}
object: {Pod: web, requests: {cpu: 1}, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  a pod whose only free volume is on a full node is told of both nodes:
    facts:
      - {StorageClass: disk, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
      - PersistentVolume: disk
        spec:
          storageClassName: disk
          accessModes: [ReadWriteOnce]
          local: {path: /srv/data}
          nodeAffinity:
            required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}
    causes:
      - 1. W_NO_ROOM_NOW | a has 0 cpu free
      - 2. W_CLAIM_UNUSABLE | b has no free volume for claim data | Create a PersistentVolume
  a pod whose driver runs only on a full node is told of both nodes:
    facts:
      - {StorageClass: disk, provisioner: disk.io, volumeBindingMode: WaitForFirstConsumer}
      - {CSIDriver: disk.io, spec: {preventPodSchedulingIfMissing: true}}
      - {CSINode: a, spec: {drivers: [{name: disk.io, nodeID: a}]}}
    causes:
      - 1. W_NO_ROOM_NOW | a has 0 cpu free
      - 2. W_CLAIM_UNUSABLE | b does not run the CSI driver disk.io | Run the driver's node plugin
