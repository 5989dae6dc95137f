by: server
facts:
  - {Node: a}
  - {Node: b}
  - Canary: web
    spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, service: {port: 80}}
object: {Deployment: web, requests: {cpu: 2}}
cases:
  a target and its primary that fill the nodes exactly are fine:
    object: {replicas: 2}
    findings: []
  with one more replica they do not both fit:
    object: {replicas: 3}
    findings: &stalls [W_ROLLOUT_STALLS at spec.replicas | Canary web runs 6 pods at once | 3 of them in web-primary | room for 4]
  a target at zero is counted at its primary's replicas:
    facts: [{Deployment: web-primary, replicas: 3, requests: {cpu: 2}}]
    object: {replicas: 0}
    findings: *stalls
  a host port keeps the two halves apart:
    object: {replicas: 2, requests: null, container: {ports: [{containerPort: 80, hostPort: 80}]}}
    findings: [W_ROLLOUT_STALLS | runs 4 pods at once | host port 80 | room for 2]
---
by: server
facts: [{Node: a}, {Deployment: web, requests: {cpu: 3}}]
cases:
  a new Canary is warned when its target does not fit twice:
    object: {Canary: web, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, service: {port: 80}}}
    findings: [W_ROLLOUT_STALLS at spec.targetRef | Canary web runs 2 pods at once | room for 1]
  a Canary for a DaemonSet is not judged by a count of replicas:
    facts: [{DaemonSet: agent, requests: {cpu: 1}}, {ResourceQuota: pods, spec: {hard: {pods: 1}}}, {Node: b}]
    object: {Canary: agent, spec: {targetRef: {apiVersion: apps/v1, kind: DaemonSet, name: agent}, service: {port: 80}}}
    findings: []
---
by: server
facts:
  - {Node: a}
  - {Canary: web, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, service: {port: 80}}}
object: {Deployment: web, requests: {cpu: 1}}
cases:
  scaling a target up does not repeat the warnings about its rollout:
    scale: [1, 3]
    findings: []
