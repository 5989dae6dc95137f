by: server
facts:
  - {Node: a}
  - {PriorityClass: high, value: 100}
object: {Job: shop/batch}
cases:
  a Terminating quota counts pods with a deadline:
    facts: [&terminating {ResourceQuota: shop/none, spec: {hard: {pods: 0}, scopes: [Terminating]}}]
    object: &with-a-deadline {pod: {activeDeadlineSeconds: 60}}
    findings: &refused ["W_POD_REJECTED | one pod would take 1 of pods, where ResourceQuota none allows 0"]
  and no others:
    facts: [*terminating]
    findings: []
  a NotTerminating quota counts pods with no deadline:
    facts: [&lasting {ResourceQuota: shop/none, spec: {hard: {pods: 0}, scopes: [NotTerminating]}}]
    findings: *refused
  and not those with one:
    facts: [*lasting]
    object: *with-a-deadline
    findings: []
  a BestEffort quota counts pods that request nothing:
    facts: [&best-effort {ResourceQuota: shop/none, spec: {hard: {pods: 0}, scopes: [BestEffort]}}]
    findings: *refused
  and not those that request memory:
    facts: [*best-effort]
    object: {requests: {memory: 1Gi}}
    findings: []
  a NotBestEffort quota counts pods that request CPU:
    facts: [&sized {ResourceQuota: shop/none, spec: {hard: {pods: 0}, scopes: [NotBestEffort]}}]
    object: {requests: {cpu: 1}}
    findings: *refused
  and not those that request nothing:
    facts: [*sized]
    findings: []
  a quota on a class counts the pods that name it:
    facts:
      - &of-high
        ResourceQuota: shop/none
        spec: {hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}
    object: {pod: {priorityClassName: high}}
    findings: *refused
  and not pods with no class:
    facts: [*of-high]
    findings: []
  it counts those that get the class by default:
    facts:
      - {PriorityClass: usual, value: 1, globalDefault: true}
      - ResourceQuota: shop/none
        spec: {hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [usual]}]}}
    findings: *refused
