# The running pod makes root.shop.batch a parent, so a pod that names it falls through to root.default.
by: server
policy: {yunikorn: {members: [{allowedQueues: [root.shop.*]}]}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - {ReplicaSet: shop/web, labels: {queue: root.shop.batch}}
  - {Pod: shop/deep, node: a, labels: {queue: root.shop.batch.deep, applicationId: deep}, pod: {schedulerName: yunikorn}}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{placementrules: [{name: provided, create: true}],
        queues: [{name: root, submitacl: '*', queues: [{name: shop, parent: true}, {name: default}]}]}]
object: {Pod: shop/web-a, labels: {queue: root.shop.batch}, pod: {schedulerName: yunikorn}}
cases:
  a pod that a dynamic queue diverts into a forbidden one is refused, even if a controller makes it:
    as: system:kube-controller-manager
    object: {owner: ReplicaSet/web}
    findings: ["E_QUEUE_FORBIDDEN | [Error] | would reach the queue root.default", "E_QUEUE_MISMATCH | Controller]"]
  a controller's pod that names a forbidden queue itself is only warned:
    as: system:kube-controller-manager
    object: {owner: ReplicaSet/web, labels: {queue: root.default}}
    findings: ["E_QUEUE_FORBIDDEN | Controller]"]
  a pod's last scheduling gate cannot be lifted while it would be diverted:
    old: {pod: {schedulingGates: [{name: example.com/wait}]}}
    findings: ["E_QUEUE_FORBIDDEN | [Error] | root.default"]
  one gate of two can be lifted:
    old: {pod: {schedulingGates: [{name: example.com/wait}, {name: example.com/quota}]}}
    object: {pod: {schedulingGates: [{name: example.com/wait}]}}
    findings: []
  a pod that had no gate can be edited:
    old: {labels: {tier: old}}
    findings: []
  a path that begins with ROOT is taken as one name, and the pod is told:
    policy: {yunikorn: {members: []}}
    object: {labels: {queue: ROOT.shop}}
    findings: [E_QUEUE_MISMATCH | would land in root.root_dot_shop]

  a pod that would make a queue waits for the latest pods, one of which could divert it:
    object: {labels: {queue: root.shop.new}}
    reads: [pods]
  a workload that would make a queue does not wait, since its pods are checked later:
    object: {Deployment: shop/web, labels: {queue: root.shop.new}}
    reads: []
  a pod for a configured queue does not wait:
    policy: {yunikorn: {members: []}}
    object: {labels: {queue: root.default}}
    reads: []
