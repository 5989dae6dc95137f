by: server
facts: [{Node: a}]
object: {Pod: shop/web, pod: {nodeSelector: {pool: spot}}}
cases:
  a node pool's taint keeps a pod out:
    policy:
      placement:
        nodePools: &tainted [{name: spot, labels: {pool: spot}, taints: [{key: spot, value: "yes", effect: NoSchedule}]}]
    verdict: {allowed: false}
  a pod that tolerates it may use the pool:
    policy: {placement: {nodePools: *tainted}}
    object: {pod: {tolerations: [{key: spot, value: "yes", effect: NoSchedule}]}}
    verdict: {allowed: true}
  a taint that is only a preference keeps none out:
    policy: {placement: {nodePools: [{name: spot, labels: {pool: spot}, taints: [{key: spot, effect: PreferNoSchedule}]}]}}
    verdict: {allowed: true}
  a toleration that another webhook adds counts for a template, for any value by default:
    policy: {placement: {nodePools: *tainted, addedTolerations: [{key: spot}]}}
    object: &template {Deployment: shop/web, pod: {nodeSelector: {pool: spot}}}
    verdict: {allowed: true}
  one for another value does not:
    policy: {placement: {nodePools: *tainted, addedTolerations: [{key: spot, value: "no"}]}}
    object: *template
    verdict: {allowed: false}
