# A mark is the digest of a requirement that the gate added: ce196c0ffb9d1fc0 for node a, and 314bb68d5a1303c5 for node b.
by: server
policy: {placement: {datasets: [{name: media, node: a, path: /srv/media}]}}
facts: [{Node: a, labels: {site: home}}, {Node: b}]
object: {Pod: web, pod: {volumes: [{name: media, hostPath: {path: /srv/media}}]}}
cases:
  a pod is tied to its dataset's node, and marked:
    changes: [nodeAffinity | it is tied down by dataset media, "placegate.io/steered | ce196c0ffb9d1fc0"]
  a pod that has both is left as it is:
    object:
      annotations: {placegate.io/steered: ce196c0ffb9d1fc0}
      pod: &on-a
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: &only-a
              nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
    changes: []
  an audit does not ask a running pod for the mark:
    by: audit
    object: {node: a, pod: *on-a}
    findings: []
  a restored pod follows its dataset to another node:
    object: &restored
      annotations: {placegate.io/steered: 314bb68d5a1303c5}
      pod:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [b]}]}]
    findings: []
    admitted:
      metadata: {annotations: {placegate.io/steered: ce196c0ffb9d1fc0}}
      spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: *only-a}}}
  a restored pod is set free once there is no dataset:
    policy: {placement: {datasets: null}}
    object: *restored
    admitted: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: null}}}}
---
by: server
policy: {placement: {pins: [{match: {namespaces: [default], names: [db]}, node: a, reason: repair}]}}
facts: [{Node: a}, {Node: b}]
object: {StatefulSet: db, pod: {volumes: [{name: data, hostPath: {path: /srv/db}}]}}
old: {}
cases:
  a pin that moves a running pod leaves its host path behind:
    facts: [{Pod: db-0, node: b, owner: StatefulSet/db}]
    findings: [W_HOST_PATH | the pin moves the pod to a | /srv/db stays behind]
  a pin to the node on which it runs moves nothing:
    facts: [{Pod: db-0, node: a, owner: StatefulSet/db}]
    findings: []
---
facts: [{Node: a}]
object: {SchedulingPolicy: default}
cases:
  a policy is warned of a dataset on a missing node:
    object: {spec: {placement: {datasets: [{name: media, node: gone, path: /srv/media}]}}}
    findings: ["W_POLICY_NODE_MISSING at spec.placement.datasets[0].node | no node is named gone"]
  and of a pin to one:
    object: {spec: {placement: {pins: [{match: {namespaces: [shop]}, node: gone, reason: repair}]}}}
    findings: ["W_POLICY_NODE_MISSING at spec.placement.pins[0].node | the pin does nothing"]
  and of an address pool that no node can announce:
    object: {spec: {placement: {addressPools: [{name: lan, nodeSelector: {site: moon}}]}}}
    findings: ["W_POLICY_NODE_MISSING at spec.placement.addressPools[0].nodeSelector | no node has site=moon"]
  five stranded workloads are named, and a command lists the others:
    facts:
      - {Node: b, allocatable: {cpu: 64}}
      - {Deployment: "shop/web-#", times: 7, requests: {cpu: 5}}
    object: {spec: {placement: {pins: [{match: {namespaces: [shop]}, node: a, reason: repair}]}}}
    findings:
      - W_POLICY_STRANDS | shop/web-0
      - W_POLICY_STRANDS | shop/web-1
      - W_POLICY_STRANDS | shop/web-2
      - W_POLICY_STRANDS | shop/web-3
      - W_POLICY_STRANDS | shop/web-4
      - W_POLICY_STRANDS | 2 other workloads | List them with `placegate audit
