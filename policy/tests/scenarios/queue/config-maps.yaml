by: server
policy: {yunikorn: {}}
object: {ConfigMap: yunikorn/yunikorn-configs, data: {queues.yaml: "partitions: 7"}}
cases:
  a queue configuration that YuniKorn cannot read is refused:
    findings: [E_QUEUE_CONFIG_INVALID]
    verdict: {examined: true}
  another ConfigMap of YuniKorn's namespace may hold anything:
    object: {ConfigMap: yunikorn/other}
    findings: []
  an object of another kind may have the name of YuniKorn's ConfigMap:
    object: {Secret: yunikorn/yunikorn-configs, data: {queues.yaml: Nw==}}
    findings: []
  a file with no namespace is taken to be YuniKorn's, as Helm renders it:
    by: check
    object: {ConfigMap: yunikorn-configs}
    findings: [E_QUEUE_CONFIG_INVALID]
  in a cluster, the namespace of the request decides:
    object: {ConfigMap: yunikorn-configs}
    findings: []
  turning bypassAuth on gets a warning:
    object: {data: {queues.yaml: null, admissionController.accessControl.bypassAuth: "true"}}
    findings: [W_QUEUE_CONFIG_TRAP | bypassAuth]
  turning bypassAuth off gets none:
    object: {data: {queues.yaml: null, admissionController.accessControl.bypassAuth: "false"}}
    findings: []

  twelve traps are all listed:
    object:
      data:
        queues.yaml: >
          partitions: [{queues: [{name: root, submitacl: 'a:1,a:2,a:3,a:4,a:5,a:6,a:7,a:8,a:9,b:1,b:2,b:3'}]}]
    findings: [a:1, a:2, a:3, a:4, a:5, a:6, a:7, a:8, a:9, b:1, b:2, b:3]
  further traps are only counted:
    object:
      data:
        queues.yaml: >
          partitions: [{queues: [{name: root, submitacl: 'a:1,a:2,a:3,a:4,a:5,a:6,a:7,a:8,a:9,b:1,b:2,b:3,b:4'}]}]
    findings: [a:1, a:2, a:3, a:4, a:5, a:6, a:7, a:8, a:9, b:1, b:2, b:3, W_QUEUE_CONFIG_TRAP | in 1 place]
---
by: server
facts:
  - {Namespace: shop}
  - {ConfigMap: yunikorn/yunikorn-configs, data: {queues.yaml: "partitions: [{queues: [{name: shop}]}]"}}
object: {SchedulingPolicy: default}
cases:
  a policy that names a queue which cannot exist gets a warning:
    object: {spec: {yunikorn: {members: [{defaultQueue: root.gone}]}}}
    findings: ["W_QUEUE_MISSING at spec.yunikorn.members[0] | root.gone"]
  a policy that names a configured queue gets none:
    object: {spec: {yunikorn: {members: [{defaultQueue: root.shop}]}}}
    findings: []
