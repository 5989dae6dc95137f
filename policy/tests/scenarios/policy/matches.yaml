by: live
facts: [{Node: a}, {Namespace: shop}, {Pod: shop/runner-x2x4z, node: a}]
object: {SchedulingPolicy: default}
cases:
  a selector on the label that every namespace gets for its name is of use:
    object:
      spec: {overrides: [{match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}, mode: warn}]}
    findings: []
  one that fits no namespace is warned of:
    object: {spec: {overrides: [{match: {namespaceSelector: {matchLabels: {tier: trial}}}, mode: warn}]}}
    findings: ["W_POLICY_UNUSED at spec.overrides[0].match | no namespace"]
  a name is of use if it fits a running pod, with or without its suffix:
    object:
      spec:
        overrides:
          - {match: {names: [runner]}, mode: warn}
          - {match: {names: ["runner-*"]}, mode: warn}
          - {match: {names: [run]}, mode: warn}
    findings: ["W_POLICY_UNUSED at spec.overrides[2].match | no workload"]
  one unused entry is found among a hundred:
    facts: [{Deployment: "shop/web-#", times: 99}]
    object: {spec: {overrides: [{times: 100, of: {match: {names: ["web-#"]}, mode: warn}}]}}
    findings: ["W_POLICY_UNUSED at spec.overrides[99].match"]
---
facts: [{PriorityClass: high, value: 100}]
policy: {priority: [{className: high, match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}}]}
cases:
  a selector on a namespace's name needs no facts to match:
    object: {Pod: shop/web}
    admitted: {spec: {priorityClassName: high}}
  it matches no other namespace:
    object: {Pod: other/web}
    admitted: {spec: {priorityClassName: null}}
---
by: server
facts:
  - {Node: a}
  - {Namespace: shop, labels: {tier: paid}}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - name: default
            placementrules: [{name: provided}]
            queues:
              - name: root
                submitacl: "*"
                queues: [{name: shop, resources: {guaranteed: {vcore: 1}}}, {name: web, resources: {guaranteed: {vcore: 1}}}]
object: {Pod: shop/web}
cases:
  a member can be chosen by a label value that its namespace lacks:
    policy:
      yunikorn:
        members:
          - match: {namespaceSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [trial]}]}}
            defaultQueue: root.shop
    explained: [{queue: root.shop}]
  or by the label for its name, though the manifest does not have it:
    policy:
      yunikorn:
        members: [{match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}, defaultQueue: root.shop}]
    explained: [{queue: root.shop}]
  a refusal by members that are chosen by name does not rest on the namespace:
    policy: {yunikorn: {members: [{match: {namespaces: [other]}, defaultQueue: root.web}]}}
    failing: [Namespace]
    verdict: {allowed: false}
  one by members that are chosen by label does:
    policy: {yunikorn: {members: [{match: {namespaceSelector: {matchLabels: {tier: trial}}}, defaultQueue: root.web}]}}
    failing: [Namespace]
    verdict: {allowed: true}
  each namespace that a member lists needs its queue:
    object:
      SchedulingPolicy: default
      spec: {yunikorn: {members: [{match: {namespaces: [shop, other]}, defaultQueue: "root.{namespace}"}]}}
    findings: ["W_QUEUE_MISSING at spec.yunikorn.members[0] | root.other"]
  a class that only some get lets them keep what they borrow:
    facts: [&high {PriorityClass: high, value: 100}]
    object: {SchedulingPolicy: default, spec: {yunikorn: {}, priority: [{className: high, match: {namespaces: [shop]}}]}}
    findings: ["W_QUEUE_PREEMPTION at spec.priority[0]"]
  a class that all get does not:
    facts: [*high]
    object: {SchedulingPolicy: default, spec: {yunikorn: {}, priority: [{className: high}]}}
    findings: []
---
by: live
facts: [{Node: a}, {Node: small, allocatable: {cpu: 1}}]
object: {SchedulingPolicy: default, spec: {placement: {pins: [{match: {names: [web]}, node: small}]}}}
cases:
  a pin that cannot hold a workload is warned of for Flagger's copy of it too, whoever applies the policy:
    as: ada
    facts:
      - {Deployment: shop/web, replicas: 0}
      - {Canary: shop/web, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
      - {Deployment: shop/web-primary, owner: Canary/web, requests: {cpu: 2}}
    findings: [Deployment shop/web-primary]
  what a pinned workload lacks costs the policy no read:
    facts: [{Deployment: shop/web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: gone}}]}}]
    reads: []
  stored workloads do not get the queue rights of whoever applies the policy:
    as: ada
    facts:
      - {Deployment: shop/web}
      - ConfigMap: yunikorn/yunikorn-configs
        data: {queues.yaml: "partitions: [{name: default, queues: [{name: root, queues: [{name: shop, submitacl: ada}]}]}]"}
    object: {spec: {placement: null, yunikorn: {members: [{defaultQueue: root.shop}]}}}
    findings: [W_POLICY_STRANDS | shop/web | the user nobody]
