by: server
policy:
  yunikorn: {}
  workloadKinds:
    - {apiVersion: example.com/v1, kind: Team, resource: teams, podSets: [{each: spec.roles, template: template, count: count}]}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{queues: [{name: shop, submitacl: '*'}, {name: other, submitacl: '*'}, {name: default, submitacl: '*'},
        {name: closed, submitacl: alice, limits: [{limit: alice, users: [alice], maxresources: {vcore: 2}}]}]}]
object:
  Team: shop/etl
  apiVersion: example.com/v1
  spec:
    roles:
      head:
        count: 1
        template:
          metadata: {labels: {applicationId: etl, queue: root.shop, role: head}}
          spec: {containers: [{name: main, image: app}]}
      workers:
        count: 1
        template:
          metadata: {labels: {applicationId: etl, queue: root.other}}
          spec: {containers: [{name: main, image: app}]}
cases:
  pods that share the id of the first set may not name another queue:
    findings: ["E_QUEUE_APP_CONFLICT at spec.roles.workers | in the queue root.shop, not root.other"]
  with an id of their own they may:
    object: {spec: {roles: {workers: {template: {metadata: {labels: {applicationId: own}}}}}}}
    findings: []
  with no ids, each set is placed by itself:
    object:
      spec: {roles: {head: &no-id {template: {metadata: {labels: {applicationId: null}}}}, workers: *no-id}}
    explained: [{queue: root.shop}, {queue: root.other}]
    findings: []
  a first set with no pods begins no application:
    object: {spec: {roles: {head: {count: 0}}}}
    findings: []
  a first set for another scheduler begins none:
    object: {spec: {roles: {head: {template: {spec: {schedulerName: other}}}}}}
    findings: [E_QUEUE_BYPASS at spec.roles.head]
  a later set that matches another entry of the members must reach its queue by itself:
    policy:
      yunikorn:
        members: [{match: {podSelector: {matchLabels: {role: head}}}, defaultQueue: root.shop}, {defaultQueue: root.other}]
    object: {spec: {roles: {workers: {template: {metadata: {labels: {queue: root.shop}}}}}}}
    findings: [E_QUEUE_FORBIDDEN at spec.roles.workers | root.shop]
  a later set runs in the first one's queue and under its user, and must fit that user's limit:
    object:
      spec:
        roles:
          head:
            template:
              metadata: {labels: {queue: root.closed}, annotations: {yunikorn.apache.org/user.info: '{"user": "alice"}'}}
          workers:
            template:
              metadata: {labels: {queue: null}}
              spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]}
    explained: [{queue: root.closed}, {queue: root.closed}]
    findings: [E_QUEUE_QUOTA at spec.roles.workers | alice]
  a queue that rejects the first set is reported for that set alone:
    facts: [{ConfigMap: yunikorn/yunikorn-configs, data: {queues.yaml: "partitions: [{queues: [{name: web}]}]"}}]
    object: {spec: {roles: {workers: {template: {metadata: {labels: {queue: null}}}}}}}
    findings: [E_QUEUE_REJECTED at spec.roles.head]
    notChecked: []

  a later set must name one of the first set's task groups:
    object:
      spec:
        roles:
          head: &gang
            template:
              metadata:
                annotations: {yunikorn.apache.org/task-groups: '[{"name": "head", "minMember": 1, "minResource": {}}]'}
          workers: &worker
            template: {metadata: {labels: {queue: null}, annotations: {yunikorn.apache.org/task-group-name: workers}}}
    findings: [W_QUEUE_GANG at spec.roles.workers | no task group is named workers]
  with gangs disabled, only that is told:
    facts: [{ConfigMap: yunikorn/yunikorn-defaults, data: {service.disableGangScheduling: "true"}}]
    object: {spec: {roles: {head: *gang, workers: *worker}}}
    findings: [W_QUEUE_GANG at spec.roles.head | disableGangScheduling]
  a later set that carries task groups too is judged by its own:
    object:
      spec:
        roles:
          head: *gang
          workers:
            template:
              metadata:
                labels: {queue: null}
                annotations:
                  yunikorn.apache.org/task-group-name: workers
                  yunikorn.apache.org/task-groups: '[{"name": "workers", "minMember": 1, "minResource": {}}]'
    findings: []
---
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data: {queues.yaml: "partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: shop}, {name: other}]}]}]"}
object: {SparkApplication: shop/etl, spec: {driver: {labels: {queue: root.shop}}, executor: {labels: {queue: root.other}}}}
cases:
  Spark gives its executors the driver's id, so they may not name another queue:
    findings: [E_QUEUE_APP_CONFLICT at spec.executor.labels.queue]
  they may if the driver alone is given an id that outranks Spark's:
    object: {spec: {driver: {labels: {applicationId: etl}}}}
    findings: []
