by: server
policy: {priority: [{className: standard}]}
facts: [{PriorityClass: standard, value: 10, preemptionPolicy: PreemptLowerPriority}]
cases:
  only the values that differ from those of the new class are changed:
    object: {Pod: shop/web, pod: {priority: 0, preemptionPolicy: PreemptLowerPriority}}
    changes: [sets spec.priorityClassName to "standard", sets spec.priority to 10, given-class]
---
# YuniKorn's admission controller ran first, and wrote `true` for a pod that had no class yet.
by: server
as: alice
policy: {priority: [{className: steady}]}
facts:
  - {PriorityClass: steady, value: 10, annotations: &protected {yunikorn.apache.org/allow-preemption: "false"}}
  - {PriorityClass: standard, value: 5}
object:
  Pod: shop/web
  annotations: {yunikorn.apache.org/allow-preemption: "true", yunikorn.apache.org/user.info: '{"user": "alice"}'}
  pod: {schedulerName: yunikorn}
cases:
  a pod that is given a class that forbids preemption is protected from YuniKorn's:
    admitted: {metadata: {annotations: *protected}}
  a class that does not forbid preemption leaves the pod open to it:
    policy: {priority: [{className: standard}]}
    admitted: &open {metadata: {annotations: {yunikorn.apache.org/allow-preemption: "true"}}}
  on a pod with no user, the consent to preemption is its author's, and stays:
    object: &unstamped {annotations: {yunikorn.apache.org/user.info: null}}
    admitted: *open
  under bypassAuth no pod has a user, so the class decides:
    facts: [{ConfigMap: yunikorn/yunikorn-configs, data: {admissionController.accessControl.bypassAuth: "true"}}]
    object: *unstamped
    admitted: {metadata: {annotations: *protected}}
  a pod of another scheduler keeps its annotation:
    object: {pod: {schedulerName: default-scheduler}}
    admitted: *open
  a pod without the annotation does not get one, since YuniKorn then reads the class:
    object: {annotations: {yunikorn.apache.org/allow-preemption: null}}
    admitted: {metadata: {annotations: {yunikorn.apache.org/allow-preemption: null}}}
---
by: server
facts: [{Node: a}, {PriorityClass: standard, value: 10}]
object: {Deployment: web, pod: {priorityClassName: gone}}
cases:
  a missing class is reported once, by the priority rule where that runs:
    policy: {priority: [{className: standard}]}
    findings: [W_PRIORITY_CLASS_MISSING]
  and else by the placement rule:
    findings: [W_POD_REJECTED]
