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
                  - {name: two, maxapplications: 2}
                  - {name: each, limits: [{limit: each, users: ['*'], maxapplications: 2}]}
                  - {name: open}
object: {Deployment: shop/web, replicas: 3, labels: {queue: root.two, applicationId: web}}
cases:
  replicas share the one slot that is left:
    facts:
      - &cache {Pod: shop/cache, node: a, labels: {queue: root.two, applicationId: cache}, pod: {schedulerName: yunikorn}}
    findings: []
  with none left, the namespace's own holders are named:
    facts: [&two {<<: *cache, Pod: shop/cache-#, times: 2, labels: {queue: root.two, applicationId: cache-#}}]
    findings: ["W_QUEUE_SLOTS | wait in root.two for ever | is 2 applications | already hold 2: cache-0, cache-1. Ask"]
  those of other namespaces are not:
    facts: [{<<: *two, Pod: other/cache-#}]
    findings: ["W_QUEUE_SLOTS | already hold 2: all in other namespaces | !cache"]
  they are counted beside the named ones:
    facts: [*cache, {<<: *two, Pod: other/cache-#}]
    findings: ["W_QUEUE_SLOTS | already hold 3: cache, and 2 in other namespaces"]
  a run will give its slot back:
    facts: [{<<: *two, pod: {schedulerName: yunikorn, restartPolicy: Never}}]
    findings: []
  an application that has not started holds none:
    facts: [{<<: *two, node: null}]
    findings: []
  nor does one in another queue:
    facts: [{<<: *two, labels: {queue: root.open, applicationId: cache-#}}]
    findings: []
  a workload whose application runs already has its slot:
    facts: [*two, &own {<<: *cache, Pod: shop/first, labels: {queue: root.two, applicationId: web}}]
    findings: []
  one whose application still waits does not:
    facts: [*two, {<<: *own, node: null}]
    findings: [W_QUEUE_SLOTS | already hold 2]
  where each pod is an application, each replica needs a slot:
    object: {labels: &each-alone {queue: root.two, applicationId: shop-uniqueautogen}}
    findings: [W_QUEUE_SLOTS | each of its 3 pods is an application of its own]
  two such replicas fit two slots:
    object: {replicas: 2, labels: *each-alone}
    findings: []
  the pods of a Job can take turns:
    object: {Job: shop/batch, replicas: 3, labels: *each-alone}
    findings: []
  a limit on each user counts that user's services:
    facts: [{<<: *two, labels: {queue: root.each, applicationId: cache-#, yunikorn.apache.org/username: ann}}]
    object: &of-ann {labels: {queue: root.each, yunikorn.apache.org/username: ann}}
    findings: [W_QUEUE_SLOTS | root.each | already hold 2]
  it does not count another's:
    facts: [{<<: *two, labels: {queue: root.each, applicationId: cache-#, yunikorn.apache.org/username: bob}}]
    object: *of-ann
    findings: []
  in files, services that have no pods yet hold slots:
    by: check
    facts: [&planned {Deployment: shop/cache-#, times: 2, labels: {queue: root.two, applicationId: cache-#}}]
    findings: ["W_QUEUE_SLOTS | already hold 2: cache-0, cache-1"]
  those with no replicas do not:
    by: check
    facts: [{<<: *planned, replicas: 0}]
    findings: []
  nor do Jobs:
    by: check
    facts: [{Job: shop/batch-#, times: 2, labels: {queue: root.two, applicationId: batch-#}}]
    findings: []
  a service that runs under its own generated id keeps it:
    facts: [&generated {<<: *cache, labels: {queue: root.two, applicationId: shop-web-25500b0eb82814ec}}]
    object: &no-id {labels: {applicationId: null}}
    explained: [{pod: {metadata: {labels: {yunikorn.apache.org/app-id: shop-web-25500b0eb82814ec}}}}]
  if that id runs in another namespace, the service shares the slot of its own:
    facts: [{<<: *generated, Pod: other/cache}]
    object: *no-id
    changes: [schedulerName, app-id | shop-services-]
