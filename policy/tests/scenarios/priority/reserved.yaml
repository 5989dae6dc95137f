by: server
policy:
  priority:
    - {className: critical, reserved: true, match: {namespaces: [shop], names: [web]}}
    - {className: standard}
facts:
  - {Node: a}
  - {PriorityClass: critical, value: 1000}
  - {PriorityClass: standard, value: 10}
  - {ReplicaSet: shop/web-1, owner: Deployment/web}
  - {Deployment: shop/web}
  - {ReplicaSet: shop/cache}
object: {Deployment: shop/other, pod: {priorityClassName: critical}}
cases:
  a workload that was stored with a class reserved for others cannot be scaled up:
    scale: [1, 2]
    findings: [E_PRIORITY_RESERVED at spec.replicas | Error | Deployment other in namespace shop]
  a Canary does not answer for the class of its target:
    facts: [{Deployment: shop/other, pod: {priorityClassName: critical}}]
    object: {Canary: shop/other, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: other}}}
    findings: []
  Flagger's copy of a workload may have that workload's reserved class:
    as: system:serviceaccount:flagger-system:flagger
    object: &copy {Deployment: shop/web-primary, owner: Canary/web, pod: {priorityClassName: null}}
    findings: []
  no one else may pass a workload off as that copy:
    as: alice
    object: *copy
    findings: [E_PRIORITY_RESERVED at metadata.ownerReferences | Flagger did not make it]

  a system class gets a warning, since it outranks the reserved one:
    object: {pod: {priorityClassName: system-cluster-critical}}
    findings: [W_PRIORITY_SYSTEM | outranks critical]
  a system class gets no warning where the policy reserves nothing:
    policy: {priority: [{className: standard}]}
    object: {pod: {priorityClassName: system-cluster-critical}}
    findings: []
  the warning about a system class is not repeated for each of a controller's pods:
    as: system:kube-controller-manager
    object: {Pod: shop/cache-a, owner: ReplicaSet/cache, pod: {priorityClassName: system-cluster-critical}}
    findings: []

  a class that does not exist gets a warning:
    policy: {rules: {placement: "off"}}
    object: {pod: {priorityClassName: gone}}
    findings: [W_PRIORITY_CLASS_MISSING at spec.template.spec.priorityClassName | the class gone]
  a scale is not told again of a class that does not exist:
    policy: {rules: {placement: "off"}}
    object: {pod: {priorityClassName: gone}}
    scale: [1, 2]
    findings: []
  a policy that gives no classes has nothing to say of a missing one:
    policy: {priority: [], rules: {placement: "off"}}
    object: {pod: {priorityClassName: gone}}
    findings: []

  a controller's pod is marked when the policy gives it a reserved class:
    as: system:kube-controller-manager
    object: {Pod: shop/web-1-a, owner: ReplicaSet/web-1}
    admitted: {metadata: {annotations: {placegate.io/given-class: critical}}, spec: {priorityClassName: critical}}
  a controller's pod needs no mark for an ordinary class:
    as: system:kube-controller-manager
    object: {Pod: shop/cache-a, owner: ReplicaSet/cache}
    admitted: {metadata: {annotations: {placegate.io/given-class: null}}, spec: {priorityClassName: standard}}
