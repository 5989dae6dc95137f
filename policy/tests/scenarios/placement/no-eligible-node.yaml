policy: {rules: {rollout: "off"}}
object: {Deployment: web}
cases:
  a missing label is told with its field, and with how to declare nodes that may come:
    facts: [{Node: a}]
    object: &moon {pod: {nodeSelector: {site: moon}}}
    findings:
      - E_PLACEMENT_UNSATISFIABLE | 1 node is eligible (1 lacks site=moon) | Widen spec.template.spec.nodeSelector | nodePools
  equal nodes are each counted:
    facts: [{Node: "n#", times: 3}]
    object: *moon
    findings: [E_PLACEMENT_UNSATISFIABLE | 0 of 3 nodes are eligible (3 lack site=moon)]
  an open inventory needs no pool declared:
    policy: {placement: {inventory: open}}
    facts: [{Node: a}]
    object: *moon
    findings: [W_PLACEMENT_UNAVAILABLE | an autoscaler may add such nodes | !nodePools | !inventory to complete]
  an inventory that is only guessed to be open can be closed:
    facts: [{Node: a, labels: {karpenter.sh/nodepool: general}}]
    object: *moon
    findings: [W_PLACEMENT_UNAVAILABLE | set the policy's placement.inventory to complete]
  a taint may be tolerated by a webhook that the policy does not list:
    facts: [{Node: a, spec: {taints: [{key: spot, effect: NoSchedule}]}}]
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.template.spec.tolerations | Add a toleration | placement.addedTolerations]
  the taint of a requested device may be tolerated by the API server:
    facts: [{Node: a, allocatable: {example.com/gpu: 1}, spec: {taints: [{key: example.com/gpu, effect: NoSchedule}]}}]
    object: &gpu {container: {resources: {limits: {example.com/gpu: 1}}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | placement.extendedResourceToleration | !addedTolerations]
  three taints are all named:
    facts: [{Node: "n#", times: 3, spec: &own-taint {taints: [{key: "team-#", effect: NoSchedule}]}}]
    findings: [E_PLACEMENT_UNSATISFIABLE | 3 have the taint team-0 | team-2 | !or another]
  a fourth is not:
    facts: [{Node: "n#", times: 4, spec: *own-taint}]
    findings: [E_PLACEMENT_UNSATISFIABLE | 4 have the taint team-0 | or another | !team-3]
  a resource that no node has may be one that the scheduler ignores:
    facts: [{Node: a}]
    object: *gpu
    findings: [E_PLACEMENT_UNSATISFIABLE | has no example.com/gpu | placement.ignoredResources]
  a resource of which a node has too little is not:
    facts: [{Node: a, allocatable: {example.com/gpu: 1}}]
    object: {container: {resources: {limits: {example.com/gpu: 2}}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | has 1 example.com/gpu of the 2 asked | !ignoredResources]
  nor is one of Kubernetes' own:
    facts: [{Node: a}]
    object: {container: {resources: {limits: {hugepages-2Mi: 2Mi, memory: 1Gi}}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | has no hugepages-2Mi | !ignoredResources]
  a node that has the device is a nearer miss than one that lacks it:
    facts: [{Node: a}, {Node: b, allocatable: {example.com/gpu: 1}, spec: {taints: [{key: spot, effect: NoSchedule}]}}]
    object: *gpu
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.template.spec.tolerations | the nearest miss is b]
  a request that fits no node may be lowered without fitting yet:
    facts: [{Node: a}]
    object: {requests: {cpu: 6}}
    old: {requests: {cpu: 7}}
    findings: [E_PLACEMENT_UNSATISFIABLE | NoWorse]
    verdict: {allowed: true}
  it may not be raised:
    facts: [{Node: a}]
    object: {requests: {cpu: 6}}
    old: {requests: {cpu: 5}}
    verdict: {allowed: false}
---
facts: [{Node: a, labels: {site: home}}]
cases:
  a node is said to have the label that the pod avoids:
    object:
      Pod: web
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: site, operator: NotIn, values: [home]}]}]
    findings: [E_PLACEMENT_UNSATISFIABLE | 1 has site=home]
  a node is said to lack a label that must exist:
    object:
      Pod: web
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]
    findings: [E_PLACEMENT_UNSATISFIABLE | 1 lacks the label disk]
  a node is said to be excluded by name:
    object:
      Pod: web
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: NotIn, values: [a]}]}]
    findings: [E_PLACEMENT_UNSATISFIABLE | 1 is excluded by name]
---
object:
  Deployment: web
  pod: &never
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [{key: site, operator: Exists}, {key: site, operator: DoesNotExist}]
            - matchExpressions: [{key: disk, operator: Exists}, {key: disk, operator: DoesNotExist}]
cases:
  alternatives that each contradict themselves are refused with no node known:
    findings: [E_PLACEMENT_UNSATISFIABLE | can never hold | !empty terms]
  a DaemonSet is not refused for matching no node:
    object: {DaemonSet: agent, pod: *never}
    findings: []
---
facts:
  - {RuntimeClass: sandbox, handler: runsc, scheduling: {nodeSelector: {sandbox: gvisor}}}
  - {Node: b, labels: {site: home}}
object: {Pod: web, pod: {runtimeClassName: sandbox, nodeSelector: {site: home}}}
cases:
  the help names the class that rules out the nodes which the pod selects:
    facts: [{Node: a, labels: {sandbox: gvisor}}]
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.nodeSelector | Other nodes are ruled out by RuntimeClass sandbox.]
  it does so though the pod's own labels rule them out too:
    facts: [{Node: a, labels: {sandbox: gvisor, disk: ssd}}]
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | Other nodes are ruled out by RuntimeClass sandbox.]
  the class is not blamed for a label that no node has:
    facts: [{Node: a, labels: {sandbox: gvisor}}]
    object: {pod: {nodeSelector: {site: mars}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | !ruled out]
  a class that no node serves is for an operator to mend:
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.runtimeClassName | Ask an operator about RuntimeClass sandbox | !nodePools]
---
object: {Pod: web, pod: {nodeSelector: {rack: rakc-7}}}
cases:
  a misspelt value is guessed among a hundred:
    facts: [{Node: "n#", times: 100, labels: {rack: "rack-#"}}]
    findings: ["E_PLACEMENT_UNSATISFIABLE | Did you mean rack=rack-7?"]
  among more, the closest is only the next in a series:
    facts: [{Node: "n#", times: 101, labels: {rack: "rack-#"}}]
    findings: [E_PLACEMENT_UNSATISFIABLE | !Did you mean]
  a value that a node has is no misspelling:
    facts: [{Node: a, labels: {rack: rack-7}}]
    object: {requests: {cpu: 5}, pod: {nodeSelector: {rack: rack-7}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | !Did you mean]
