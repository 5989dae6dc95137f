by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{queues: [{name: shop, submitacl: '*'}, {name: web, submitacl: '*'}, {name: closed, submitacl: bob}]}]
object: {Pod: shop/web, labels: {queue: root.closed}}
cases:
  a pod with no user is told that ACLs see nobody, and which queues are open:
    findings: ["E_QUEUE_REJECTED | open to this workload: root.shop, root.web. | sees the user nobody"]
  a pod with a user is not told of nobody:
    object: {annotations: {yunikorn.apache.org/user.info: '{"user": "alice"}'}}
    findings: [E_QUEUE_REJECTED | !nobody]
  a pod whose queue is missing is not told of nobody either:
    object: {labels: {queue: root.gone}}
    findings: [E_QUEUE_REJECTED | !sees the user]
  only the queues that both the ACLs and the policy allow are offered:
    policy: {yunikorn: {members: [{allowedQueues: [root.shop, root.closed]}]}}
    findings: ["E_QUEUE_REJECTED | open to this workload: root.shop."]
  a user whose name YuniKorn rejects is told what a name may hold:
    object: {annotations: {yunikorn.apache.org/user.info: '{"user": "1001", "groups": ["dev"]}'}}
    findings: [E_QUEUE_REJECTED | starts with a letter]
  with no default partition, only an operator can help:
    facts: [{ConfigMap: yunikorn/yunikorn-configs, data: {queues.yaml: "partitions: [{name: other, queues: []}]"}}]
    findings: [E_QUEUE_REJECTED | Ask an operator to correct YuniKorn's configuration]
  when an invalid configuration is stored, the last valid one stays in force:
    facts: [{ConfigMap: yunikorn/yunikorn-configs, data: {queues.yaml: "partitions: 7"}}]
    findings: [E_QUEUE_REJECTED | no ACL on root.closed]

  ten open queues are all listed:
    facts:
      - ConfigMap: yunikorn/yunikorn-configs
        data:
          queues.yaml: >
            partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e},
            {name: f}, {name: g}, {name: h}, {name: i}, {name: j}]}]}]
    findings: ["E_QUEUE_REJECTED | root.i, root.j. | !and more"]
  an eleventh open queue is left out:
    facts:
      - ConfigMap: yunikorn/yunikorn-configs
        data:
          queues.yaml: >
            partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e},
            {name: f}, {name: g}, {name: h}, {name: i}, {name: j}, {name: k}]}]}]
    findings: ["E_QUEUE_REJECTED | root.i, root.j, and more."]
  among thousands of queues, the help names the command that lists them:
    facts:
      - ConfigMap: yunikorn/yunikorn-configs
        data:
          queues.yaml: >
            partitions: [{queues: [
            {name: a, queues: &q5 [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}]},
            {name: b, queues: &q24 [{name: a, queues: *q5}, {name: b, queues: *q5}, {name: c, queues: *q5},
            {name: d, queues: *q5}]},
            {name: c, queues: &q75 [{name: a, queues: *q24}, {name: b, queues: *q24}, {name: c, queues: *q24}]},
            {name: d, queues: &q228 [{name: a, queues: *q75}, {name: b, queues: *q75}, {name: c, queues: *q75}]},
            {name: e, queues: &q687 [{name: a, queues: *q228}, {name: b, queues: *q228}, {name: c, queues: *q228}]},
            {name: f, queues: *q687}, {name: g, queues: *q687}]}]
    findings: [E_QUEUE_REJECTED | placegate queues -n shop]
---
by: server
policy: {yunikorn: {members: [{defaultQueue: root.shop}]}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: >
        partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: shop}, {name: other}, {name: default}]}]}]
object: {Deployment: shop/web, labels: {queue: root.other}}
cases:
  a default queue that is missing is named as the policy's choice:
    policy: {yunikorn: {members: [{defaultQueue: root.gone, allowedQueues: [root.default]}]}}
    object: {labels: null}
    findings: ["E_QUEUE_MISMATCH | names root.gone, the policy's default for it, but would land in root.default"]
  a default queue's short name is allowed wherever a parent rule puts it:
    policy: {yunikorn: {members: [{defaultQueue: batch}]}}
    facts:
      - ConfigMap: yunikorn/yunikorn-configs
        data:
          queues.yaml: >
            partitions: [{placementrules: [{name: provided, parent: {name: fixed, value: teams}}],
            queues: [{name: teams, parent: true, submitacl: '*', queues: [{name: batch}]}]}]
    object: {labels: null}
    findings: []
    explained: [{queue: root.teams.batch}]
  a workload that was stored in a forbidden queue cannot be scaled up:
    scale: [1, 2]
    findings: [E_QUEUE_FORBIDDEN at spec.replicas | Error | root.other]
  with no members, a workload in any queue can be scaled up:
    policy: {yunikorn: {members: []}}
    scale: [1, 2]
    findings: []
  a Canary does not answer for the queue of its target:
    facts: [{Deployment: shop/web, labels: {queue: root.other}}]
    object: {Canary: shop/web, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
    findings: []
---
by: server
policy: {yunikorn: {}}
facts: [{Node: a}, {ConfigMap: yunikorn/yunikorn-configs, data: {queues.yaml: "partitions: secret"}}]
cases:
  a configuration that was never usable is reported as a gap, without quoting it:
    object: {Pod: shop/web}
    findings: []
    notChecked: [queue | configuration is not usable | !secret]
---
by: audit
policy: {yunikorn: {}}
facts:
  - {ConfigMap: yunikorn/yunikorn-configs}
  - {Node: a}
  - {Namespace: shop}
  - {ReplicaSet: shop/web-1, owner: Deployment/web}
  - {Pod: shop/web-1-a, owner: ReplicaSet/web-1, node: a, labels: {app: web}, pod: {schedulerName: yunikorn}}
object: {Deployment: shop/web}
cases:
  a pod that the scheduler has in another queue than the configuration gives is reported:
    realQueues: {shop/web-1-a: root.old}
    findings: [W_QUEUE_DRIFT | the pod web-1-a in root.old | would go to root.shop]
  a pod that is where the configuration puts it is not:
    realQueues: {shop/web-1-a: root.shop}
    findings: []
