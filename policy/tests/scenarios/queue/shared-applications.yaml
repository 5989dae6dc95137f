# Services never give a slot back, so in a queue with maxapplications those of a namespace share one application.
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - {ReplicaSet: shop/web}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: few, maxapplications: 5}, {name: other},
        {name: personal, limits: [{limit: each, users: ['*'], maxapplications: 5}]}]}]}]
object: {Deployment: shop/web, labels: {queue: root.few}, pod: &routed {schedulerName: yunikorn}}
cases:
  the first service begins the application that the namespace's services share:
    changes: &shared [shop-services-86faebc738dadbb5]
  a service that already runs keeps its own application:
    facts:
      - {Pod: shop/web-a, node: a, labels: {queue: root.few, applicationId: shop-web-1bdce0a5ae57b4b5}, pod: *routed}
      - {Pod: shop/cache, node: a, labels: {queue: root.few, applicationId: shop-services-86faebc738dadbb5}, pod: *routed}
    changes: [shop-web-1bdce0a5ae57b4b5]
  a new service joins a generated application that already holds a slot of the queue:
    facts: [{Pod: shop/cache, node: a, labels: {queue: root.few, applicationId: shop-cache-0123456789abcdef}, pod: *routed}]
    changes: [shop-cache-0123456789abcdef]
  it does not join one in another queue:
    facts: [{Pod: shop/cache, node: a, labels: {queue: root.other, applicationId: shop-cache-0123456789abcdef}, pod: *routed}]
    changes: *shared
  it does not join one whose id someone chose:
    facts: [{Pod: shop/cache, node: a, labels: {queue: root.few, applicationId: shop-cache}, pod: *routed}]
    changes: *shared
  with generateUniqueAppId, the id is left to YuniKorn:
    facts: [{ConfigMap: yunikorn/yunikorn-defaults, data: {admissionController.filtering.generateUniqueAppId: "true"}}]
    changes: []

  where each user has slots, a pod shares the application of the user who creates it:
    as: alice
    object: &personal {Pod: shop/web, labels: {queue: root.personal}, pod: *routed}
    changes: [shop-services-5d9a7a361ed68514]
  a controller is not that user:
    as: system:kube-controller-manager
    object: *personal
    changes: [shop-services-71cc6586f192a12d]
  under bypassAuth, the requester is not that user either:
    as: alice
    facts: [{ConfigMap: yunikorn/yunikorn-defaults, data: {admissionController.accessControl.bypassAuth: "true"}}]
    object: *personal
    changes: [shop-services-71cc6586f192a12d]
  a pod joins a running service of the same user:
    as: alice
    facts: &of-alice
      - Pod: shop/cache
        node: a
        labels: {queue: root.personal, applicationId: shop-cache-0123456789abcdef}
        annotations: {yunikorn.apache.org/user.info: '{"user": "alice"}'}
        pod: *routed
    object: *personal
    changes: [shop-cache-0123456789abcdef]
  a pod does not join a service of another user:
    as: bob
    facts: *of-alice
    object: *personal
    changes: [shop-services-]
