by: server
policy: {yunikorn: {members: [{defaultQueue: root.shop, allowedQueues: [root.both]}]}}
facts:
  - {Namespace: shop}
  - {Node: a, allocatable: {nvidia.com/gpu: 2, nvidia.com/mig-1g.5gb: 7, nvidia.com/nic: 1}}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: shop, resources: {max: {nvidia.com/gpu: 1}}},
        {name: both, resources: {max: {nvidia.com/gpu: 1, nvidia.com/mig-1g.5gb: 2}}}]}]}]
object: {Pod: shop/web}
cases:
  a slice of a GPU escapes the limit on whole ones:
    object: {container: &slice {resources: {limits: {nvidia.com/mig-1g.5gb: 1}}}}
    findings: [W_QUEUE_UNLIMITED | the limit on nvidia.com/gpu in root.shop does not count its nvidia.com/mig-1g.5gb]
  a slice that has a limit of its own does not escape:
    object: {container: *slice, labels: {queue: root.both}}
    findings: []
  another device of the same vendor is no slice:
    object: {container: {resources: {limits: {nvidia.com/nic: 1}}}}
    findings: []
  GPUs from a resource claim escape the limit:
    policy: {yunikorn: {resourceClaims: true}, rules: {placement: "off", startup: "off"}}
    object: {pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}
    findings: [W_QUEUE_UNLIMITED at spec.resourceClaims | GPUs that its resource claims provide]

  a container that requests no GPU may not ask the runtime for them:
    object: {container: {env: &all [{name: NVIDIA_VISIBLE_DEVICES, value: all}], resources: {limits: {cpu: 1}}}}
    findings: &unrequested ["E_QUEUE_BYPASS at spec.containers[0].env[0] | NVIDIA_VISIBLE_DEVICES"]
  a limit of zero GPUs does not excuse the variable:
    object: {container: {env: *all, resources: {limits: {nvidia.com/gpu: 0}}}}
    findings: *unrequested
  a container that requests a GPU may set the variable:
    object: {container: {env: *all, resources: {limits: {nvidia.com/gpu: 1}}}}
    findings: []
---
by: server
policy: {yunikorn: {}, rules: {placement: "off"}}
facts:
  - {Namespace: shop}
  - {Node: a, allocatable: {example.com/gpu: 0}}
  - {DeviceClass: gpu.example.com, spec: {extendedResourceName: example.com/gpu}}
object: {Pod: shop/web, container: {resources: {limits: {example.com/gpu: 1}}}}
cases:
  YuniKorn never starts a pod whose device only a DeviceClass supplies:
    findings: [W_PLACEMENT_UNAVAILABLE at spec.containers | only the DeviceClass gpu.example.com supplies example.com/gpu]
  it starts the pod once a node offers the device too:
    facts: [{Node: b, allocatable: {example.com/gpu: 1}}]
    findings: []
  a pod that wants no such device is not concerned:
    object: {container: null, requests: {cpu: 1}}
    findings: []
---
by: server
policy: {yunikorn: {}}
facts: [{Node: a, allocatable: {example.com/fpga: 0}}]
object:
  ConfigMap: yunikorn/yunikorn-configs
  data:
    queues.yaml: >
      partitions: [{queues: [{name: web, resources: {max: &one {example.com/fpga: 1}}},
      {name: shop, parent: true, resources: {max: *one}, childtemplate: {resources: {max: *one}}}]}]
cases:
  a limit on a resource of which the nodes have none is reported, with each queue once:
    findings: ["W_QUEUE_UNLIMITED | : root.web, root.shop limits example.com/fpga, which no node offers"]
  a limit on a resource that a node offers is not:
    facts: [{Node: b, allocatable: {example.com/fpga: 1}}]
    findings: []
  where more nodes may come, they may bring the resource:
    policy: {placement: {inventory: open}}
    findings: []
