by: live
policy: {yunikorn: {}}
facts:
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - queues: [{name: default, submitacl: '*'}]
object:
  ConfigMap: yunikorn/yunikorn-configs
  data:
    queues.yaml: |
      partitions:
        - queues: [{name: default, submitacl: '*', resources: {max: {vcore: 1}}}]
cases:
  a lower maximum strands a workload whose pod no longer fits:
    facts: [&web {Deployment: shop/web, requests: {cpu: 2}}]
    findings: [W_QUEUE_STRANDS | breaks Deployment shop/web | 2 cpu]
  that is told even though YuniKorn's own namespace is excluded:
    scope: excluded
    facts: [*web]
    findings: [W_QUEUE_STRANDS | breaks Deployment shop/web]
  a workload of an exempt namespace is not stranded:
    policy: {exemptNamespaces: [shop]}
    facts: [*web]
    findings: []
  nor is one of a system namespace:
    facts: [{<<: *web, Deployment: kube-system/web}]
    findings: []
  nor one with an exception from the queue rule:
    policy: {exceptions: [{rule: queue, match: {names: [web]}, reason: it keeps the default scheduler}]}
    facts: [*web]
    findings: []
  nor one that names another scheduler:
    facts: [{<<: *web, pod: {schedulerName: volcano}}]
    findings: []
  nor a DaemonSet that the policy keeps out of the queues:
    policy: {yunikorn: {routeDaemonSets: false}}
    facts: [{DaemonSet: shop/agent, requests: {cpu: 2}}]
    findings: []
  nor a pod that runs already:
    facts: [{Pod: shop/web, node: a, requests: {cpu: 2}, pod: {schedulerName: yunikorn}}]
    findings: []
