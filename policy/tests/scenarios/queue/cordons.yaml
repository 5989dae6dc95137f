by: server
policy: {yunikorn: {}}
facts: [{Node: a, spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}}]
object: {Pod: shop/web, pod: {tolerations: [{operator: Exists}]}}
cases:
  a pod that tolerates a cordon is told that YuniKorn skips the node all the same:
    findings: [W_QUEUE_CORDON at spec.tolerations | (a)]
  a pod with too many requirements to be placed is not told of the cordon:
    object: {pod: {volumes: [{times: 513, of: {name: "v#", emptyDir: {}}}]}}
    findings: []
  a pod that names its node is told only that it skips YuniKorn:
    object: {pod: {nodeName: a}}
    findings: [E_QUEUE_BYPASS at spec.nodeName]
