by: server
as: alice
policy: {yunikorn: {members: [{defaultQueue: root.shop}]}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{queues: [{name: shop, submitacl: '*', limits: [{limit: each, users: ['*'], maxresources: {vcore: 2}}]}]}]
cases:
  a pod labelled app=yunikorn gets no user, so it may not use a queue that limits users:
    object: {Pod: shop/web, labels: {app: yunikorn}}
    findings: [E_QUEUE_BYPASS at metadata.labels.app | limits on users in root.shop | Use a Deployment or a Job]
  any other pod with no user may:
    object: {Pod: shop/web}
    findings: []
  a workload that never had a user may:
    object: {Deployment: shop/web}
    old: {labels: {tier: old}}
    findings: []
  a workload may not lose its user:
    object: {Deployment: shop/web}
    old: {annotations: {yunikorn.apache.org/user.info: '{"user": "alice"}'}}
    findings: [E_QUEUE_BYPASS at spec.template.metadata.annotations | loses its user.info | Keep the annotation]
---
as: alice
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - ConfigMap: yunikorn/yunikorn-configs
    data: {queues.yaml: "partitions: [{placementrules: [{name: user, create: true}], queues: [{name: root, submitacl: '*'}]}]"}
object: {Deployment: shop/web}
cases:
  a file will be stamped with whoever applies it:
    explained: [{queue: root.alice}]
  what reaches the gate in a cluster with no user belongs to nobody:
    by: server
    explained: [{queue: root.nobody}]
  under bypassAuth a file gets no user either:
    facts: [{ConfigMap: yunikorn/yunikorn-defaults, data: {admissionController.accessControl.bypassAuth: "true"}}]
    explained: [{queue: root.nobody}]
  for a file, the operator's account can be named:
    as: &operator system:serviceaccount:ray:operator
    object: &ray {RayCluster: shop/ray, spec: {headGroupSpec: {template: {spec: {containers: [{name: main, image: app}]}}}}}
    explained: [{queue: "root.system:serviceaccount:ray:operator"}]
  in a cluster, the account that applies an operator's workload is not taken for the operator:
    by: server
    as: *operator
    object: *ray
    explained: [{queue: null}]
  the account that runs an audit is not taken for the operator:
    by: audit
    as: *operator
    object: *ray
    explained: [{queue: null}]
