by: server
facts: [{Node: a}]
policy:
  workloadKinds:
    - {apiVersion: example.com/v1, kind: Trainer, resource: trainers, podSets: [{each: spec.roles, template: pod, count: size}]}
object: {Trainer: shop/model, apiVersion: example.com/v1}
cases:
  a declared kind is judged by its templates:
    object:
      spec: {roles: {worker: {size: 5, pod: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}}}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.roles.worker.size | room for 4]
    notChecked: []
    explained: [{podSet: worker, pod: {kind: Pod, metadata: {namespace: shop, generateName: model-}}}]
  one without a template is not checked:
    findings: []
    notChecked: ["placement: it has no pod template"]
  a pod is explained under its own name:
    object: {Pod: shop/web}
    explained: [{podSet: null, pod: {metadata: {name: web, generateName: null}}}]
---
by: server
policy: {yunikorn: {members: [{allowedQueues: [root.shop]}]}}
facts:
  - {Node: a}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - name: default
            placementrules: [{name: provided}]
            queues: [{name: root, submitacl: "*", queues: [{name: shop, resources: {max: {vcore: 2}}}, {name: other}]}]
  - {PodGroup: shop/pair, spec: {schedulingPolicy: {gang: {minCount: 2}}}}
  - {PodGroup: shop/trio, spec: {schedulingPolicy: {gang: {minCount: 3}}}}
object: {Deployment: shop/web, replicas: 3, requests: {cpu: 1}, labels: {queue: root.shop}, spec: {strategy: {type: Recreate}}}
cases:
  one field that is at fault for several pod sets is reported once:
    object:
      SparkApplication: shop/etl
      spec: {image: spark, batchScheduler: yunikorn, batchSchedulerOptions: {queue: root.other}, driver: {}, executor: {}}
    findings: [E_QUEUE_FORBIDDEN at spec.batchSchedulerOptions.queue]
  so is a queue label that the head and the workers take from their cluster:
    object:
      RayCluster: shop/ray
      labels: {yunikorn.apache.org/queue: root.other}
      spec:
        headGroupSpec: {template: &template {spec: {containers: [{name: main, image: ray}]}}}
        workerGroupSpecs: [{groupName: small, replicas: 1, template: *template}]
    findings: [E_QUEUE_FORBIDDEN at metadata.labels]
  replicas that are all one gang must fit their queue together:
    object: {pod: {schedulingGroup: {podGroupName: trio}}}
    findings: [E_QUEUE_QUOTA at spec.replicas | the 3 pods, W_QUEUE_GANG]
  replicas beyond the gang still count, and only wait:
    object: {pod: {schedulingGroup: {podGroupName: pair}}}
    findings: [W_QUEUE_TOTAL at spec.replicas | the 3 pods, W_QUEUE_GANG]
---
facts: [{Node: a}]
cases:
  a selector that Spark's driver and executors share is blamed once, where it is written:
    object: {SparkApplication: shop/etl, spec: {image: spark, nodeSelector: {disk: ssd}, driver: {}, executor: {}}}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.nodeSelector | Widen spec.nodeSelector]
