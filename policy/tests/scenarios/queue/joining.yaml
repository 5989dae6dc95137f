# Only alice may submit to root.closed, and her application etl runs there.
by: server
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - ConfigMap: yunikorn/yunikorn-configs
    data: {queues.yaml: "partitions: [{queues: [{name: closed, submitacl: alice}, {name: default, submitacl: '*'}]}]"}
  - Pod: shop/driver
    node: a
    labels: {queue: root.closed, applicationId: etl}
    annotations: &alice {yunikorn.apache.org/user.info: '{"user": "alice"}'}
    pod: &routed {schedulerName: yunikorn}
object: {Pod: shop/worker, labels: {queue: root.closed, applicationId: etl}, pod: *routed}
cases:
  an account of the namespace joins, though it could not use the queue itself:
    as: system:serviceaccount:shop:etl
    findings: []
    notChecked: []
  another person may not join:
    as: bob
    object: {labels: {queue: null}}
    findings: [E_QUEUE_APP_CONFLICT | under the user alice (pod driver)]
  a person who poses as the application's user is refused for that alone:
    as: bob
    object: {annotations: *alice}
    findings: [E_QUEUE_BYPASS | names the user alice]
  anyone may join an application whose user is nobody:
    as: bob
    facts: [{Pod: shop/first, node: a, labels: {applicationId: open}, pod: *routed}]
    object: {labels: {queue: null, applicationId: open}}
    findings: []
  whoever runs an audit is not taken for the author of a stored pod:
    by: audit
    as: bob
    findings: []
  a generated id gives a pod none of the rights of the application that has it:
    as: system:serviceaccount:shop:etl
    facts:
      - Pod: shop/cache
        node: a
        labels: {queue: root.closed, applicationId: shop-cache-0123456789abcdef}
        annotations: *alice
        pod: *routed
    object: {labels: {queue: null, applicationId: shop-cache-0123456789abcdef}}
    findings: ["E_QUEUE_APP_CONFLICT | in the queue root.closed (pod cache), not root.default"]
  a pod may name the queue that the first pod named, though that one landed elsewhere:
    facts: [{Pod: shop/first, node: a, labels: {queue: root.gone, applicationId: lost}, pod: *routed}]
    object: {labels: {queue: root.gone, applicationId: lost}}
    findings: []
  a workload joins another's application as a pod does:
    object: {Deployment: shop/web, labels: {queue: root.closed, applicationId: etl}}
    findings: []
  a workload's own pods do not get its template into a queue that is closed to it:
    facts:
      - {StatefulSet: shop/web}
      - {Pod: shop/web-0, owner: StatefulSet/web, node: a, labels: &web {queue: root.closed, applicationId: web},
         annotations: *alice, pod: *routed}
    object: {StatefulSet: shop/web, labels: *web}
    findings: [E_QUEUE_MISMATCH, E_QUEUE_APP_CONFLICT]
---
# The application web began in root.old, which the policy now allows only to pods labelled tier=old.
by: server
policy:
  yunikorn:
    members:
      - {match: {podSelector: {matchLabels: {tier: old}}}, defaultQueue: root.old}
      - {defaultQueue: root.shop}
facts:
  - {Node: a}
  - {Namespace: shop}
  - {ReplicaSet: shop/web}
  - {ReplicaSet: shop/other}
  - ConfigMap: yunikorn/yunikorn-configs
    data: {queues.yaml: "partitions: [{queues: [{name: root, submitacl: '*', queues: [{name: shop}, {name: old}]}]}]"}
  - {Pod: shop/web-a, owner: ReplicaSet/web, node: a, labels: {tier: old, queue: root.old, applicationId: web},
     pod: &routed {schedulerName: yunikorn}}
as: system:kube-controller-manager
object: {Pod: shop/web-b, owner: ReplicaSet/web, labels: {applicationId: web}, pod: *routed}
cases:
  a controller's pod joins its siblings, though it matches another entry of the members:
    changes: [yunikorn.apache.org/queue | root.old]
    findings: []
  another workload's pod does not:
    object: {Pod: shop/other-a, owner: ReplicaSet/other}
    changes: [yunikorn.apache.org/queue | root.shop]
  a pod may not join a service in a queue that is now forbidden:
    policy: &moved {yunikorn: {members: [{defaultQueue: root.shop}]}}
    as: alice
    object: {owner: null}
    findings: [E_QUEUE_FORBIDDEN | root.old]
  that service's own controller may still replace its pods:
    policy: *moved
    findings: []

  a pod with a written id gets its default queue only after a look at the latest pods:
    as: alice
    object: {owner: null, labels: {applicationId: new}}
    reads: [pods]
  a controller's pod needs no such look:
    object: {labels: {applicationId: new}}
    reads: []
  a template needs no such look:
    object: {Deployment: shop/new, labels: {applicationId: new}}
    reads: []
  a pod with a generated id needs no such look:
    as: alice
    object: {owner: null, labels: {applicationId: null}}
    reads: []
---
by: server
as: alice
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - {Namespace: shop}
  - {Namespace: other}
  - {ReplicaSet: shop/web}
  - {ConfigMap: yunikorn/yunikorn-configs}
object: {Pod: shop/web-a, labels: {applicationId: other-web-0123456789abcdef}}
cases:
  an id that looks generated for another namespace is refused:
    findings: [E_QUEUE_APP_CONFLICT | looks like one that is generated for another namespace]
  a controller's pod is not told so, since its workload was:
    as: system:kube-controller-manager
    object: {owner: ReplicaSet/web}
    findings: []
  an id with a shorter hash does not look generated:
    object: {labels: {applicationId: other-web-0123456789abcde}}
    findings: []
  an id whose ending is not hexadecimal does not look generated:
    object: {labels: {applicationId: other-web-0123456789abcdeg}}
    findings: []
  an id that looks generated for a namespace that is not known is reported as not checked:
    unknown: [Namespace]
    object: {labels: {applicationId: web-cache-0123456789abcdef}}
    notChecked: [queue | no namespaces known, queue | Namespace shop is not known]
