by: server
as: alice
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Pod: shop/web, pod: {schedulerName: yunikorn}}
  - {Pod: shop/other}
object: {Binding: shop/web, target: {kind: Node, name: a}}
cases:
  no one but YuniKorn may bind a pod that waits for it:
    findings: [E_QUEUE_BYPASS at target | the pod web waits for YuniKorn]
  YuniKorn may bind its own pod:
    as: system:serviceaccount:yunikorn:yunikorn-admin
    findings: []
    verdict: {examined: true}
  anyone may bind a pod of another scheduler:
    object: {Binding: shop/other}
    findings: []
---
by: server
as: alice
policy: {yunikorn: {members: [{defaultQueue: root.shop}]}}
facts: [{Node: a}, {DaemonSet: shop/agent}]
object: {Pod: shop/web, owner: DaemonSet/agent, labels: {queue: root.shop}, pod: {schedulerName: yunikorn}}
old: {owner: null}
cases:
  a team cannot give its pod a DaemonSet as an owner afterwards:
    findings: &false-owner ["E_QUEUE_BYPASS at metadata.ownerReferences [Error] | no DaemonSet made it"]
  a team cannot give a running pod such an owner either:
    object: {node: a}
    findings: *false-owner
  a DaemonSet may adopt a pod that has a node:
    as: system:serviceaccount:kube-system:daemon-set-controller
    object: {node: a}
    findings: []
  a DaemonSet may not adopt a pod that still waits, since YuniKorn would evict others for it:
    as: system:serviceaccount:kube-system:daemon-set-controller
    findings: *false-owner
  a pod that always had that owner can be edited:
    old: {owner: DaemonSet/agent, labels: {tier: old}}
    findings: []
  a pod may get an owner of another kind:
    object: {owner: ReplicaSet/web}
    findings: []
  an add-on's pod may get a DaemonSet as its owner:
    object: {Pod: kube-system/web}
    findings: []
