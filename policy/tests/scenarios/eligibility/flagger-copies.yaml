by: server
policy: {placement: {pins: [{match: {names: [web]}, node: a, reason: holds the uplink}]}}
facts: [{Node: a}, {Node: b}, {Deployment: web}]
as: system:serviceaccount:flagger-system:flagger
cases:
  the copy that Flagger makes is pinned with its original:
    object: &copy
      Deployment: web-primary
      metadata: {ownerReferences: [{apiVersion: flagger.app/v1beta1, kind: Canary, name: web, uid: c1, controller: true}]}
    explained: &pinned [{eligible: [a]}]
  a copy that belongs to another project's Canary is not:
    object:
      Deployment: web-primary
      metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Canary, name: web, uid: c1, controller: true}]}
    explained: [{eligible: [a, b]}]
  a restored pod of the copy is pinned too:
    facts: [*copy]
    as: null
    object: {Pod: web-primary-5d4f8-abcde, labels: {pod-template-hash: 5d4f8}}
    explained: *pinned
---
by: server
facts:
  - Node: a
    annotations: {placegate.io/cordon: '{"reason": "the disk is failing", "residents": ["default/Deployment/web-primary"]}'}
  - {Node: b}
cases:
  a target may enter a cordoned node on which its primary lives:
    facts: [{Canary: web, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, service: {port: 80}}}]
    object: {Deployment: web}
    changes: []
  without a Canary it is a newcomer:
    object: {Deployment: web}
    changes: [NotIn | newcomer to a cordoned node]
  a restored pod of the target may enter too:
    facts: [{Canary: web, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, service: {port: 80}}}]
    object: {Pod: web-5d4f8-abcde, labels: {pod-template-hash: 5d4f8}}
    changes: []
---
by: server
facts:
  - Node: a
    annotations: {placegate.io/cordon: '{"reason": "the disk is failing", "residents": ["default/Deployment/web"]}'}
  - {Node: b}
cases:
  a restored pod may enter a cordoned node on which its workload lives:
    object: {Pod: web-5d4f8-abcde, labels: {pod-template-hash: 5d4f8}}
    changes: []
