# Two replicas that keep apart, on two nodes.
by: server
facts: [{Node: a}, {Node: b}, {ReplicaSet: web-v1, owner: Deployment/web, labels: &v1 {app: web, pod-template-hash: v1}}]
object:
  Deployment: web
  replicas: 2
  pod: &unscoped
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: &node kubernetes.io/hostname, labelSelector: &web {matchLabels: {app: web}}}
old: {container: {image: "app:1"}}
cases:
  pods that started without the revision key block the rollout:
    facts:
      - &older {Pod: web-a, owner: ReplicaSet/web-v1, node: a, labels: *v1, pod: *unscoped}
      - &other {Pod: web-b, owner: ReplicaSet/web-v1, node: b, labels: *v1, pod: *unscoped}
    findings: [W_ROLLOUT_STALLS | blocked by 2 running pods without the revision key pod-template-hash]
  they do not where there is a spare node:
    facts: [*older, *other, {Node: c}]
    findings: []
  nor where nodes may be added:
    facts: [*older, *other]
    policy: {placement: {inventory: open}}
    findings: []
  pods that have the key do not block it:
    facts:
      - Pod: web-a
        owner: ReplicaSet/web-v1
        node: a
        labels: *v1
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: *node, labelSelector: *web, matchLabelKeys: [pod-template-hash]}
    findings: []
  nor do pods whose terms are about other workloads or other namespaces:
    facts:
      - Pod: web-a
        owner: ReplicaSet/web-v1
        node: a
        labels: *v1
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: *node, labelSelector: {matchLabels: {app: db}}}
                - {topologyKey: *node, labelSelector: *web, namespaces: [other]}
    findings: []
  the pods of another workload that keep apart are none of its concern:
    facts:
      - Pod: db
        node: a
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: *node, labelSelector: {matchLabels: {app: db}}}]
    findings: []
