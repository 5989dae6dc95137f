by: server
policy:
  yunikorn: {routeDaemonSets: false, members: [{defaultQueue: root.shop}]}
facts:
  - {Node: "n#", times: 2}
  - {PriorityClass: high, value: 1}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{queues: [{name: root, submitacl: '*',
        queues: [{name: shop, resources: {max: {vcore: 4}}}, {name: other}]}]}]
object: {DaemonSet: shop/agent, requests: {cpu: 1}}
cases:
  a team's DaemonSet may not request a device:
    object: {container: {resources: {limits: {nvidia.com/gpu: 1}}}}
    facts: [{Node: gpu, allocatable: {nvidia.com/gpu: 1}}]
    policy: {rules: {placement: "off"}}
    findings: [E_QUEUE_BYPASS at spec.template.spec.containers | no queue would count the nvidia.com/gpu]
  a request for none of a device is no request:
    object: {container: {resources: {limits: {nvidia.com/gpu: 0}}}}
    findings: []

  a team's DaemonSet may not have a class above zero:
    object: &high {pod: {priorityClassName: high}}
    findings: &evicts [E_QUEUE_BYPASS at spec.template.spec.priorityClassName | with the class high]
  it may have a class of zero:
    facts: [{PriorityClass: plain, value: 0}]
    object: {pod: {priorityClassName: plain}}
    findings: []
  it may have a class that never preempts:
    facts: [{PriorityClass: patient, value: 100, preemptionPolicy: Never}]
    object: {pod: {priorityClassName: patient}}
    findings: []
  it may have the cluster's default class:
    facts: [{PriorityClass: standard, value: 100, globalDefault: true}]
    object: {pod: {priorityClassName: standard}}
    findings: []
  it may have the class that the policy gives it:
    policy: {priority: [{className: high, match: {names: [agent]}}]}
    object: *high
    findings: []
  it may not have a class that the policy gives only to others:
    policy: {priority: [{className: high, match: {names: [other]}}]}
    object: *high
    findings: *evicts
  a system class is refused once, as a reserved one:
    object: {pod: {priorityClassName: system-node-critical}}
    findings: [E_PRIORITY_RESERVED]

  a namespace's DaemonSets may fill its queue's maximum together:
    facts: [{DaemonSet: shop/logs, requests: {cpu: 1}}]
    findings: []
  together they may not exceed it:
    facts: [{DaemonSet: shop/logs, requests: {cpu: 1500m}}, {DaemonSet: shop/idle}]
    findings: ["E_QUEUE_QUOTA | other DaemonSets, the 6 pods would take more than root.shop allows"]

  with no default queue, a DaemonSet cannot count against another team's queue:
    policy: &no-default {yunikorn: {members: [{allowedQueues: [root.shop]}]}}
    object: {labels: {queue: root.other}}
    findings: [E_QUEUE_FORBIDDEN | root.other]
  a DaemonSet that takes no room needs no queue to count against:
    policy: *no-default
    object: {labels: {queue: root.other}, requests: {cpu: 0}}
    findings: []
  with a default queue, the queue that a DaemonSet names plays no part:
    object: {labels: {queue: root.other}, requests: {cpu: 3}}
    findings: [E_QUEUE_QUOTA | its 2 pods would take more than root.shop allows]
