by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: "partitions: [{placementrules: [{name: provided, create: true}], queues: [{name: root, submitacl: '*'}]}]"
object:
  Job: shop/etl
  labels: {queue: root.shop}
  annotations: &gang {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 2, "minResource": {"cpu": "2"}}]'}
cases:
  parameters that are separated by a space are read:
    object:
      annotations: {yunikorn.apache.org/schedulingPolicyParameters: placeholderTimeoutInSeconds=60 gangSchedulingStyle=Hard}
    findings: []
  parameters that are separated by a comma are not:
    object:
      annotations: {yunikorn.apache.org/schedulingPolicyParameters: "placeholderTimeoutInSeconds=60,gangSchedulingStyle=Hard"}
    findings: [W_QUEUE_GANG | cannot read all of the schedulingPolicyParameters | !The operator]
  a queue that is no label value cannot go on placeholders:
    object: {labels: {queue: null}, annotations: {yunikorn.apache.org/queue: "root.shop:etl"}}
    findings: ['W_QUEUE_GANG | "root.shop:etl" is no legal label value']
  a CronJob's gang may not have a fixed id:
    object: {CronJob: shop/etl, labels: {queue: root.shop, applicationId: etl}, annotations: *gang}
    findings: [W_QUEUE_GANG | the id etl | gets no placeholders]
  a fixed id is no better for ending in a hash:
    object: {CronJob: shop/etl, labels: {queue: root.shop, applicationId: etl-0123456789abcdef}, annotations: *gang}
    findings: [W_QUEUE_GANG | gets no placeholders]
  a CronJob's gang with no id gets a new one for each run:
    object: {CronJob: shop/etl, labels: {queue: root.shop}, annotations: *gang}
    findings: []
  a Job's gang may have a fixed id:
    object: {labels: {applicationId: etl}}
    findings: []

  placeholders are counted by their own size, and not by the pod's:
    object: {annotations: {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 3, "minResource": {"cpu": "2"}}]'}}
    findings: [W_QUEUE_GANG | the nodes hold only 2 of the 3 placeholders | !The operator]
  placeholders are counted even where the pod has too many requirements to be placed:
    object:
      annotations: {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 3, "minResource": {"cpu": "2"}}]'}
      pod: {volumes: [{times: 513, of: {name: "v#", emptyDir: {}}}]}
    findings: [W_QUEUE_GANG | only 2 of the 3 placeholders]
  groups that fit one by one must also fit together:
    object:
      annotations:
        yunikorn.apache.org/task-groups: >
          [{"name": "a", "minMember": 1, "minResource": {"cpu": "3"}}, {"name": "b", "minMember": 1, "minResource": {"cpu": "2"}}]
    findings: [W_QUEUE_GANG | not all 2 placeholders at once]
  a group that does not fit by itself is the only one reported:
    object:
      annotations:
        yunikorn.apache.org/task-groups: >
          [{"name": "a", "minMember": 2, "minResource": {"cpu": "3"}}, {"name": "b", "minMember": 1, "minResource": {"cpu": "2"}}]
    findings: [W_QUEUE_GANG | only 1 of the 2 placeholders of the task group a]
  where gang warnings refuse, an update may not leave more placeholders without room:
    policy: {refuse: [W_QUEUE_GANG]}
    old: {annotations: {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 5, "minResource": {"cpu": "1"}}]'}}
    object: {annotations: {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 4, "minResource": {"cpu": "2"}}]'}}
    verdict: {allowed: false}
  an update may leave as many without room as before:
    policy: {refuse: [W_QUEUE_GANG]}
    old: {annotations: {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 3, "minResource": {"cpu": "2"}}]'}}
    object: {annotations: {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 5, "minResource": {"cpu": "1"}}]'}}
    verdict: {allowed: true}
  where an operator writes the task groups, the help says so:
    object:
      SparkApplication: shop/etl
      spec:
        batchScheduler: yunikorn
        batchSchedulerOptions: {queue: root.shop}
        executor: {gpu: {name: nvidia.com/gpu, quantity: 1}}
    policy: {rules: {placement: "off"}}
    findings: [W_QUEUE_GANG at spec.batchScheduler | Write the task groups yourself | The operator works out the task groups]
---
# An admission policy may add tolerations, but presumably not one that the pod has had to write out.
by: server
policy: {yunikorn: {}}
facts:
  - {Namespace: shop}
  - {ConfigMap: yunikorn/yunikorn-configs}
  - {Node: a, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}
  - MutatingAdmissionPolicy: tolerate
    spec:
      matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
      reinvocationPolicy: Never
      mutations:
        - patchType: JSONPatch
          jsonPatch:
            expression: '[JSONPatch{op: "add", path: "/spec/tolerations/-", value: {"key": "spot", "operator": "Exists"}}]'
object:
  Job: shop/etl
  annotations: {yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 1, "minResource": {"cpu": "1"}}]'}
cases:
  placeholders need no toleration that the pod does without:
    findings: []
  placeholders need a toleration that the pod writes out:
    object: {pod: &tolerant {tolerations: [{key: dedicated, operator: Exists}]}}
    findings: [W_QUEUE_GANG | no node takes a placeholder of the task group all]
  a task group with that toleration has room:
    object:
      pod: *tolerant
      annotations:
        yunikorn.apache.org/task-groups: >
          [{"name": "all", "minMember": 1, "minResource": {"cpu": "1"},
            "tolerations": [{"key": "dedicated", "operator": "Exists"}]}]
    findings: []
---
by: server
as: system:serviceaccount:yunikorn:yunikorn-admin
policy:
  yunikorn: {}
  placement:
    datasets: [{name: orders, path: /data/orders, node: b}]
facts:
  - {Node: a}
  - {Node: b}
  - {Job: shop/etl}
  - Pod: shop/etl-a
    owner: Job/etl
    annotations: {yunikorn.apache.org/task-group-name: readers}
    container: {volumeMounts: [{name: orders, mountPath: /orders}]}
    pod: {schedulerName: yunikorn, volumes: [{name: orders, hostPath: {path: /data/orders}}]}
object:
  Pod: shop/tg-etl
  owner: Pod/etl-a
  annotations: {internal.yunikorn.apache.org/placeholder: "true", yunikorn.apache.org/task-group-name: readers}
  pod: {schedulerName: yunikorn}
cases:
  a placeholder is steered to the data of the pod whose place it holds:
    changes: [dataset orders, steered]
  a placeholder of another task group is not:
    object: &writers {annotations: {yunikorn.apache.org/task-group-name: writers}}
    changes: []
  a placeholder of any task group follows the pin of the gang's workload:
    policy: {placement: {pins: [{match: {names: [etl]}, node: a, reason: licence}]}}
    object: *writers
    changes: [licence, licence, steered]
---
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a, allocatable: {nvidia.com/gpu: 1}, spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}}
  - ConfigMap: yunikorn/yunikorn-configs
    data: {queues.yaml: "partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: default, resources: {max: {nvidia.com/gpu: 4}}}]}]}]"}
object:
  Job: train
  container: {resources: {limits: {nvidia.com/gpu: 1}}}
  pod: {tolerations: [{key: nvidia.com/gpu, operator: Exists}]}
  annotations:
    yunikorn.apache.org/task-group-name: all
    yunikorn.apache.org/task-groups: '[{"name": "all", "minMember": 1, "minResource": {"nvidia.com/gpu": "1"}}]'
cases:
  a placeholder does not have its pod's tolerations:
    findings: [W_QUEUE_GANG | no node takes a placeholder]
  but gets the one that the cluster adds for a device:
    policy: {placement: {extendedResourceToleration: true}}
    findings: []
