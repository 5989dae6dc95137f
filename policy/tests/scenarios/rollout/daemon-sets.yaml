by: server
facts: [{Node: a}, {Node: b, allocatable: {cpu: 8}}]
object: {DaemonSet: agent, spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
cases:
  a DaemonSet may surge where each node holds two of its pods:
    object: {requests: {cpu: 2}}
    findings: []
  it stalls on a node that holds only one:
    object: {requests: {cpu: 3}}
    findings: [W_ROLLOUT_STALLS at spec.updateStrategy.rollingUpdate | each ask for 3 cpu | a does not hold two]
  without a surge, room for one is enough:
    object: {requests: {cpu: 3}, spec: {updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}}
    findings: []
  a quota that its pods fill exactly stalls the surge:
    facts: [{ResourceQuota: pods, spec: {hard: {pods: 2}}}]
    findings: [W_ROLLOUT_STALLS | with one more]
  a quota with room for one more does not:
    facts: [{ResourceQuota: pods, spec: {hard: {pods: 3}}}]
    findings: []
  a quota that is too small even without the surge is not blamed on the rollout:
    facts: [{ResourceQuota: pods, spec: {hard: {pods: 1}}}]
    findings: [W_POD_REJECTED]
  a DaemonSet that matches no node has no rollout for a quota to stall:
    facts: [{ResourceQuota: pods, spec: {hard: {pods: 0}}}]
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: [W_PLACEMENT_UNAVAILABLE, W_POD_REJECTED]
