policy: {yunikorn: {}}
facts:
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - queues:
              - {name: default, submitacl: '*', resources: {max: {vcore: 4}}}
cases:
  a DaemonSet has one pod for each node:
    facts: [{Node: n#, times: 5}]
    object: &agent {DaemonSet: agent, requests: {cpu: 1}}
    findings: [W_QUEUE_PREEMPTION, W_QUEUE_TOTAL | the 5 pods can never all run in root.default | 5 cpu | is 4]
  it fits with one node fewer:
    facts: [{Node: n#, times: 4}]
    object: *agent
    findings: [W_QUEUE_PREEMPTION]
  an autoscaler's maximum must fit:
    facts: [&web {Deployment: web, requests: {cpu: 1}, spec: {strategy: {type: Recreate}}}]
    object:
      HorizontalPodAutoscaler: web
      spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
    findings: [W_QUEUE_TOTAL | the 5 pods that HorizontalPodAutoscaler web may ask for | 5 cpu]
  a maximum that fills the queue exactly does:
    facts: [*web]
    object: {HorizontalPodAutoscaler: web, spec: {scaleTargetRef: *target, maxReplicas: 4}}
    findings: []
  pods that must run together are refused if only some fit:
    object:
      PyTorchJob: train
      spec:
        pytorchReplicaSpecs:
          Master: &one
            replicas: 1
            template: {spec: {containers: [{name: pytorch, image: app, resources: {requests: {cpu: 1}}}]}}
          Worker: {<<: *one, replicas: 4}
    findings: [E_QUEUE_QUOTA at spec.pytorchReplicaSpecs.Worker.replicas | the 5 pods that must run together | 5 cpu]
  they are admitted if they fill the queue exactly:
    object: {PyTorchJob: train, spec: {pytorchReplicaSpecs: {Master: *one, Worker: {<<: *one, replicas: 3}}}}
    findings: []
  the pods of a Job can take turns:
    object: {Job: batch, replicas: 5, requests: {cpu: 1}}
    findings: []
  the steps of a workflow take turns, and are not added up:
    object:
      Workflow: build
      spec:
        entrypoint: all
        templates:
          - {name: all, steps: [[{name: first, template: first}], [{name: second, template: second}]]}
          - {name: first, container: &large {image: app, resources: {requests: {cpu: 3}}}}
          - {name: second, container: *large}
    findings: []
  a new Knative revision needs room beside the old one:
    object:
      Service: web
      apiVersion: serving.knative.dev/v1
      spec:
        template:
          metadata: {annotations: {autoscaling.knative.dev/min-scale: "2"}}
          spec: {containers: [{image: app, resources: {requests: {cpu: 1500m}}}]}
    findings: [W_QUEUE_TOTAL | the next rollout would stall | must add 2 pods | Let its revisions scale to zero]
---
policy: {yunikorn: {}, refuse: [W_QUEUE_TOTAL]}
facts:
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - queues:
              - {name: default, submitacl: '*', resources: {max: {vcore: 4}}}
object:
  RayCluster: ray
  spec:
    headGroupSpec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 1}}}]}}}
    workerGroupSpecs:
      - &idle
        groupName: workers
        replicas: 0
        template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 6}}}]}}
cases:
  where the policy refuses it, an idle group that is too large cannot grow:
    old:
      spec:
        workerGroupSpecs:
          - {<<: *idle, template: {spec: {containers: [{name: main, image: app, resources: {requests: {cpu: 5}}}]}}}
    verdict: {allowed: false}
  it can stay as it is:
    old: {labels: {version: one}}
    verdict: {allowed: true}
