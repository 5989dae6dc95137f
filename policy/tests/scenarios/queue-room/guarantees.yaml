# YuniKorn preempts only for a queue that is below its guarantee, and only pods of no higher priority.
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {PriorityClass: high, value: 100}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided, create: true}]
            queues:
              - name: root
                submitacl: '*'
                queues:
                  - {name: owed, resources: {guaranteed: {vcore: 2}}}
                  - {name: owed-memory, resources: {guaranteed: {memory: 1Gi}}}
                  - {name: owed-three, resources: {guaranteed: {vcore: 3}}}
                  - {name: owed-all, resources: {guaranteed: {vcore: 4}}}
                  - {name: plain}
                  - {name: batch}
                  - {name: fenced, properties: {priority.policy: fence}}
                  - name: safe
                    properties: {preemption.policy: disabled}
                    queues: [{name: kept}, {name: open, properties: {preemption.policy: default}}]
                  - name: walled
                    properties: {preemption.policy: fence}
                    queues: [{name: owed, resources: {guaranteed: {vcore: 2}}}, {name: batch}]
object: {Pod: shop/web, requests: {cpu: 2}, labels: {queue: root.owed}, pod: {schedulerName: yunikorn}}
cases:
  a high priority alone makes no room on a full node, at admission and afterwards:
    facts:
      - &borrower
        Pod: other/batch
        node: a
        requests: {cpu: 4, memory: 2Gi}
        labels: {queue: root.batch, applicationId: batch}
        pod: {schedulerName: yunikorn}
    object: {labels: {queue: root.plain}, pod: {priorityClassName: high}}
    findings: [W_NO_ROOM_NOW | a has 0 cpu free of the 2 asked]
    causes: [1. W_NO_ROOM_NOW | cpu]
  under the default scheduler the same priority does:
    policy: {yunikorn: null}
    facts: [*borrower]
    object: {labels: {queue: null}, pod: {priorityClassName: high, schedulerName: default-scheduler}}
    findings: []
    causes: []
  a pod within its queue's guarantee gets no warning while another queue borrows:
    facts: [*borrower]
    findings: []
    causes: [1. W_NO_ROOM_NOW | root.owed is below its guarantee | may preempt pods of root.batch, 2. W_NO_ROOM_NOW]
  unless it never preempts:
    facts: [*borrower]
    object: {pod: {preemptionPolicy: Never}}
    findings: [W_NO_ROOM_NOW]
  or the partition does not:
    facts:
      - *borrower
      - ConfigMap: yunikorn/yunikorn-configs
        data:
          queues.yaml: |
            partitions:
              - preemption: {enabled: false}
                placementrules: [{name: provided}]
                queues: [{name: root, submitacl: '*', queues: [{name: owed, resources: {guaranteed: {vcore: 2}}}, {name: batch}]}]
    findings: [W_NO_ROOM_NOW]
  or the borrower's queue inherits that it is never preempted:
    facts: [{<<: *borrower, labels: {queue: root.safe.kept, applicationId: batch}}]
    findings: [W_NO_ROOM_NOW]
  a queue can give that protection up:
    facts: [{<<: *borrower, labels: {queue: root.safe.open, applicationId: batch}}]
    findings: []
  a queue behind a preemption fence takes nothing from outside it:
    facts: [*borrower]
    object: {labels: {queue: root.walled.owed}}
    findings: [W_NO_ROOM_NOW]
  but does from inside:
    facts: [{<<: *borrower, labels: {queue: root.walled.batch, applicationId: batch}}]
    object: {labels: {queue: root.walled.owed}}
    findings: []
  the borrowers must hold what is lacking:
    facts: [{<<: *borrower, requests: {cpu: 100m}}, {Pod: other/plain, node: a, requests: {cpu: 3900m}}]
    findings: [W_NO_ROOM_NOW]
    causes: [1. W_NO_ROOM_NOW | room is lacking]
  beyond their own guarantee:
    facts: [{<<: *borrower, labels: {queue: root.owed-three, applicationId: batch}}]
    findings: [W_NO_ROOM_NOW]
  and for each pod that waits:
    facts: [{<<: *borrower, requests: {cpu: 1}}, {Pod: other/plain, node: a, requests: {cpu: 3}}]
    object: {Deployment: shop/web, replicas: 2, requests: {cpu: 1}, labels: {queue: root.owed}, spec: {strategy: {type: Recreate}}}
    findings: [W_NO_ROOM_NOW]
  and where every node takes some of the pods:
    facts: [{<<: *borrower, requests: {cpu: 100m}}, {Pod: other/plain, node: a, requests: {cpu: 2700m}}]
    object: &pair {Deployment: shop/web, replicas: 2, requests: {cpu: 1}, labels: {queue: root.owed}, spec: {strategy: {type: Recreate}}}
    findings: [W_NO_ROOM_NOW | 1 of its 2 pods]
  where what those leave over counts too:
    facts: [{<<: *borrower, requests: {cpu: 800m}}, {Pod: other/plain, node: a, requests: {cpu: 2}}]
    object: *pair
    findings: []
  but not on a node that may take only one of them:
    facts:
      - {Node: b}
      - {<<: *borrower, requests: {cpu: 200m}}
      - {Pod: other/plain, node: a, requests: {cpu: 1900m}}
      - {Pod: other/whole, node: b, requests: {cpu: 4}}
    object:
      <<: *pair
      pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
        {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}}
    findings: [W_NO_ROOM_NOW | 1 of its 2 pods]
  the smallest borrower frees a node that has run out of pods:
    facts:
      - {Node: a, allocatable: {pods: 2}}
      - {Node: b}
      - {<<: *borrower, requests: {cpu: 100m}}
      - {Pod: other/plain, node: b, requests: {cpu: 2700m}}
    object: {<<: *pair, replicas: 3, labels: {queue: root.owed-three}}
    findings: []
  a dynamic queue does not inherit that it is never preempted:
    facts: [{<<: *borrower, labels: {queue: root.safe.made, applicationId: batch}}]
    findings: []
  the pods that an update replaces give their part of the guarantee back:
    facts:
      - {<<: *borrower, requests: {cpu: 3}}
      - {ReplicaSet: shop/web-1, owner: Deployment/web}
      - {<<: *borrower, Pod: shop/web-1-a, owner: ReplicaSet/web-1, requests: {cpu: 1}, labels: {queue: root.owed, applicationId: web}}
    object: {Deployment: shop/web, requests: {cpu: 2}, labels: {queue: root.owed}, spec: {strategy: {type: Recreate}}}
    old: {requests: {cpu: 1}}
    findings: []
  what is lacking may be less than the pod asks for:
    facts: [{<<: *borrower, requests: {cpu: 1}}, {Pod: other/plain, node: a, requests: {cpu: 2}}]
    findings: []
  all the replicas must be within the guarantee:
    facts: [*borrower]
    object: {Deployment: shop/web, replicas: 3, requests: {cpu: 1}, labels: {queue: root.owed}, spec: {strategy: {type: Recreate}}}
    findings: [W_NO_ROOM_NOW | 0 of its 3 pods]
  the same pod in a queue with no guarantee is warned:
    facts: [*borrower]
    object: {labels: {queue: root.plain}}
    findings: [W_NO_ROOM_NOW]
  so is one that asks for more than the guarantee:
    facts: [*borrower]
    object: {requests: {cpu: 2001m}}
    findings: [W_NO_ROOM_NOW]
  what its queue already runs counts against the guarantee:
    facts:
      - {<<: *borrower, requests: {cpu: 3}}
      - {<<: *borrower, Pod: shop/cache, requests: {cpu: 1}, labels: {queue: root.owed, applicationId: cache}}
    findings: [W_NO_ROOM_NOW]
  a guarantee of a resource that the pod does not ask for is no help:
    facts: [*borrower]
    object: {labels: {queue: root.owed-memory}}
    findings: [W_NO_ROOM_NOW]
  nothing is taken from a queue that is within its own guarantee:
    facts: [{<<: *borrower, labels: {queue: root.owed-all, applicationId: batch}}]
    findings: [W_NO_ROOM_NOW]
    causes: [1. W_NO_ROOM_NOW]
  nor from the pods of another scheduler:
    facts: [{Pod: other/batch, node: a, requests: {cpu: 4}}]
    findings: [W_NO_ROOM_NOW]
    causes: [1. W_NO_ROOM_NOW]
  borrowers of a higher priority keep what they have, and that is the first cause:
    facts: [&important {<<: *borrower, pod: {schedulerName: yunikorn, priority: 200}}]
    object: {pod: {priorityClassName: high}}
    findings: [W_NO_ROOM_NOW]
    causes:
      - 1. W_QUEUE_PREEMPTION | root.owed is below its guarantee | in root.batch | than this one's 100.
      - 2. W_NO_ROOM_NOW
  borrowers of the same priority give way:
    facts: [{<<: *borrower, pod: {schedulerName: yunikorn, priority: 100}}]
    object: {pod: {priorityClassName: high}}
    findings: []
  a fence hides the borrowers' priority:
    facts: [{<<: *important, labels: {queue: root.fenced, applicationId: batch}}]
    findings: []
  one queue that must give way is enough:
    facts:
      - {<<: *important, requests: {cpu: 2}}
      - {<<: *borrower, Pod: other/low, requests: {cpu: 2}, labels: {queue: root.plain, applicationId: low}}
    findings: []
  whoever cannot list all pods learns of the borrowers from the published totals:
    by: live
    unknown: [Pod]
    publishedLoads: {root.batch: {used: {vcore: 4000}, applications: 1, lowestPriority: 200}}
    causes: [1. W_QUEUE_PREEMPTION | in root.batch | than this one's 0.]
---
policy:
  priority: [{className: high, match: {namespaces: [shop]}}]
  yunikorn:
    members:
      - {match: {namespaces: [shop]}, defaultQueue: root.shop}
      - {match: {namespaces: [other]}, defaultQueue: root.other}
by: server
facts: [{PriorityClass: high, value: 100}]
object:
  ConfigMap: yunikorn/yunikorn-configs
  data:
    queues.yaml: |
      partitions:
        - placementrules: [{name: provided}]
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: shop}
                - {name: fenced, properties: {priority.policy: fence}}
                - {name: other, resources: {guaranteed: {vcore: 2}}}
cases:
  a class that lets one team keep another's guarantee is warned of:
    findings: [W_QUEUE_PREEMPTION | the class high | borrow in root.shop | root.other is guaranteed | fence on root.shop]
  not behind a fence:
    policy: {yunikorn: {members: [{match: {namespaces: [shop]}, defaultQueue: root.fenced}]}}
    findings: []
  not if the class is for namespaces that cannot use the queue:
    policy: {priority: [{className: high, match: {namespaces: [web]}}]}
    findings: []
  a glob that misses the team's namespace is no overlap:
    policy: {priority: [{className: high, match: {namespaces: [web-*]}}]}
    findings: []
  a glob that covers it is one:
    policy: {priority: [{className: high, match: {namespaces: [sh*]}}]}
    findings: [W_QUEUE_PREEMPTION | borrow in root.shop]
