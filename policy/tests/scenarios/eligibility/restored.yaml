# A restore creates objects without their owners. Each pin shows which workload an object is taken for.
policy:
  placement:
    pins:
      - {match: {kinds: [Deployment], names: [web]}, node: a, reason: the Deployment}
      - {match: {kinds: [Rollout], names: [web]}, node: a, reason: the Rollout}
      - {match: {kinds: [StatefulSet], names: [web]}, node: a, reason: the StatefulSet}
      - {match: {kinds: [CronJob], names: [web]}, node: a, reason: the CronJob}
      - {match: {kinds: [Job], names: [web]}, node: a, reason: the Job}
facts: [{Node: a}, {Node: b}]
cases:
  a pod with a revision's name and hash is its Deployment's:
    object: {Pod: web-5d4f8-abcde, labels: {pod-template-hash: 5d4f8}}
    explained: &deployment [{pod: {metadata: {annotations: {placegate.io/pin-reason: the Deployment}}}}]
  so is a ReplicaSet with them:
    object: {ReplicaSet: web-5d4f8, labels: {pod-template-hash: 5d4f8}}
    explained: *deployment
  so is a pod that the controller makes for that ReplicaSet:
    facts: [{ReplicaSet: web-5d4f8, labels: {pod-template-hash: 5d4f8}}]
    as: system:serviceaccount:kube-system:replicaset-controller
    object: {Pod: web-5d4f8-abcde, owner: ReplicaSet/web-5d4f8, labels: {app: web-5d4f8, pod-template-hash: 5d4f8}}
    explained: *deployment
  with Argo's hash it is its Rollout's:
    object: {Pod: web-5d4f8-abcde, labels: {rollouts-pod-template-hash: 5d4f8}}
    explained: [{pod: {metadata: {annotations: {placegate.io/pin-reason: the Rollout}}}}]
  a name that does not hold the hash points to no workload:
    object: {Pod: web-other-abcde, labels: {pod-template-hash: 5d4f8}}
    explained: &free [{eligible: [a, b]}]
  a pod that is labelled with its own name is its StatefulSet's:
    object: {Pod: web-0, labels: {statefulset.kubernetes.io/pod-name: web-0}}
    explained: [{pod: {metadata: {annotations: {placegate.io/pin-reason: the StatefulSet}}}}]
  a name alone is not enough:
    object: {Pod: web-0}
    explained: *free
  the pod of an indexed Job is the Job's:
    object: {Pod: web-3-abcde, labels: {batch.kubernetes.io/job-name: web}}
    explained: [{pod: {metadata: {annotations: {placegate.io/pin-reason: the Job}}}}]
  a Job that is named after a minute is its CronJob's:
    object: {Job: web-29979360}
    explained: &cron-job [{pod: {metadata: {annotations: {placegate.io/pin-reason: the CronJob}}}}]
  so is the pod of that Job:
    object: {Pod: web-29979360-abcde, labels: {batch.kubernetes.io/job-name: web-29979360}}
    explained: *cron-job
  a shorter number is no minute:
    object: {Job: web-2027}
    explained: *free
  nor is a word of eight letters:
    object: {Job: web-rollback}
    explained: *free
  a Job that a person starts from a CronJob is the CronJob's:
    as: alice
    object: {Job: once, owner: CronJob/web}
    explained: *cron-job
  a Job with an owner of another kind is not:
    as: alice
    object: {Job: once, owner: ConfigMap/web}
    explained: *free
  nor is a pod that names the CronJob as its owner:
    as: alice
    object: {Pod: once, owner: CronJob/web}
    explained: *free
---
policy:
  priority: [{match: {kinds: [DaemonSet], names: [agent]}, className: high}]
facts: [{Node: a}, {PriorityClass: high, value: 100}]
cases:
  a pod with a template's generation is its DaemonSet's:
    object: {Pod: agent-abcde, labels: {pod-template-generation: "1"}}
    admitted: {spec: {priorityClassName: high}}
  a pod without it is not:
    object: {Pod: agent-abcde}
    admitted: {spec: {priorityClassName: null}}
---
facts: [{Node: a}, {Node: b}]
policy: {placement: {pins: [{match: {names: [a-long-release-name-kube-prometheus-stack-operator]}, node: a}]}}
cases:
  a pod whose name was cut short still belongs to its Deployment:
    object:
      Pod: a-long-release-name-kube-prometheus-stack-operator-5d4f8b7abcde
      labels: {pod-template-hash: 5d4f8b7c9d}
      metadata: {generateName: a-long-release-name-kube-prometheus-stack-operator-5d4f8b7c9d-}
    explained: [{eligible: [a]}]
