# An application is placed once, so its first pod decides whose room the others take.
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided}]
            queues:
              - name: root
                submitacl: '*'
                queues:
                  - {name: small, resources: {max: {vcore: 2}}}
                  - {name: large}
object: {Pod: shop/next, requests: {cpu: 1}, labels: {applicationId: web}}
cases:
  a first pod that is still gated decides the queue that the next must fit:
    facts:
      - &gated
        Pod: shop/first
        labels: {queue: root.small, applicationId: web}
        pod: {schedulerName: yunikorn, schedulingGates: [{name: example.com/wait}]}
    object: {requests: {cpu: 3}}
    findings: [E_QUEUE_QUOTA | root.small | 3 cpu]
  one that YuniKorn will reject decides nothing:
    facts: [{<<: *gated, labels: &nowhere {queue: root.missing, applicationId: web}}]
    object: &in-large {labels: {queue: root.large}}
    findings: []
  nor does one that it has rejected:
    facts:
      - Pod: shop/first
        metadata: {creationTimestamp: "2026-12-31T00:00:00Z"}
        labels: *nowhere
        pod: &yunikorn {schedulerName: yunikorn}
    object: *in-large
    findings: []
  one that runs keeps its application, though its queue has left the configuration:
    facts: [{Pod: shop/first, node: a, labels: *nowhere, pod: *yunikorn}]
    object: *in-large
    findings: [E_QUEUE_APP_CONFLICT | in the queue root.missing (pod first) | not root.large]
  a gang that is too large for its queue is refused:
    object: &gang
      labels: {queue: root.small}
      annotations:
        yunikorn.apache.org/task-group-name: all
        yunikorn.apache.org/task-groups: &three '[{"name": "all", "minMember": 3, "minResource": {"cpu": "1"}}]'
    findings: [E_QUEUE_QUOTA | the gang of 3 pods can never fit root.small]
  the task groups of a pod that joins an application are never read:
    facts: [{Pod: shop/first, node: a, labels: {queue: root.small, applicationId: web}, pod: *yunikorn}]
    object: *gang
    findings: []
  nor are those of Spark's executors, since the driver comes first:
    object:
      SparkApplication: shop/etl
      spec:
        type: Scala
        driver: {labels: {queue: root.small}}
        executor: {instances: 1, annotations: {yunikorn.apache.org/task-groups: *three}}
    findings: []
---
# The first pod named root.web before that queue was made, and so went to root.shop.
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - {Namespace: web}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided}, {name: tag, value: namespace, create: true}]
            queues: [{name: root, submitacl: '*'}]
  - Pod: shop/first
    node: a
    labels: {queue: root.web, applicationId: shop-web-3b002ceb7ec1a669}
    pod: {schedulerName: yunikorn}
  - {Pod: web/second, node: a, pod: {schedulerName: yunikorn}}
cases:
  a workload is not at odds with its own pods, though its next application would go elsewhere:
    object: {Deployment: shop/web, labels: {queue: root.web}}
    explained: [{queue: root.web, pod: {metadata: {labels: {yunikorn.apache.org/app-id: shop-web-3b002ceb7ec1a669}}}}]
    findings: []
  a pod that borrows its generated id must reach the same queue by itself:
    object: {Pod: shop/next, labels: {queue: root.web, applicationId: shop-web-3b002ceb7ec1a669}}
    findings: [E_QUEUE_APP_CONFLICT | in the queue root.shop (pod first) | not root.web]
  one that does may join:
    object: {Pod: shop/next, labels: {queue: root.shop, applicationId: shop-web-3b002ceb7ec1a669}}
    findings: []
  one that YuniKorn would reject by itself may not:
    object:
      Pod: shop/next
      labels: {applicationId: shop-web-3b002ceb7ec1a669}
      annotations: {yunikorn.apache.org/queue: root.no such queue}
    findings: [E_QUEUE_REJECTED, E_QUEUE_APP_CONFLICT | in the queue root.shop | !(pod first)]
  naming a queue that no application has made is refused:
    object: &astray {Deployment: shop/cache, labels: {queue: root.other}}
    findings: [E_QUEUE_MISMATCH | would land in root.shop]
    verdict: {allowed: false}
  not if the pods cannot be read, since one of them may have just made it:
    object: *astray
    failing: [Pod]
    verdict: {allowed: true}
---
by: server
policy: {yunikorn: {members: [{allowedQueues: [root.teams*]}]}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - {Namespace: other}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided, create: true}]
            queues:
              - {name: root, submitacl: '*', queues: [{name: default}, {name: teams, parent: true}]}
object: {Pod: shop/web-0, owner: StatefulSet/web, labels: {app: web, queue: root.teams.red}}
as: system:serviceaccount:kube-system:statefulset-controller
cases:
  a controller's pod gets the dynamic queue that it names:
    facts: [&red {StatefulSet: shop/web, metadata: {uid: web}, labels: {queue: root.teams.red}}]
    findings: []
  it is refused if another pod has made that queue a parent, and so diverts it into a forbidden one:
    facts: [*red, {Pod: other/below, node: a, labels: {queue: root.teams.red.below}, pod: {schedulerName: yunikorn}}]
    verdict: {allowed: false}
  it is not refused where the configuration alone sends it there:
    facts: [{<<: *red, labels: {queue: root.teams}}]
    object: {labels: {queue: root.teams}}
    verdict: {allowed: true}
  a forbidden queue is refused even while the pods cannot be read:
    as: ann
    failing: [Pod]
    object: {Deployment: shop/cache, labels: {queue: root.default}}
    verdict: {allowed: false}
  not with a written id, whose application may have begun unseen:
    as: ann
    failing: [Pod]
    object: {Deployment: shop/cache, labels: {queue: root.default, applicationId: cache}}
    verdict: {allowed: true}
---
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: tag, value: namespace, create: true, parent: {name: tag, value: namespace.parentqueue}}]
            queues: [{name: root, submitacl: '*', queues: [{name: teams, parent: true}]}]
object: {Pod: shop/web}
cases:
  a Namespace that decides the queue is asked for, if the cache lacks it:
    reads: [Namespace shop]
  one that is cached is not:
    facts: [{Namespace: shop, annotations: {yunikorn.apache.org/parentqueue: root.teams}}]
    reads: [the pods]
    explained: [{queue: root.teams.shop}]
