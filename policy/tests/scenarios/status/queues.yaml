by: live
policy: {yunikorn: {members: [{defaultQueue: root.shop, allowedQueues: [root.ann, root.old]}]}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided}]
            queues:
              - name: root
                queues:
                  - {name: ann, submitacl: ann}
                  - {name: default, submitacl: '*'}
                  - {name: shop, submitacl: '*', resources: {max: {vcore: 4}, guaranteed: {vcore: 1}}}
object: {Pod: shop/web}
as: ann
cases:
  each leaf says whether the user may name it, and what is used, pending and free:
    facts:
      - &running
        Pod: shop/web-#
        times: 2
        node: a
        requests: {cpu: 1}
        labels: {queue: root.shop, applicationId: web}
        pod: {schedulerName: yunikorn, priority: 7}
      - <<: *running
        Pod: shop/cache
        times: 1
        labels: {queue: root.shop, applicationId: cache}
        pod: &low {schedulerName: yunikorn}
      - {<<: *running, Pod: shop/next, times: 1, node: null, requests: {cpu: 2}, labels: {queue: root.shop, applicationId: next}}
    queues:
      leaves:
        - {path: root.ann, allowed: true, default: false}
        - {path: root.default, allowed: false, default: false}
        - path: root.shop
          allowed: true
          default: true
          max: {cpu: "4"}
          guaranteed: {cpu: "1"}
          used: {cpu: "3"}
          pending: {cpu: "2"}
          free: {cpu: "1"}
      loads: {root.shop: {used: {vcore: 3000, pods: 3}, pending: {vcore: 2000}, applications: 2, lowestPriority: 0}}
  an ACL closes a queue to another user:
    as: bob
    queues: {leaves: [{path: root.ann, allowed: false}, {}, {allowed: true}]}
  with no user, that is not known:
    as: null
    queues: {leaves: [{path: root.ann, allowed: null}, {}, {allowed: true}]}
  if the pods cannot be listed, no use is told:
    unknown: [Pod]
    facts: [*running]
    queues: {leaves: [{}, {}, {path: root.shop, max: {cpu: "4"}, used: null, pending: null, free: null}], loads: null}
  the gate's published totals fill that gap:
    unknown: [Pod]
    publishedLoads: {root.shop: {used: {vcore: 3000}, applications: 1}}
    queues: {leaves: [{}, {}, {path: root.shop, used: {cpu: "3"}, free: {cpu: "1"}}]}
  a running pod stays in a queue that has left the configuration:
    facts: [&lost {<<: *running, labels: {queue: root.old, applicationId: web}}]
    queues: {loads: {root.old: {used: {vcore: 2000}}, root.default: null}}
  a pod that has never run falls to the default queue:
    facts: [{<<: *lost, node: null, metadata: {creationTimestamp: "2026-12-31T00:00:00Z"}}]
    queues: {loads: {root.old: null, root.default: {pending: {vcore: 2000}}}}
  a resource that no node offers and no queue limits is left out of the totals:
    facts: [{<<: *running, node: null, container: {resources: {limits: {example.com/invented: 1}}}}]
    queues: {loads: {root.shop: {pending: {vcore: 2000, example.com/invented: null}}}}
  a pod that the scheduler has elsewhere is misplaced:
    facts: [*running]
    realQueues: {shop/web-0: root.shop, shop/web-1: root.default}
    misplaced: ["pod: shop/web-1, queue: root.default, expected: Some(root.shop)"]
  so is one that YuniKorn would now reject:
    facts: [{<<: *running, times: 1, labels: {applicationId: web}, annotations: {yunikorn.apache.org/queue: root.no such queue}}]
    realQueues: {shop/web-0: root.shop}
    misplaced: ["pod: shop/web-0, queue: root.shop, expected: None"]
  an audit warns of a pod in another queue than it would get now:
    by: audit
    object: &stored {node: a, labels: {queue: root.shop, applicationId: web}, pod: *low}
    realQueues: {shop/web: root.default}
    findings: [W_QUEUE_DRIFT | has the pod web in root.default | would go to root.shop]
  it says nothing where the two agree:
    by: audit
    object: *stored
    realQueues: {shop/web: root.shop}
    findings: []
---
by: live
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop, annotations: {yunikorn.apache.org/namespace.quota: '{"cpu": "2"}'}}
  - {Namespace: other, annotations: {yunikorn.apache.org/namespace.quota: '{"cpu": "8"}'}}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: tag, value: namespace, create: true}]
            queues: [{name: root, submitacl: '*', parent: true}]
  - {Pod: other/batch, node: a, pod: {schedulerName: yunikorn}}
object: {Pod: shop/web}
cases:
  a namespace's quota shows on its own dynamic queue, and not on another's:
    queues:
      leaves:
        - {path: root.other, allowed: false, max: {cpu: "8"}}
        - {path: root.shop, allowed: true, default: true, max: {cpu: "2"}}
---
# The totals are published in a ConfigMap, and a tenant can invent any number of dynamic queues.
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided, create: true}]
            queues: [{name: root, submitacl: '*', queues: [{name: fixed}]}]
  - {Pod: shop/fixed, labels: {queue: root.fixed, applicationId: fixed}, pod: {schedulerName: yunikorn}}
  - {Pod: shop/busy, node: a, labels: {queue: root.busy, applicationId: busy}, pod: {schedulerName: yunikorn}}
object: {Pod: shop/web}
cases:
  a dynamic queue in which pods only wait is published:
    facts:
      - &idle {Pod: shop/idle-#, times: 1, labels: {queue: root.idle-#, applicationId: idle-#}, pod: {schedulerName: yunikorn}}
    queues: &all {loads: {root.fixed: {applications: 0}, root.busy: {applications: 1}, root.idle-0: {applications: 0}}}
  that holds for up to 2000 queues:
    facts: [{<<: *idle, times: 1998}]
    queues: *all
  beyond that, only the configured queues and those that run something are:
    facts: [{<<: *idle, times: 1999}]
    queues: {loads: {root.fixed: {applications: 0}, root.busy: {applications: 1}, root.idle-0: null}}
