facts: [{Node: a}, {Node: b}]
object:
  Deployment: web
  pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
  spec: {strategy: {type: Recreate}}
cases:
  a claim is not checked if no StorageClass is known:
    facts:
      - PersistentVolumeClaim: data
        spec: &classless {accessModes: [ReadWriteOnce], resources: &size {requests: {storage: 1Gi}}}
    findings: []
  a claim that asks for no class needs a volume, whatever classes there are:
    facts: [{PersistentVolumeClaim: data, spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: *size}}]
    findings: [W_CLAIM_UNUSABLE | it asks for no StorageClass | no known volume is free]
  a claim that states no class needs a default:
    facts: [{PersistentVolumeClaim: data, spec: *classless}, {StorageClass: fast, provisioner: disk.example.com}]
    findings: [W_CLAIM_UNUSABLE | no default StorageClass is known]
  one of several defaults serves it:
    facts:
      - {PersistentVolumeClaim: data, spec: *classless}
      - StorageClass: "fast-#"
        times: 2
        provisioner: disk.example.com
        annotations: {storageclass.kubernetes.io/is-default-class: "true"}
    findings: []
  a Released volume is not bound to a new claim of the same name:
    facts:
      - &named {PersistentVolumeClaim: data, spec: {volumeName: disk, accessModes: [ReadWriteOnce], resources: *size}}
      - PersistentVolume: disk
        spec: &kept {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, claimRef: {namespace: default, name: data}}
        status: {phase: Released}
    findings: [W_CLAIM_UNUSABLE | its volume disk is Released]
  a volume that is bound to the claim serves it:
    facts: [*named, {PersistentVolume: disk, spec: *kept, status: {phase: Bound}}]
    findings: []
  a claim template is judged by the claim of the last pod:
    facts: [{StorageClass: fast, provisioner: disk.example.com}]
    object:
      StatefulSet: db
      replicas: 3
      spec:
        volumeClaimTemplates:
          - {metadata: {name: data}, spec: {storageClassName: fsat, accessModes: [ReadWriteOnce], resources: *size}}
    findings: ["W_CLAIM_UNUSABLE at spec.volumeClaimTemplates[0] | claim data-db-2 | StorageClass fsat"]
---
by: live
facts:
  - {Node: a}
  - {StorageClass: local, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}
  - PersistentVolumeClaim: data
    spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
object: {Pod: web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  a pod that names its node never gets a free volume of a class that waits for the scheduler:
    facts:
      - PersistentVolume: disk
        spec: {storageClassName: local, accessModes: &once [ReadWriteOnce], capacity: &size {storage: 1Gi}}
    object: {pod: {nodeName: a}}
    findings: [W_CLAIM_UNUSABLE | waits for the scheduler]
  nor one that is kept for another claim:
    facts:
      - PersistentVolume: disk
        spec: {storageClassName: local, accessModes: *once, capacity: *size, claimRef: {namespace: default, name: logs}}
    object: {pod: {nodeName: a}}
    findings: [W_CLAIM_UNUSABLE | waits for the scheduler]
  a volume that is kept for its claim is bound without the scheduler:
    facts:
      - PersistentVolume: disk
        spec: {storageClassName: local, accessModes: *once, capacity: *size, claimRef: {namespace: default, name: data}}
    object: {pod: {nodeName: a}}
    findings: []
  a free volume in a zone without nodes is out of reach:
    facts:
      - &far
        PersistentVolume: disk
        spec:
          storageClassName: local
          accessModes: *once
          capacity: *size
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [west]}]}]}}
    findings: [W_CLAIM_UNUSABLE | such as disk | on no eligible node]
  an autoscaler may add a node in that zone:
    policy: {placement: {inventory: open}}
    facts: [*far]
    findings: []
---
by: live
facts:
  - {Node: a}
  - {StorageClass: fast, provisioner: disk.example.com}
  - {CSINode: a, spec: {drivers: [{name: disk.example.com, nodeID: a, allocatable: {count: 2}}]}}
object:
  StatefulSet: db
  replicas: 3
  spec:
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: &claim {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  pods with more volumes than the nodes may attach are warned of:
    findings: [W_CLAIM_UNUSABLE at spec.template.spec.volumes | the volumes of only 2 of its 3 pods]
  as many as the nodes may attach are fine:
    object: {replicas: 2}
    findings: []
  an autoscaler may add a node for the others:
    policy: {placement: {inventory: open}}
    findings: []
---
by: live
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a}
  - {Node: b}
  - {StorageClass: fast, provisioner: disk.example.com}
  - {CSIDriver: disk.example.com, spec: {attachRequired: true}}
  - PersistentVolumeClaim: data
    spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: &size {requests: {storage: 1Gi}}}
  - {PersistentVolumeClaim: solo, spec: {storageClassName: fast, accessModes: [ReadWriteOncePod], resources: *size}}
object: {Deployment: web, pod: {volumes: &data [{name: data, persistentVolumeClaim: {claimName: data}}]}}
cases:
  two workloads that share a ReadWriteOnce claim may part if one is free to:
    facts: [{Deployment: db, pod: &on-a {volumes: *data, nodeSelector: {kubernetes.io/hostname: a}}}]
    findings: [W_CLAIM_UNUSABLE | with Deployment db | nothing keeps the two on one node]
  two that select the same node cannot part:
    facts: [{Deployment: db, pod: *on-a}]
    object: {pod: *on-a}
    findings: []
  a workload with no replicas shares its claim with no one:
    facts: [{Deployment: db, pod: *on-a}]
    object: {replicas: 0}
    findings: []
  two services cannot share a ReadWriteOncePod claim:
    facts: [{Deployment: db, pod: &solo {volumes: [{name: data, persistentVolumeClaim: {claimName: solo}}]}}]
    object: {pod: *solo}
    findings: [W_CLAIM_UNUSABLE | ReadWriteOncePod claim solo with Deployment db]
  a service can wait for a Job to let go of it:
    facts: [{Job: restore, pod: *solo}]
    object: {pod: *solo}
    findings: []
  a workload with no replicas does not hold it:
    facts: [{Deployment: db, replicas: 0, pod: *solo}]
    object: {pod: *solo}
    findings: []
  nor does a parked one:
    facts: [{Deployment: db, pod: *solo, metadata: {annotations: {placegate.io/parked: closed}}}]
    object: {pod: *solo}
    findings: []
---
by: server
facts:
  - {Node: a, labels: {site: home}}
  - {Node: b, labels: {site: away}}
  - {StorageClass: local, provisioner: disk.example.com}
  - PersistentVolumeClaim: data-db-1
    spec: &claim {storageClassName: local, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - PersistentVolume: disk
    spec:
      claimRef: {namespace: default, name: data-db-1}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: site, operator: In, values: [away]}]}]}}
    status: {phase: Bound}
object:
  StatefulSet: db
  replicas: 2
  pod: {nodeSelector: {site: home}}
  spec:
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  an update that moves a running pod away from its volume is refused:
    old: {pod: {nodeSelector: null}}
    findings: [E_PLACEMENT_UNSATISFIABLE | no node can take db-1]
  it is only warned if that pod is yet to be made:
    old: {replicas: 1, pod: {nodeSelector: null}}
    findings: [W_PLACEMENT_UNAVAILABLE | no node can take db-1]
