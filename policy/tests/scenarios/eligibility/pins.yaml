policy: {placement: {pins: [{match: {names: [web]}, node: a, reason: holds the uplink}]}}
facts: [{Node: a}, {Node: b}]
object:
  StatefulSet: web
  container: {volumeMounts: [{name: data, mountPath: /data}]}
  pod: {volumes: [{name: data, hostPath: {path: /srv/data}}]}
cases:
  a pin that overrules a pod's node name warns that its host path stays behind:
    object: {pod: {nodeName: b}}
    findings: [W_HOST_PATH | the pin moves the pod to a | /srv/data stays behind]
  a pin to the node that the pod names leaves nothing behind:
    object: {pod: {nodeName: a}}
    findings: []
  nor does the pin of a pod that names no node:
    findings: []
  a pin is blocked by a volume on another node:
    facts:
      - {PersistentVolumeClaim: data, spec: {accessModes: [ReadWriteOnce], volumeName: disk}}
      - PersistentVolume: disk
        spec:
          accessModes: [ReadWriteOnce]
          nodeAffinity:
            required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [b]}]}]}
    object: {pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
    findings: [W_PIN_BLOCKED | the pin to a is blocked | the volume of claim data]
    explained: [{eligible: [b]}]
---
# The mark holds a digest of each requirement that the gate added: ce196c0ffb9d1fc0 is that of metadata.name=a.
facts: [{Node: a}, {Node: b}]
policy: {placement: {datasets: [{name: media, node: a, path: /srv/media}]}}
object:
  Pod: web
  container: {volumeMounts: [{name: media, mountPath: /media}]}
  pod: {volumes: [{name: media, hostPath: {path: /srv/media}}]}
cases:
  a pod is marked with what the gate adds to it:
    admitted:
      metadata: {annotations: &marked {placegate.io/steered: ce196c0ffb9d1fc0}}
      spec: &on-a
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
  a restored pod follows its dataset to another node:
    policy: &moved {placement: {datasets: [{name: media, node: b, path: /srv/media}]}}
    object: {annotations: *marked, pod: *on-a}
    findings: []
    explained: [{eligible: [b]}]
  the same requirement without the mark is the author's, and is refused:
    policy: *moved
    object: {pod: *on-a}
    findings: [E_PLACEMENT_UNSATISFIABLE | dataset media | contradict each other]
---
facts: [{Node: a}, {Node: b}]
policy:
  placement:
    datasets:
      - {name: media, node: a, path: /srv/media}
      - {name: photos, node: a, path: /srv/photos}
      - {name: backups, node: b, path: /srv/backups}
object: {Pod: web}
cases:
  two datasets on one node tie a pod down once:
    object:
      pod: {volumes: [&media {name: media, hostPath: {path: /srv/media}}, {name: photos, hostPath: {path: /srv/photos}}]}
    explained: [{constraints: [node a for dataset media, taints]}]
  datasets on two nodes leave it none:
    object: {pod: {volumes: [*media, {name: backups, hostPath: {path: /srv/backups}}]}}
    findings: [E_PLACEMENT_UNSATISFIABLE | dataset media | dataset backups]
---
by: server
policy: {placement: {addressPools: [{name: lan, nodeSelector: {site: home}}, {name: wan, nodeSelector: {uplink: fibre}}]}}
facts:
  - {Node: a, labels: {site: home, uplink: fibre}}
  - {Node: b, labels: {site: home}}
  - {Service: web, annotations: &lan {metallb.io/address-pool: lan}, spec: &balanced {type: LoadBalancer, selector: {app: web}}}
object: {Deployment: web}
cases:
  two Services of one address pool tie a pod down once:
    facts: [{Service: web-udp, annotations: *lan, spec: *balanced}]
    explained: [{constraints: [site=home for address pool lan of Service web, taints]}]
  a pod behind two pools runs where both are announced:
    facts: [{Service: web-public, annotations: {metallb.io/address-pool: wan}, spec: *balanced}]
    explained: [{eligible: [a]}]
  a workload's Services are read afresh, since one may come in the same apply:
    reads: [the services]
  a pod's are taken from the cache:
    object: {Pod: web}
    reads: []
---
by: server
as: system:serviceaccount:yunikorn:yunikorn-admin
facts: [{Node: a}, {Pod: web, annotations: {yunikorn.apache.org/task-group-name: main}}]
object:
  Pod: tg-web-main-abcde
  owner: Pod/web
  annotations: {internal.yunikorn.apache.org/placeholder: "true", yunikorn.apache.org/task-group-name: main}
cases:
  a gang's placeholder is pinned with the pod whose place it holds:
    policy: {placement: {pins: [{match: {names: [web]}, node: a, reason: holds the uplink}]}}
    admitted: {metadata: {annotations: {placegate.io/pin-reason: holds the uplink}}}
  it is kept off a cordoned node with that pod:
    facts: [{Node: b, annotations: {placegate.io/cordon: the disk is failing}}]
    changes: [NotIn | newcomer to a cordoned node, placegate.io/steered]
