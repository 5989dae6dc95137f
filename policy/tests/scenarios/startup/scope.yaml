# One pod with a fault of each sort, to show which are looked for.
facts:
  - {Node: a}
  - {Namespace: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}
by: live
object: {Deployment: shop/web, container: &broken {image: "app:"}, pod: &faulty {hostPID: true, serviceAccountName: shop}}
cases:
  a command reports what cannot start, what Pod Security forbids and what is missing:
    findings: &all [W_CANNOT_START, W_POD_SECURITY, W_OBJECT_MISSING]
    startupCauses: *all
    verdict: {allowed: true}
  so does an audit:
    by: audit
    findings: *all
  so it is in an excluded namespace:
    scope: excluded
    findings: *all
  the gate looks for none of them:
    by: server
    findings: []
  the gate refuses what cannot start if the policy says so, and still looks for nothing else:
    by: server
    policy: {refuse: [W_CANNOT_START]}
    findings: ["W_CANNOT_START at spec.template.spec.containers[0].image [Error]"]
    verdict: {allowed: false}
  it then admits an update that leaves the fault as it was:
    by: server
    policy: {refuse: [W_CANNOT_START]}
    old: {labels: {version: one}}
    verdict: {allowed: true}
  but not one that brings the fault in:
    by: server
    policy: {refuse: [W_CANNOT_START]}
    old: {container: {image: app}}
    verdict: {allowed: false}
  a new bare pod is checked:
    object: {Pod: shop/web, container: *broken, pod: *faulty}
    findings: *all
  a stored pod that has not started is past Pod Security:
    by: audit
    object: {Pod: shop/web, container: *broken, pod: *faulty}
    findings: [W_CANNOT_START, W_OBJECT_MISSING]
  a ready pod has shown that it starts:
    by: audit
    object: {Pod: shop/web, node: a, container: *broken, pod: *faulty}
    findings: []
  a workload's template is checked though the workload is ready:
    by: audit
    object: {status: {conditions: [{type: Ready, status: "True"}]}}
    findings: *all
  a controller's pod does not repeat its owner's warnings:
    object: {Pod: shop/web-1-abcde, owner: ReplicaSet/web-1, container: *broken, pod: *faulty}
    findings: []
  a Job is checked:
    object: {Job: shop/web, container: *broken, pod: *faulty}
    findings: *all
  a Job that is sent to another cluster is not:
    object: {Job: shop/web, container: *broken, pod: *faulty, spec: {managedBy: kueue.x-k8s.io/multikueue}}
    findings: []
  a Rollout's own template is checked:
    object: {Rollout: shop/web, container: *broken, pod: *faulty}
    findings: *all
  a template that a Rollout borrows is left to its Deployment:
    facts: [{Deployment: shop/web, replicas: 0, container: *broken, pod: *faulty}]
    object: {Rollout: shop/web, spec: {template: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
    findings: []
  an operator may change its pods, so only what they name is checked:
    object:
      Notebook: shop/web
      spec: {template: {spec: {hostPID: true, serviceAccountName: shop, containers: [{name: main, image: "app:"}]}}}
    findings: [W_OBJECT_MISSING at spec.template.spec.serviceAccountName]
