facts: [{Node: "n#", times: 3}]
object:
  Deployment: web
  labels: {role: front}
  pod:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {role: front}}}
cases:
  a term that selects other workloads too gets the key and a copy from Kubernetes 1.37:
    facts: [{Node: a, status: {nodeInfo: {kubeletVersion: v1.37.0}}}]
    changes: &split ["[0].matchLabelKeys | pod-template-hash", "other workloads | NotIn | web"]
  it gets them on later releases too:
    facts: [{Node: a, status: {nodeInfo: {kubeletVersion: v1.38.0}}}]
    changes: *split
  before 1.37 it stays as written:
    facts: [&old-node {Node: a, status: {nodeInfo: {kubeletVersion: v1.36.4}}}]
    changes: []
  a term that needs no copy gets the key before 1.37 too:
    facts: [*old-node]
    object: &apart-from-its-own
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    changes: ["[0].matchLabelKeys | pod-template-hash"]
  a term about a label that the pods lack needs no key:
    object: {labels: {role: null}}
    changes: []
  before 1.37 a term that also selects a workload with the same labels stays as written:
    facts: [*old-node, {Deployment: worker, labels: {app: web, part: worker}}]
    object: *apart-from-its-own
    changes: []
---
facts:
  - {Node: "n#", times: 3}
  - PersistentVolumeClaim: data
    spec: {accessModes: [ReadWriteMany], volumeName: data, resources: {requests: {storage: 1Gi}}}
object:
  Deployment: web
  container: {volumeMounts: [{name: data, mountPath: /data}]}
  pod:
    volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
cases:
  a workload that writes to shared storage gets the key:
    facts: [{PersistentVolume: data, spec: {accessModes: [ReadWriteMany], nfs: {server: nas, path: /data}}}]
    changes: [matchLabelKeys | pod-template-hash]
  one that writes to a folder of a node gets none, though the claim is ReadWriteMany:
    facts: [{PersistentVolume: data, spec: {accessModes: [ReadWriteMany], hostPath: {path: /srv/data}}}]
    changes: []
---
facts: [{Node: "n#", times: 3}]
object:
  Deployment: web
  pod:
    topologySpreadConstraints:
      - &hard {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule,
               labelSelector: &web {matchLabels: {app: web}}}
cases:
  a hard spread gets the key, and a soft one beside it does not:
    object:
      pod:
        topologySpreadConstraints:
          - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: *web}
          - *hard
    changes: ["topologySpreadConstraints[1].matchLabelKeys | pod-template-hash"]
  a spread that has the key does not get it twice:
    object:
      pod:
        topologySpreadConstraints:
          - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: *web,
             matchLabelKeys: [pod-template-hash]}
    changes: []
    findings: []
  a spread that also counts another workload cannot be scoped:
    facts: [{Deployment: worker, labels: {app: web, part: worker}}]
    changes: []
    findings: [W_TERM_NOT_SCOPED | also counts Deployment | worker]
  a workload with those labels and no replicas is not in the way:
    facts: [{Deployment: worker, replicas: 0, labels: {app: web, part: worker}}]
    changes: &first [matchLabelKeys | pod-template-hash]
    findings: []
  the workload's own stored form and its ReplicaSets are no other workload:
    facts: [{Deployment: web}, {ReplicaSet: web-v1, labels: {app: web, pod-template-hash: v1}}]
    changes: *first
    findings: []
  a new pod gets the key in its spread:
    object: {Pod: web-v1-abcde, labels: {app: web, pod-template-hash: v1}, pod: {topologySpreadConstraints: [*hard]}}
    changes: *first
  a stored pod whose spread lacks the key has missed nothing:
    by: audit
    object: {Pod: web-v1-abcde, node: n0, labels: {app: web, pod-template-hash: v1}, pod: {topologySpreadConstraints: [*hard]}}
    findings: []
---
# Each term counts once for itself, and once for each of the three labels in the workload's selector.
facts: [{Node: "n#", times: 3}]
object: {Deployment: web, labels: &labels {app: web, team: shop, tier: front}, spec: {selector: {matchLabels: *labels}}}
cases:
  terms that could take 128 copies are scoped:
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {times: 32, of: &term {topologyKey: "rack-#", labelSelector: {matchLabels: *labels}}}
    findings: []
  terms that could take more stay as written:
    object:
      pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{times: 33, of: *term}]}}}
    changes: []
    findings: [W_TERM_NOT_SCOPED | over 128 copies]
  terms that have the key, or that select only other pods, do not count towards that:
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - times: 33
                of: {topologyKey: "rack-#", labelSelector: {matchLabels: *labels}, matchLabelKeys: [pod-template-hash]}
              - {times: 33, of: {topologyKey: "rack-#", labelSelector: {matchLabels: {app: db}}}}
    findings: []
---
facts: [{Node: a}]
object: {Pod: web, annotations: {placegate.io/across: node}}
cases:
  a pod that asks to be alone on its node is kept from those with its labels:
    changes: [kubernetes.io/hostname | web | asks for one pod on each node]
    findings: []
---
facts: [{Node: a}]
object: {Pod: web, metadata: {labels: {app: null}}}
cases:
  a pod without labels has no others to be kept from:
    object: {annotations: {placegate.io/across: node}}
    changes: []
    findings: &no-effect [W_TERM_NOT_SCOPED | has no effect on a pod without labels]
  nor has one whose only label is the one that asks for it:
    object: {labels: {placegate.io/across: node}}
    changes: []
    findings: *no-effect
