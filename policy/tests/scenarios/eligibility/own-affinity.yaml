# A node holds one of the two pods.
facts: [{Node: a}, {Node: b}]
object: {StatefulSet: web, replicas: 2, labels: {role: front}, requests: {cpu: 3}}
cases:
  pods that can only join each other must all fit on one node:
    object:
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - &together {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    findings: [E_PLACEMENT_UNSATISFIABLE at spec.replicas | room for 1]
  they need not if the pods of other workloads would do:
    object:
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{<<: *together, labelSelector: {matchLabels: {role: front}}}]
    findings: []
  they need not if the term lists another namespace too:
    object:
      pod:
        affinity:
          podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{<<: *together, namespaces: [default, other]}]}
    findings: []
  they need not if the term selects all namespaces:
    object:
      pod: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{<<: *together, namespaceSelector: {}}]}}}
    findings: []
  they need not if the term is keyed by each pod's index:
    object:
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{<<: *together, matchLabelKeys: [apps.kubernetes.io/pod-index]}]
    findings: []
  they need not if the term leaves them out by a label that the controller sets:
    facts: [{Pod: helper-a, node: a, labels: {app: web}}, {Pod: helper-b, node: b, labels: {app: web}}]
    object:
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {app: web}
                  matchExpressions: [{key: apps.kubernetes.io/pod-index, operator: DoesNotExist}]
    findings: []
---
by: live
facts: [{Node: a}]
cases:
  a StatefulSet's pods may join its first pod by the name that the controller gives it:
    object:
      StatefulSet: web
      pod: &near-the-first
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: &node kubernetes.io/hostname
                labelSelector: {matchLabels: {statefulset.kubernetes.io/pod-name: web-0}}
    findings: []
  a Deployment's pods get no such label, and so find no companion:
    object: {Deployment: web, pod: *near-the-first}
    findings: &alone [W_NEIGHBOUR_CONFLICT | no known pod or workload has those labels]
  a Job's pods may join each other by the Job's name:
    object:
      Job: load
      pod: &near-the-job
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: *node, labelSelector: {matchLabels: {job-name: load}}}]
    findings: []
  a Deployment that seeks a Job's pods is warned when there is no Job:
    object: {Deployment: web, pod: *near-the-job}
    findings: *alone
  or only a Job of another name:
    facts: [{Job: backup}]
    object: {Deployment: web, pod: *near-the-job}
    findings: *alone
  it finds the Job by that label, though no template shows it:
    facts: [{Job: load}]
    object: {Deployment: web, pod: *near-the-job}
    findings: []
---
facts: [{Node: a}]
object: {Deployment: web, spec: {strategy: {type: Recreate}}}
cases:
  pods that repel only other revisions may share a node:
    object:
      replicas: 2
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: &node kubernetes.io/hostname, labelSelector: &web {matchLabels: {app: web}},
                 mismatchLabelKeys: [pod-template-hash]}
    verdict: {allowed: true}
  a pod that repels the very pods that it seeks is refused:
    object:
      pod:
        affinity:
          podAffinity: &db
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: *node, labelSelector: {matchLabels: {app: db}}}]
          podAntiAffinity: *db
    findings: [E_PLACEMENT_UNSATISFIABLE | repels every pod that its affinity asks for]
  if those are its own kind, the first of them may go anywhere:
    object:
      pod:
        affinity:
          podAffinity: &own {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: *node, labelSelector: *web}]}
          podAntiAffinity: *own
    findings: []
---
facts: [{Node: a}]
object: {StatefulSet: web, replicas: 2, container: {ports: [{containerPort: 80, hostPort: 80}]}}
cases:
  an update may keep the limit that left too little room:
    old: {container: {image: "app:1"}}
    verdict: {allowed: true}
  it may not trade that limit for another:
    object:
      container: null
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    old: {pod: null, container: {ports: [{containerPort: 80, hostPort: 80}]}}
    verdict: {allowed: false}
---
facts: [{Node: a}]
object: {StatefulSet: web, replicas: 2}
cases:
  pods that shun only other revisions share a node:
    object:
      pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
        {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, mismatchLabelKeys: [controller-revision-hash]}]}}}
    findings: []
  pods that shun every other pod do not:
    object:
      pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
        {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, mismatchLabelKeys: [apps.kubernetes.io/pod-index]}]}}}
    findings: [E_PLACEMENT_UNSATISFIABLE]
  a label that these pods never get spares none of them:
    object:
      pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
        {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, mismatchLabelKeys: [job-name]}]}}}
    findings: [E_PLACEMENT_UNSATISFIABLE]
