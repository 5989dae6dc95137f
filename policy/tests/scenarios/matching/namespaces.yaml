# The Deployment fits no node, so only an override lets it through.
policy: {overrides: [{mode: warn, match: {namespaces: [shop], namespaceSelector: {matchLabels: {tier: trial}}}}]}
facts: [{Node: a}]
object: {Deployment: shop/web, requests: {cpu: 5}}
cases:
  a workload matches if its namespace has the name and the labels:
    facts: [{Namespace: shop, labels: {tier: trial}}]
    verdict: {allowed: true, wouldRefuse: true}
  the name alone is not enough:
    facts: [{Namespace: shop}]
    verdict: {allowed: false}
  nor are the labels:
    facts: [{Namespace: other, labels: {tier: trial}}]
    object: {Deployment: other/web}
    verdict: {allowed: false}
  if the labels are not known, the milder mode holds:
    verdict: {allowed: true, wouldRefuse: true}
  unknown labels do not help a workload that another field rules out:
    object: {Deployment: other/web}
    verdict: {allowed: false}
---
# An object that makes no pods: a queue configuration that cannot be read.
policy: {yunikorn: {namespace: shop}}
facts: [{Namespace: shop, labels: {tier: trial}}]
object: {ConfigMap: shop/yunikorn-configs, data: {queues.yaml: "partitions: ["}}
cases:
  with no override a broken queue configuration is refused:
    findings: &refused ["E_QUEUE_CONFIG_INVALID | [Error]"]
  an override of its namespace by name covers it:
    policy: {overrides: [{mode: warn, match: {namespaces: [sh*]}}]}
    findings: &admitted ["E_QUEUE_CONFIG_INVALID | Mode]"]
  one of another namespace does not:
    policy: {overrides: [{mode: warn, match: {namespaces: [other]}}]}
    findings: *refused
  an override of its namespace by labels covers it:
    policy: {overrides: [{mode: warn, match: {namespaceSelector: &trial {matchLabels: {tier: trial}}}}]}
    findings: *admitted
  one of other labels does not:
    policy: {overrides: [{mode: warn, match: {namespaceSelector: {matchLabels: {tier: paid}}}}]}
    findings: *refused
  nor does one of its labels and another namespace's name:
    policy: {overrides: [{mode: warn, match: {namespaces: [other], namespaceSelector: *trial}}]}
    findings: *refused
  an override that gives names is only about workloads:
    policy: {overrides: [{mode: warn, match: {namespaces: [shop], names: ["*"]}}]}
    findings: *refused
