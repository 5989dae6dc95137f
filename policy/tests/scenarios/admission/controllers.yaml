by: server
policy:
  trustedControllers: [system:serviceaccount:ops:maker]
  priority: [{className: critical, reserved: true, match: {namespaces: [other]}}]
facts: [{Node: a}, {PriorityClass: critical, value: 1000}, {StatefulSet: shop/db}]
as: system:serviceaccount:ops:maker
object: {Pod: shop/db-0, owner: StatefulSet/db}
cases:
  a trusted controller's pod is admitted though no node can take it:
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Warning, Controller]"]
  it is refused a reserved class that its workload lacks:
    object: {pod: {priorityClassName: critical}}
    findings: ["E_PRIORITY_RESERVED | [Error]"]
  it is admitted with one that its workload has:
    facts: [{StatefulSet: shop/cache, pod: {priorityClassName: critical}}]
    object: {Pod: shop/cache-0, owner: StatefulSet/cache, pod: {priorityClassName: critical}}
    findings: ["E_PRIORITY_RESERVED | [Warning, Controller]"]
  Kubernetes' own controller is admitted even where the workload lacks the class:
    as: system:serviceaccount:kube-system:statefulset-controller
    object: {pod: {priorityClassName: critical}}
    findings: ["E_PRIORITY_RESERVED | [Warning, Controller]"]
  an admitted pod costs no read of what only its workload names:
    facts: [{StatefulSet: shop/cache, pod: {priorityClassName: gone}}]
    object: {Pod: shop/cache-0, owner: StatefulSet/cache}
    reads: []
---
by: server
policy: {trustedControllers: [system:serviceaccount:ops:maker]}
facts:
  - {Node: a}
  - LeaderWorkerSet: shop/llm
    spec: {leaderWorkerTemplate: {workerTemplate: {spec: {containers: [{name: main, image: app}]}}}}
object: {StatefulSet: shop/llm, owner: LeaderWorkerSet/llm, replicas: 1}
as: ada
cases:
  a workload that an operator makes is not patched, since the operator would undo it:
    as: system:serviceaccount:ops:maker
    object: {metadata: {annotations: {placegate.io/parked: closed}}}
    admitted: {spec: {replicas: 1}}
  the same from a person is patched:
    object: {metadata: {annotations: {placegate.io/parked: closed}}}
    admitted: {spec: {replicas: 0}}
  an update cannot add an owner that would win an exception:
    policy: &by-kind {exceptions: [{rule: placement, reason: large, match: {kinds: [LeaderWorkerSet]}}]}
    old: {owner: null}
    findings: [E_OWNER_UNVERIFIED at metadata.ownerReferences | LeaderWorkerSet llm | ada]
  it can keep the owner that it had:
    policy: *by-kind
    old: {container: {image: older}}
    findings: []
---
by: server
policy: {yunikorn: {}}
facts: [{Node: a}, {ReplicaSet: shop/web}]
object: {Pod: shop/web-x2x4z, node: a, pod: {schedulerName: yunikorn}}
old: {owner: ReplicaSet/web, labels: {queue: root.shop}}
cases:
  a controller that lets a pod go is not refused:
    as: system:serviceaccount:kube-system:replicaset-controller
    findings: ["E_QUEUE_BYPASS | [Warning, Controller]"]
  a person who makes the same change is:
    as: ada
    findings: ["E_QUEUE_BYPASS | [Error] | from root.shop to none"]
---
by: server
policy: {yunikorn: {members: [{allowedQueues: [root.shop, "root.shop.*"]}]}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - name: default
            placementrules: [{name: provided, create: true}, {name: fixed, value: root.other}]
            queues: [{name: root, submitacl: "*", queues: [{name: other}]}]
  - {StatefulSet: shop/db, labels: {queue: root.shop}}
as: system:serviceaccount:kube-system:statefulset-controller
object: {Pod: shop/db-0, owner: StatefulSet/db, labels: {app: db, queue: root.shop}}
cases:
  a controller's pod may make its own dynamic queue:
    findings: []
  it is refused if another queue diverts it into a forbidden one, though its workload would be diverted too:
    facts:
      - {Pod: shop/job, node: a, labels: {queue: root.shop.jobs, applicationId: job}, pod: {schedulerName: yunikorn}}
    findings: ["E_QUEUE_FORBIDDEN | [Error] | root.other", "E_QUEUE_MISMATCH | [Warning, Controller]"]
---
by: server
policy: {trustedControllers: [system:serviceaccount:ops:maker], yunikorn: {}}
facts:
  - {Node: a}
  - PyTorchJob: shop/train
    spec:
      pytorchReplicaSpecs:
        Master:
          template: {metadata: {labels: {applicationId: yunikorn-other-autogen}}, spec: {containers: [{name: main, image: app}]}}
as: system:serviceaccount:ops:maker
object: {Pod: shop/train-master-0, owner: PyTorchJob/train}
cases:
  an operator's pod is admitted with a violation that its stored job has too:
    object: {labels: {applicationId: yunikorn-other-autogen}}
    findings: ["E_QUEUE_APP_CONFLICT | [Warning, Controller]"]
  it is refused for any other:
    object: {labels: {applicationId: yunikorn-web-autogen}}
    findings: ["E_QUEUE_APP_CONFLICT | [Error]"]
