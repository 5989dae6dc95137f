by: live
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a}
  - LimitRange: sizes
    spec: {limits: [{type: Container, min: {cpu: 100m}, max: {cpu: 2}, default: {cpu: 1}, defaultRequest: {cpu: 500m}}]}
object: {Deployment: web}
cases:
  a container may be at both the minimum and the maximum of a LimitRange:
    object: {container: {resources: {requests: {cpu: 100m}, limits: {cpu: 2}}}}
    findings: []
  a limit above the maximum is rejected:
    object: {container: &too-large {resources: {limits: {cpu: 2001m}}}}
    findings: ["W_POD_REJECTED at spec.template.spec.containers[0].resources | above the maximum of 2 that LimitRange sizes"]
  a request below the minimum is rejected:
    object: {requests: {cpu: 99m}}
    findings: [W_POD_REJECTED | asks for 99m cpu | below the minimum of 100m]
  a request may equal the default limit:
    object: {requests: {cpu: 1}}
    findings: []
  a request above the default limit is rejected:
    object: {requests: {cpu: 1500m}}
    findings: [W_POD_REJECTED | above the default limit of 1]
  an invalid request above the container's own limit is not blamed on the default:
    object: {container: {resources: {requests: {cpu: 2}, limits: {cpu: 1500m}}}}
    findings: []
  the defaults may use up what the whole pod states:
    object: {pod: {resources: {requests: {cpu: 500m}, limits: {cpu: 1}}}}
    findings: []
  a default limit above the whole pod's is rejected:
    object: {pod: {resources: {requests: {cpu: 500m}, limits: {cpu: 900m}}}}
    findings: [W_POD_REJECTED at spec.template.spec.resources.limits.cpu | a container may use 1 cpu | the 900m of the whole pod]
  a default request above the whole pod's is rejected:
    object: {pod: {resources: {requests: {cpu: 400m}, limits: {cpu: 1}}}}
    findings: [W_POD_REJECTED at spec.template.spec.resources.requests.cpu | ask for 500m cpu | the 400m of the whole pod]
  a check warns a bare pod:
    object: &pod {Pod: web, container: *too-large}
    findings: [W_POD_REJECTED]
  the gate leaves a bare pod for the API server to reject:
    by: server
    object: *pod
    findings: []
  the gate warns a workload, which the API server accepts:
    by: server
    object: {container: *too-large}
    findings: [W_POD_REJECTED]
  a stored pod is past the LimitRange:
    by: audit
    object: *pod
    findings: []
---
by: live
policy: {rules: {rollout: "off"}}
facts:
  - {Node: a}
  - {ResourceQuota: team, spec: {hard: {requests.memory: 2Gi}}}
object: {Deployment: web, requests: {memory: 1Gi}}
cases:
  a quota on memory wants each container to state it:
    object: {requests: null}
    findings: [W_POD_REJECTED | ResourceQuota team counts requests.memory | container main states none]
  a request of the whole pod will do:
    object: {requests: null, pod: {resources: {requests: {memory: 1Gi}}}}
    findings: []
  what a quota wants of Knative's sidecar is not checked:
    object:
      Service: web
      apiVersion: serving.knative.dev/v1
      spec: {template: {spec: {containers: [{name: main, image: app, resources: {requests: {memory: 1Gi}}}]}}}
    findings: []
    notChecked: [placement | the container queue-proxy]
  an author's own container of that name is checked:
    object: {requests: null, container: {name: queue-proxy}}
    findings: [W_POD_REJECTED | container queue-proxy states none]
    notChecked: []
  other workloads use up the quota:
    facts: [{Deployment: db, requests: {memory: 2Gi}}]
    findings: [W_POD_REJECTED at spec.replicas | other pods need 2Gi]
  a workload with no replicas does not compete with them:
    facts: [{Deployment: db, requests: {memory: 2Gi}}]
    object: {replicas: 0}
    findings: []
  a DaemonSet that matches no node takes nothing of a quota that others exceed:
    facts: [{Deployment: db, requests: {memory: 3Gi}}]
    object: {DaemonSet: agent, requests: {memory: 1Gi}, pod: {nodeSelector: {site: moon}}}
    findings: [W_PLACEMENT_UNAVAILABLE]
