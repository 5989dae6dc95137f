by: server
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a}
  - {Pod: other/busy, node: a, requests: {cpu: 3}}
object: {Deployment: web, requests: {cpu: 2}}
cases:
  one pod that finds no room is told so at its spec:
    findings: [W_NO_ROOM_NOW at spec.template.spec | 0 of its 1 pod | a has 1 cpu free of the 2 asked | until room is made]
  several are told so at their count:
    object: {replicas: 2}
    findings: [W_NO_ROOM_NOW at spec.replicas | 0 of its 2 pods]
  a DaemonSet has no count to lower:
    facts: [{Node: b}]
    object: {DaemonSet: agent, requests: {cpu: 2}}
    findings: [W_NO_ROOM_NOW at spec.template.spec | 1 of its 2 pods]
  a workload with no replicas needs no room now:
    object: {replicas: 0}
    findings: []
  a CronJob needs no room now:
    object: {CronJob: report, requests: {cpu: 2}, spec: {startingDeadlineSeconds: 60}}
    findings: []
  a Job needs room now:
    object: {Job: report, requests: {cpu: 2}}
    findings: [W_NO_ROOM_NOW]
  a Job under YuniKorn waits in its queue:
    object: {Job: report, requests: {cpu: 2}, pod: {schedulerName: yunikorn}}
    findings: []
  a workload under Kueue waits in its queue:
    object: {labels: {kueue.x-k8s.io/queue-name: main}}
    findings: []
  a lack of room is not reported for pods that could not start anyway:
    object: {pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
    old: {}
    findings: [W_CLAIM_UNUSABLE]
  a running head does not pass for a worker:
    facts: [{Pod: ray-head, node: a, owner: RayCluster/ray}]
    object:
      RayCluster: ray
      spec:
        headGroupSpec: {template: {spec: {containers: [{name: head, image: ray}]}}}
        workerGroupSpecs:
          - groupName: small
            replicas: 1
            template: {spec: {containers: [{name: worker, image: ray, resources: {requests: {cpu: 2}}}]}}
    old: {}
    findings: ["W_NO_ROOM_NOW at spec.workerGroupSpecs[0].template.spec | 0 of its 1 pod"]
---
# The gate scopes the term to a revision, which is how both pods came to share the node.
by: server
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a}
  - {ReplicaSet: "web-#", times: 2, owner: Deployment/web, labels: {app: web, pod-template-hash: "#"}}
  - {Pod: "web-#-x", times: 2, node: a, owner: "ReplicaSet/web-#", labels: {app: web, pod-template-hash: "#"}}
object:
  Deployment: web
  replicas: 2
  pod:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
cases:
  pods of two revisions on the only node prove no room for two pods of a new image:
    old: {container: {image: earlier}}
    findings: [W_NO_ROOM_NOW at spec.replicas | room now for 1 of its 2 pods]
  an update that leaves the template alone keeps both pods:
    old: {metadata: {labels: {team: shop}}}
    findings: []
---
by: server
policy: {rules: {rollout: "off"}}
facts: [{Node: a}]
object: {Deployment: web}
cases:
  a running pod of any namespace holds its host port:
    facts: [{Pod: other/proxy, node: a, container: &port {ports: [{containerPort: 80, hostPort: 80}]}}]
    object: {container: *port}
    findings: [W_NO_ROOM_NOW | port 80]
  anti-affinity over all namespaces minds the running pods of each:
    facts: [{Pod: other/cache, node: a}]
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, namespaceSelector: {}, labelSelector: {matchLabels: {app: cache}}}
    findings: [W_NO_ROOM_NOW | 0 of its 1 pod]
---
by: server
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a}
  - {Pod: other/train, node: a}
  - {DeviceClass: gpu}
  - {ResourceClaimTemplate: gpu, spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}}
  - ResourceSlice: a
    spec: {driver: gpu.example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: one}]}
object: {Deployment: web, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
cases:
  a free device is room:
    findings: []
  a device that a running pod's claim holds is not:
    facts:
      - ResourceClaim: other/train
        spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
        status:
          allocation: {devices: {results: [{request: gpu, driver: gpu.example.com, pool: a, device: one}]}}
          reservedFor: [{resource: pods, name: train, uid: train}]
    findings: [W_NO_ROOM_NOW | 0 of its 1 pod]
---
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a}
  - {Deployment: other/db, requests: {cpu: 3}}
cases:
  workloads that fit one by one but not together are warned of:
    object: {Deployment: web, requests: {cpu: 2}}
    findings: [W_NO_ROOM_PLANNED | 0 of its 1 pod | Whichever pods come last]
  a DaemonSet takes its share first, and is not warned:
    object: {DaemonSet: agent, requests: {cpu: 2}}
    findings: []
  nor is its share counted against itself:
    object: {DaemonSet: agent, requests: {cpu: 3}}
    findings: []
---
by: server
facts:
  - {Node: a}
  - {ReplicaSet: web-1, owner: Deployment/web}
  - {Pod: web-1-a, owner: ReplicaSet/web-1, node: a, labels: {app: web}, requests: {cpu: 3}}
object: {Deployment: web, requests: {cpu: 3}, spec: {strategy: {type: Recreate}}}
old: {container: {image: "app:old"}}
cases:
  a pod that waits may take the room that a rollout frees:
    facts: [&waiting {Pod: other/batch, requests: {cpu: 2}, metadata: {creationTimestamp: "2026-12-31T00:00:00Z"}}]
    findings: []
    notChecked: [pods that wait for a node will take the room]
  that is no matter if the new pod has room beside the old one:
    facts: [*waiting]
    object: {requests: {cpu: 1}}
    notChecked: []
  or if nothing is rolled out:
    facts: [*waiting]
    old: {container: null}
    notChecked: []
  the workload's own waiting pods do not compete:
    facts: [{<<: *waiting, Pod: web-1-b, owner: ReplicaSet/web-1}]
    notChecked: []
  nor does a pod behind a scheduling gate:
    facts: [{<<: *waiting, pod: {schedulingGates: [{name: example.com/wait}]}}]
    notChecked: []
