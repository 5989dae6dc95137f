# The selector of web also matches the pods of worker.
by: server
facts:
  - {Node: "n#", times: 4}
  - {Deployment: worker, labels: {app: web, part: worker}}
  - Deployment: web
    pod: &apart
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - &term {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
  - {ReplicaSet: web-v1, owner: Deployment/web, labels: &v1 {app: web, pod-template-hash: v1}}
  - {ReplicaSet: web-v2, owner: Deployment/web, labels: &v2 {app: web, pod-template-hash: v2}}
as: system:serviceaccount:kube-system:replicaset-controller
object: {Pod: web-v2-new, owner: ReplicaSet/web-v2, labels: *v2, pod: *apart}
cases:
  a pod gets its workload's name as a label, and a term for the pods that lack it:
    changes:
      - &key matchLabelKeys | pod-template-hash
      - &label placegate.io/workload | to "web" | tells this workload's pods from others
      - &copy other workloads | placegate.io/workload | NotIn | !pod-template-hash
  a pod that has the label is not given it again:
    object: {labels: {placegate.io/workload: web}}
    changes: [*key, *copy]
  a label that names another workload is put right:
    object: {labels: {placegate.io/workload: worker}}
    changes: [*key, *label, *copy]
  two terms need the label only once:
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - *term
              - {topologyKey: zone, labelSelector: {matchLabels: {app: web}}}
    changes: [*key, *key, *label, *copy, *copy]
  the added term spares older revisions that run, since they may lack the label:
    facts:
      - &old {Pod: web-v1-a, owner: ReplicaSet/web-v1, node: n0, labels: *v1}
      - {Pod: web-v2-a, owner: ReplicaSet/web-v2, node: n1, labels: *v2}
    changes: &spares-v1 [*key, *label, other workloads | pod-template-hash | v1 | !v2]
  a template is shown with the label and the terms that its pods will get:
    as: alice
    facts: [*old]
    object: {Deployment: web, pod: *apart}
    changes: *spares-v1
  a revision without terms gets the label while an older one selects on it:
    facts:
      - &selecting
        Pod: web-v1-a
        owner: ReplicaSet/web-v1
        node: n0
        labels: *v1
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {app: web}
                    matchExpressions: [{key: placegate.io/workload, operator: NotIn, values: [web]}]
    object: {pod: null}
    changes: [*label]
  it gets none if no older one does:
    facts: [*old]
    object: {pod: null}
    changes: []
  a stored pod is not faulted for lacking that label:
    by: audit
    facts: [*selecting]
    object: {pod: null, node: n1}
    findings: []
---
# The pods of web were scoped before any other workload had their labels, so their term no longer selects a newcomer.
by: server
facts:
  - {Node: "n#", times: 4}
  - Deployment: web
    pod: &apart
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: &web {matchLabels: {app: web}}}
  - {ReplicaSet: web-v1, owner: Deployment/web, labels: &v1 {app: web, pod-template-hash: v1}}
object: {Pod: newcomer, labels: {app: web}}
cases:
  a newcomer that the written term selects is kept off the scoped pods:
    facts:
      - &scoped
        Pod: web-v1-a
        owner: ReplicaSet/web-v1
        node: n0
        labels: *v1
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - &with-key {topologyKey: kubernetes.io/hostname, labelSelector: *web, matchLabelKeys: [pod-template-hash]}
    changes: &kept-off ['kubernetes.io/hostname | "pod-template-hash":"v1" | the anti-affinity of Deployment web selects it']
  a pod that the term does not select is left alone:
    facts: [*scoped]
    object: {labels: {app: db}}
    changes: []
  so is a pod of another namespace:
    facts: [*scoped]
    object: {Pod: other/newcomer}
    changes: []
  nothing is added while the workload has no pods:
    changes: []
  pods that were never scoped keep the newcomer away themselves:
    facts: [{Pod: web-v1-a, owner: ReplicaSet/web-v1, node: n0, labels: *v1, pod: *apart}]
    changes: []
  so do scoped pods that have a term for other workloads:
    facts:
      - Pod: web-v1-a
        owner: ReplicaSet/web-v1
        node: n0
        labels: *v1
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - *with-key
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {app: web}
                    matchExpressions: [{key: placegate.io/workload, operator: NotIn, values: [web]}]
    changes: []
  a newcomer whose own term keeps it off them needs no other:
    facts: [*scoped]
    object: {pod: *apart}
    changes: []
  its own term does not do if that is about another key or another namespace:
    facts: [*scoped]
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: rack, labelSelector: *web}
              - {topologyKey: kubernetes.io/hostname, labelSelector: *web, namespaces: [other]}
    changes: *kept-off
  a restored pod of an older revision is no newcomer:
    facts: [*scoped]
    object: {Pod: web-v0-abcde, labels: {pod-template-hash: v0}}
    changes: []
  nor is a pod of the workload's next revision:
    facts: [*scoped, {ReplicaSet: web-v2, owner: Deployment/web, labels: {app: web, pod-template-hash: v2}}]
    as: &controller system:serviceaccount:kube-system:replicaset-controller
    object: {Pod: web-v2-abcde, owner: ReplicaSet/web-v2, labels: {pod-template-hash: v2}}
    changes: []
  a pod of another Deployment is one:
    facts:
      - *scoped
      - {Deployment: worker, labels: {app: web, part: worker}}
      - {ReplicaSet: worker-w1, owner: Deployment/worker, labels: &w1 {app: web, part: worker, pod-template-hash: w1}}
    as: *controller
    object: {Pod: worker-w1-abcde, owner: ReplicaSet/worker-w1, labels: *w1}
    changes: *kept-off
  a stored pod is not faulted for lacking the term:
    by: audit
    facts: [*scoped]
    object: {node: n1}
    findings: []
