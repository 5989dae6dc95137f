# A dynamic queue keeps the child template that it was made with, and takes a quota only when an application starts.
by: live
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - &stored
    ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided}, {name: tag, value: namespace, create: true}]
            queues:
              - {name: root, submitacl: '*', childtemplate: {resources: {max: {vcore: 4}}}, queues: [{name: fixed}]}
cases:
  a new child template does not reach a queue in use:
    facts: [&shop {Namespace: shop}, &running {Pod: shop/web, node: a, pod: {schedulerName: yunikorn}}]
    object: &larger
      ConfigMap: yunikorn/yunikorn-configs
      data:
        queues.yaml: |
          partitions:
            - placementrules: [{name: provided}, {name: tag, value: namespace, create: true}]
              queues:
                - {name: root, submitacl: '*', childtemplate: {resources: {max: {vcore: 8}}}, queues: [{name: fixed}]}
    findings: [W_QUEUE_CONFIG_TRAP | does not reach 1 dynamic queue in use (root.shop)]
  the gate counts such queues, but does not name them:
    by: server
    facts: [*shop, *running]
    object: *larger
    findings: ["W_QUEUE_CONFIG_TRAP | 1 dynamic queue in use: | !root.shop"]
  with no queue in use there is nothing to miss:
    facts: [*shop]
    object: *larger
    findings: []
  nor if the queue has those limits already:
    facts: [&limited {Namespace: shop, annotations: {yunikorn.apache.org/namespace.quota: '{"cpu": "8"}'}}, *running]
    object: *larger
    findings: []
  nor if the template stays as it is, whatever the queue has:
    facts: [*limited, *running]
    object: *stored
    findings: []
  a queue that the new configuration lists takes its new limits at once:
    facts: [*shop, *running]
    object:
      ConfigMap: yunikorn/yunikorn-configs
      data:
        queues.yaml: |
          partitions:
            - placementrules: [{name: provided}, {name: tag, value: namespace, create: true}]
              queues:
                - {name: root, submitacl: '*', queues: [{name: fixed}, {name: shop, resources: {max: {vcore: 8}}}]}
    findings: []
  a namespace's new quota waits for the next application:
    facts: [*shop, *running]
    object: *limited
    old: {annotations: null}
    findings: [W_QUEUE_CONFIG_TRAP at metadata.annotations | root.shop is in use | until a new application starts there]
    verdict: {examined: true}
  a quota that is removed stays until the queue is empty:
    facts: [*limited, *running]
    object: *shop
    old: *limited
    findings: [W_QUEUE_CONFIG_TRAP | root.shop | until it is empty]
  a quota has no bearing on a configured queue:
    facts: [*shop, {<<: *running, labels: {queue: root.fixed}}]
    object: *limited
    old: {annotations: null}
    findings: []
  an update that leaves the quota alone is not warned of, even if the queue's limits are not known:
    facts: [*limited, &older {<<: *running, metadata: {creationTimestamp: "2026-01-01T00:00:00Z"}}]
    object: {<<: *limited, labels: {team: shop}}
    old: {labels: null}
    findings: []
  the limit of a queue that may be older than its template is not checked:
    facts: [*shop, *older]
    object: &large {Job: shop/batch, requests: {cpu: 3}}
    notChecked: ["queue: the limit of root.shop, which may have been made before"]
  that of a queue yet to be made is:
    facts: [*shop]
    object: *large
    notChecked: []
  and so is that of a configured queue:
    facts: [*shop, *older]
    object: {<<: *large, labels: {queue: root.fixed}}
    notChecked: []
---
# Two namespaces share one queue. The application of web began last, so the queue has its quota.
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop, annotations: {yunikorn.apache.org/namespace.quota: '{"cpu": "1"}'}}
  - {Namespace: web, annotations: {yunikorn.apache.org/namespace.quota: '{"cpu": "8"}'}}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided, create: true}]
            queues: [{name: root, submitacl: '*'}]
  - {Pod: shop/first, node: a, labels: {queue: root.shared, applicationId: first}, pod: {schedulerName: yunikorn}}
  - {Pod: web/second, node: a, labels: {queue: root.shared, applicationId: second}, pod: {schedulerName: yunikorn}}
object: {Pod: shop/next, requests: {cpu: 2}, labels: {queue: root.shared}}
cases:
  a pod that begins an application brings its namespace's quota:
    findings: [E_QUEUE_QUOTA | 2 cpu | is 1]
  one that joins an application finds the queue as it is:
    object: {labels: {applicationId: first}}
    findings: []
  a stored workload is judged by the quota that its next application would bring:
    by: audit
    object: {CronJob: shop/batch, requests: {cpu: 2}, labels: {queue: root.shared}, spec: {startingDeadlineSeconds: 300}}
    findings: [E_QUEUE_QUOTA | 2 cpu | is 1]
---
policy: {yunikorn: {}}
facts:
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided}]
            queues:
              - name: root
                submitacl: '*'
                queues:
                  - {name: each, limits: [{limit: ann, users: [ann], maxresources: {vcore: 1}}]}
                  - {name: open}
object: {Pod: shop/web, requests: {cpu: 2}, labels: {queue: root.each}}
cases:
  a limit on users is not checked without a user:
    findings: []
    notChecked: [placement, "queue: the queue's limits depend on the user | --as"]
  with one, it is:
    as: ann
    findings: [E_QUEUE_QUOTA | 2 cpu | is 1]
    notChecked: [placement]
  a queue with no such limit needs no user:
    object: {labels: {queue: root.open}}
    notChecked: [placement]
