by: audit
policy: {yunikorn: {}}
facts:
  - {Node: a, allocatable: {cpu: 32}}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided}]
            queues:
              - name: root
                submitacl: '*'
                queues:
                  - {name: small, resources: {max: {vcore: 4, memory: 1Gi}}}
                  - {name: two, maxapplications: 2}
                  - {name: teams, resources: {max: {vcore: 4}}, queues: [{name: red}, {name: blue}]}
                  - {name: each, limits: [{limit: each, users: ['*'], maxresources: {vcore: 3}, maxapplications: 2}]}
                  - {name: open}
object:
  Pod: shop/web
  requests: {cpu: 2}
  labels: {queue: root.small, applicationId: web}
  pod: {schedulerName: yunikorn}
cases:
  a full queue is told with who fills it:
    facts:
      - &running
        Pod: other/batch
        node: a
        requests: {cpu: 1}
        labels: {queue: root.small, applicationId: batch}
        pod: {schedulerName: yunikorn}
      - {<<: *running, Pod: shop/cache-#, times: 2, labels: {queue: root.small, applicationId: cache}}
      - {<<: *running, Pod: web/elsewhere, labels: {queue: root.open, applicationId: elsewhere}}
    causes: ["W_QUEUE_FULL | root.small is full | 5 cpu | is 4 | It runs 1 pod of other, 2 pods of shop. Wait"]
  a pod that fills it exactly has no cause to wait:
    facts: [{<<: *running, requests: {cpu: 2}}]
    causes: []
  pods that wait take no room:
    facts: [{<<: *running, node: null, requests: {cpu: 4}}]
    causes: []
  a queue that is over its maximum of memory still starts a pod that asks for none:
    facts: [{<<: *running, requests: {memory: 2Gi}}]
    causes: []
  a parent's maximum counts the pods of all its children:
    facts: [{<<: *running, requests: {cpu: 3}, labels: {queue: root.teams.blue, applicationId: batch}}]
    object: {labels: {queue: root.teams.red}}
    causes: [W_QUEUE_FULL | the queue root.teams is full | 5 cpu | 1 pod of other]
  a pod that could never fit is told so, and not that the queue is full:
    facts: [*running]
    object: {requests: {cpu: 5}}
    causes: [E_QUEUE_QUOTA | 5 cpu]
  a pod with no queue to go to is told that it is rejected:
    object: {labels: {queue: root.missing}}
    causes: [E_QUEUE_REJECTED]
  a queue does not hold back the pod of another scheduler:
    policy: {yunikorn: null}
    facts: [{<<: *running, requests: {cpu: 4}}]
    object: {pod: {schedulerName: default-scheduler}}
    causes: []
  it holds back YuniKorn's, even if the policy has no say in queues:
    policy: {yunikorn: null}
    facts: [{<<: *running, requests: {cpu: 4}}]
    causes: [W_QUEUE_FULL | 6 cpu]
  a limit on each user counts that user's pods:
    facts:
      - {<<: *running, requests: {cpu: 2}, labels: {queue: root.each, applicationId: batch, yunikorn.apache.org/username: ann}}
    object: &of-ann {labels: {queue: root.each, yunikorn.apache.org/username: ann}}
    causes: [W_QUEUE_FULL | root.each is full | 4 cpu | is 3]
  it does not count another's, for room or for slots:
    facts:
      - <<: *running
        Pod: other/batch-#
        times: 2
        labels: {queue: root.each, applicationId: batch-#, yunikorn.apache.org/username: bob}
    object: *of-ann
    causes: []
  a user's own applications use up that user's slots:
    facts:
      - <<: *running
        Pod: other/batch-#
        times: 2
        requests: {cpu: 100m}
        labels: {queue: root.each, applicationId: batch-#, yunikorn.apache.org/username: ann}
    object: *of-ann
    causes: ["W_QUEUE_SLOTS | is 2 applications, taken by batch-0, batch-1. Wait"]
  with every slot taken, the applications that hold them are named:
    facts: [&two {<<: *running, Pod: other/batch-#, times: 2, labels: {queue: root.two, applicationId: batch-#}}]
    object: &in-two {labels: {queue: root.two}}
    causes: ["W_QUEUE_SLOTS | root.two has no free application slot | is 2 applications, taken by batch-0, batch-1. Wait"]
  the pods of one application hold one slot:
    facts: [{<<: *two, labels: {queue: root.two, applicationId: batch}}]
    object: *in-two
    causes: []
  a pod whose application runs needs no slot:
    facts:
      - {<<: *two, times: 1}
      - {<<: *running, Pod: shop/first, labels: {queue: root.two, applicationId: web}}
    object: *in-two
    causes: []
  the published totals stand for the pods that cannot be listed:
    unknown: [Pod]
    publishedLoads: {root.small: {used: {vcore: 3000}, applications: 2}}
    causes: ["W_QUEUE_FULL | 5 cpu | It runs pods of other namespaces."]
