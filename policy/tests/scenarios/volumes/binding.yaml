by: server
facts:
  - {Node: a, labels: {topology.kubernetes.io/zone: east}}
  - {Node: b, labels: {topology.kubernetes.io/zone: west}}
  - {PersistentVolumeClaim: data, spec: {storageClassName: disk, accessModes: [ReadWriteOnce]}}
object: {Pod: web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  a class that waits for the pod keeps it to the allowed topologies:
    facts:
      - StorageClass: disk
        provisioner: disk.io
        volumeBindingMode: WaitForFirstConsumer
        allowedTopologies: &east [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [east]}]}]
    explained: [{eligible: [a]}]
  the topologies of a class that binds at once do not bind the pod:
    facts: [{StorageClass: disk, provisioner: disk.io, allowedTopologies: *east}]
    explained: [{eligible: [a, b]}]
  the topologies of a class that makes no volumes do not bind the pod:
    facts:
      - StorageClass: disk
        provisioner: kubernetes.io/no-provisioner
        volumeBindingMode: WaitForFirstConsumer
        allowedTopologies: *east
    explained: [{eligible: [a, b]}]
---
by: server
facts:
  - {Node: a, labels: {topology.kubernetes.io/zone: east}}
  - {Node: b, labels: {topology.kubernetes.io/zone: west}}
  - {PersistentVolumeClaim: data, spec: {accessModes: [ReadWriteOnce], volumeName: disk}}
object: {Pod: web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  a bound volume keeps the pod to its zone:
    facts:
      - PersistentVolume: disk
        spec:
          csi: &csi {driver: disk.io, volumeHandle: disk}
          nodeAffinity: &east
            required:
              nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}]
    explained: [{eligible: [a]}]
  the zone of a built-in disk proves nothing, since the scheduler renames its key:
    facts: [{PersistentVolume: disk, spec: {awsElasticBlockStore: {volumeID: disk}, nodeAffinity: *east}}]
    explained: [{eligible: [a, b]}]
  a volume's term with only fields matches every node:
    facts:
      - PersistentVolume: disk
        spec:
          csi: *csi
          nodeAffinity: {required: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}}
    explained: [{eligible: [a, b]}]
  a volume's empty term matches no node:
    facts: [{PersistentVolume: disk, spec: {csi: *csi, nodeAffinity: {required: {nodeSelectorTerms: [{}]}}}}]
    explained: [{eligible: []}]
---
by: server
facts:
  - {Node: a}
  - {Node: b}
  - {StorageClass: local, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
  - {PersistentVolumeClaim: data, spec: {storageClassName: local, accessModes: [ReadWriteOnce]}}
  - {Pod: other/large, node: a, requests: {cpu: 3}}
  - PersistentVolume: "disk-#"
    times: 16
    spec:
      storageClassName: local
      accessModes: [ReadWriteOnce]
      local: {path: /srv/data}
      nodeAffinity:
        required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}
object: {Pod: web, requests: {cpu: 2}, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  a pod fits on the node of a free volume:
    object: {requests: {cpu: 1}}
    findings: []
  room on a node with no free volume does not help a pod:
    findings: [W_NO_ROOM_NOW | a has 1 cpu free | b has no free volume for claim data]
  one volume that every node reaches is enough, however many others there are:
    facts:
      - PersistentVolume: share
        spec: {storageClassName: local, accessModes: [ReadWriteOnce], nfs: {server: nas, path: /data}}
    findings: []
---
by: server
policy: {placement: {pins: [{match: {names: [db]}, node: b, reason: holds the uplink}]}}
facts:
  - {Node: a}
  - {Node: b}
  - {StorageClass: disk, provisioner: disk.io}
  - {PersistentVolumeClaim: data-db-1, spec: {storageClassName: disk, accessModes: [ReadWriteOnce], volumeName: disk}}
  - PersistentVolume: disk
    spec:
      storageClassName: disk
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.io, volumeHandle: disk}
      nodeAffinity:
        required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}
object:
  StatefulSet: db
  spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk, accessModes: [ReadWriteOnce]}}]}
cases:
  a pin does not take any pod of a StatefulSet from its volume:
    object: {replicas: 2}
    findings: [W_PIN_BLOCKED | the volume of claim data-db-1]
  the volume of a pod that the set does not have blocks no pin:
    object: {replicas: 1}
    findings: []
    explained: [{eligible: [b]}]
  the claims of a set are counted from its first ordinal:
    object: {replicas: 1, spec: {ordinals: {start: 1}}}
    findings: [W_PIN_BLOCKED | the volume of claim data-db-1]
---
facts:
  - {Node: a}
  - {Node: b}
  - {PersistentVolumeClaim: data, spec: {accessModes: [ReadWriteOnce], volumeName: disk}}
  - {PersistentVolume: disk, spec: {accessModes: [ReadWriteOnce], csi: {driver: disk.io, volumeHandle: disk}}}
object:
  Deployment: web
  replicas: 2
  pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
  spec: {strategy: {type: Recreate}}
cases:
  a driver that has no CSIDriver attaches its volumes to one node:
    complete: [CSIDriver]
    findings: &one-node [W_CLAIM_UNUSABLE | a second node cannot attach its volume]
  a driver that needs no attachment lets pods share the volume:
    facts: [{CSIDriver: disk.io, spec: {attachRequired: false}}]
    findings: []
  where the drivers are not known, an unfamiliar one is not taken to attach:
    findings: []
  where the drivers are not known, a well-known driver of disks is taken to attach:
    facts: [{PersistentVolume: disk, spec: {accessModes: [ReadWriteOnce], csi: {driver: ebs.csi.aws.com, volumeHandle: disk}}}]
    findings: *one-node
