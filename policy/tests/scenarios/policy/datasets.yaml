by: live
facts:
  - {Node: a}
  - StatefulSet: shop/web
    pod: &volume {volumes: [{name: media, hostPath: {path: /mnt/media}}]}
    container: &mount {volumeMounts: [{name: media, mountPath: /media}]}
  - {Pod: shop/web-0, owner: StatefulSet/web, node: a, labels: {app: web}, pod: *volume, container: *mount}
object: {SchedulingPolicy: default, spec: {placement: {datasets: [{name: media, node: nas, path: /mnt/media}]}}}
cases:
  a dataset cannot tie a running workload to a node that does not exist:
    findings:
      - E_POLICY_NODE_MISSING at spec.placement.datasets[0].node [Error] | no node is named nas | StatefulSet shop/web
      - W_POLICY_NODE_MISSING
      - W_POLICY_STRANDS
  the gate does not name that workload:
    by: server
    object: {metadata: {namespace: ""}}
    findings: [E_POLICY_NODE_MISSING | the next pod of a running workload to it, W_POLICY_NODE_MISSING, W_POLICY_STRANDS]
  the refusal needs the API server's word that the node is missing:
    failing: [Node]
    verdict: {allowed: true}
    notChecked: ["policy: | nas could not be read", "placement: | nas could not be read"]
  a node that exists is accepted:
    facts: [{Node: nas}]
    findings: []
  nothing is refused where the nodes are not known:
    unknown: [Node]
    verdict: {allowed: true}
  a tie that the old policy had too is only warned of:
    old: {spec: {contact: Ask the platform team.}}
    findings: [W_POLICY_NODE_MISSING]
  so is one that warn mode does not make:
    object: {spec: {mode: warn}}
    findings: [W_POLICY_NODE_MISSING]
  and one in an exempt namespace:
    object: {spec: {exemptNamespaces: [shop]}}
    findings: [W_POLICY_NODE_MISSING]
---
by: live
facts: [{Node: a}]
object: {SchedulingPolicy: default, spec: {placement: {datasets: [{name: media, node: nas, path: /mnt/media}]}}}
cases:
  a workload that has no pods does not hold the policy back:
    facts:
      - StatefulSet: shop/web
        pod: &volume {volumes: [{name: media, hostPath: {path: /mnt/media}}]}
        container: &mount {volumeMounts: [{name: media, mountPath: /media}]}
    verdict: {allowed: true}
  nor does a DaemonSet, which is never tied:
    facts:
      - {DaemonSet: shop/scan, pod: *volume, container: *mount}
      - {Pod: shop/scan-x2x4z, owner: DaemonSet/scan, node: a, labels: {app: scan}}
    findings: [W_POLICY_NODE_MISSING]
  nor does a workload of a system namespace:
    facts:
      - {StatefulSet: kube-system/web, pod: *volume, container: *mount}
      - {Pod: kube-system/web-0, owner: StatefulSet/web, node: a, labels: {app: web}}
    findings: [W_POLICY_NODE_MISSING]
  a dataset that nothing mounts is warned of:
    facts: [{Node: nas}]
    findings: ["W_POLICY_UNUSED at spec.placement.datasets[0].path"]
  a volume inside it counts as a use:
    facts: [{Node: nas}, {PersistentVolume: films, spec: {hostPath: {path: /mnt/media/films}}}]
    findings: []
  what a stored workload lacks costs the policy no read:
    facts:
      - {Node: nas}
      - {StatefulSet: shop/web, pod: *volume, container: *mount}
      - {Deployment: shop/db, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: gone}}]}}
    reads: []
    notChecked: []
