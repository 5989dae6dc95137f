# The ids are spelled out because running applications hold them: a release that derived others would split those.
by: server
policy: {yunikorn: {members: [{defaultQueue: root.shop, allowedQueues: [root.other]}]}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - {CronJob: shop/nightly}
  - {Job: shop/nightly-1, owner: CronJob/nightly}
  - ConfigMap: yunikorn/yunikorn-configs
    data: {queues.yaml: "partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: shop}, {name: other}]}]}]"}
object: {Deployment: shop/web}
cases:
  a service has an application of its own:
    explained: &web [{pod: {metadata: {labels: {yunikorn.apache.org/app-id: shop-web-4a7191ad21e50249}}}}]
  a restart gives a service a new application:
    object: {annotations: {kubectl.kubernetes.io/restartedAt: "2027-01-01T00:00:00Z"}}
    changes: [schedulerName, root.shop, shop-web-e6922fba1685a9cb]
  a gang keeps its application through a restart:
    object:
      annotations:
        kubectl.kubernetes.io/restartedAt: "2027-01-01T00:00:00Z"
        yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 1, "minResource": {"cpu": "1"}}]'
    explained: *web
  a template that reaches the cluster with no user belongs to no one, whoever applies it:
    as: alice
    explained: *web
  a template in a file will be stamped with whoever applies it:
    by: check
    as: alice
    changes: [schedulerName, root.shop, shop-web-3d0b9f7e2ed00484]
  an operator's gang is a new application each time that it is created:
    object:
      RayCluster: shop/ray
      metadata: {uid: one, labels: {ray.io/gang-scheduling-enabled: "true"}}
      spec: {headGroupSpec: {template: {spec: {containers: [{name: main, image: app}]}}}}
    changes: [schedulerName, root.shop, shop-ray-893d14c3d1e4e25f]

  a Job's application goes by its UID, and not by the default queue:
    object: {Job: shop/batch, metadata: {uid: one}}
    changes: [schedulerName, root.shop, shop-batch-a75a8fdf61f395ba]
  a queue that the Job names has a part in its id:
    object: {Job: shop/batch, metadata: {uid: one}, labels: {queue: root.other}}
    changes: [schedulerName, shop-batch-4d47e0aa421662d5]
  a bare pod that runs to an end goes by its name, since it has no UID yet:
    object: {Pod: shop/task, pod: {restartPolicy: Never}}
    changes: [schedulerName, root.shop, shop-task-52223fecea69eb02]
  each run of a CronJob is an application, named after the CronJob:
    as: system:kube-controller-manager
    object: {Pod: shop/nightly-1-a, owner: Job/nightly-1, pod: {restartPolicy: Never}}
    changes: [schedulerName, root.shop, shop-nightly-71f78d2795e3f60f]
  a pod that only claims a CronJob's Job as its owner does not get the id of that run:
    as: alice
    object: {Pod: shop/nightly-1-a, owner: Job/nightly-1, pod: {restartPolicy: Never}}
    changes: [schedulerName, root.shop, shop-nightly-1-b86771198fa316ee]
---
by: server
as: system:kube-controller-manager
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Job: shop/batch}
  - Pod: shop/batch-a
    owner: Job/batch
    node: a
    labels: {yunikorn.apache.org/app-id: yunikorn-shop-autogen}
    pod: {schedulerName: yunikorn, restartPolicy: Never}
object: {Pod: shop/batch-b, owner: Job/batch, pod: {restartPolicy: Never}}
cases:
  a run that began under YuniKorn's own id is not split from its later pods:
    changes: [schedulerName, yunikorn-shop-autogen]
  a pod that only claims that Job as its owner does not join the run:
    as: alice
    changes: [schedulerName, shop-batch-aced5585422ef520]
  with no configuration known, a service still gets an application of its own:
    by: check
    object: {Deployment: shop/web}
    changes: [schedulerName, app-id | shop-web-]
---
by: server
as: system:kube-controller-manager
policy: {yunikorn: {}}
facts: [{Node: a}, {Job: shop/batch, labels: {applicationId: batch}}, {ConfigMap: yunikorn/yunikorn-configs}]
object: {Pod: shop/batch-b, owner: Job/batch, labels: {applicationId: batch}, pod: &routed {schedulerName: yunikorn}}
cases:
  a controller's pod keeps the id that its workload wrote:
    changes: []
  it gets a generated one instead of a refusal if another namespace has taken that id:
    facts: [{Pod: other/web, node: a, labels: {applicationId: batch}, pod: *routed}]
    changes: [shop-batch-71d6afc9be383dbd]
    findings: []
  later pods follow it there after the id is free again:
    facts: [{Pod: shop/batch-a, node: a, labels: {yunikorn.apache.org/app-id: shop-batch-71d6afc9be383dbd}, pod: *routed}]
    changes: [shop-batch-71d6afc9be383dbd]
