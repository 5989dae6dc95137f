by: audit
policy: {rules: {soft-placement: enforce}}
facts: [{Node: a}, {StatefulSet: shop/db}]
object: {Pod: shop/db-0, owner: StatefulSet/db, node: a}
cases:
  a controller's workload is left to its owner:
    facts: [{Deployment: shop/web}]
    object: {ReplicaSet: shop/web-1, owner: Deployment/web, pod: {nodeSelector: {disk: ssd}}}
    verdict: {examined: false, passedOver: its owner is judged in its place}
  a pod that is like its workload has nothing to report:
    findings: []
    verdict: {examined: true, passedOver: null}
  a violation that only the pod has is reported on it:
    object:
      pod: &wish {topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]}
    findings: [E_SOFT_PLACEMENT | StatefulSet db does not have this fault]
  one that its workload has too is left to that:
    facts: [{StatefulSet: shop/cache, pod: *wish}]
    object: {Pod: shop/cache-0, owner: StatefulSet/cache, pod: *wish}
    findings: []
  a waiting pod is told that no node can take it:
    object: {node: null, pod: {nodeSelector: {disk: ssd}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | StatefulSet db does not have this fault]
  a pod that has a node is not:
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: []
---
by: audit
policy: {priority: [{className: high, match: {kinds: [Deployment], names: [web]}}]}
facts: [{Node: a}, {PriorityClass: high, value: 100}]
object: {Pod: shop/web-5d8f7c-x2x4z, owner: ReplicaSet/web-5d8f7c, node: a, labels: {pod-template-hash: 5d8f7c}}
cases:
  where no ReplicaSet is known, a pod's hash tells its Deployment:
    unknown: [ReplicaSet]
    findings: [W_MUTATION_MISSING at spec.priorityClassName | high]
  it is then no pod of a bare ReplicaSet:
    unknown: [ReplicaSet]
    policy: &for-replica-sets {priority: [{className: high, match: {kinds: [ReplicaSet]}}]}
    findings: []
  the pod of a ReplicaSet that is known to have no owner is that ReplicaSet's:
    policy: *for-replica-sets
    facts: [{ReplicaSet: shop/web-5d8f7c}]
    findings: [W_MUTATION_MISSING at spec.priorityClassName | high]
