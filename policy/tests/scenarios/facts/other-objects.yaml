by: server
facts: [{Node: a}]
object: {Deployment: shop/web, replicas: 0, annotations: {placegate.io/acme: "true"}, spec: {strategy: {type: Recreate}}}
cases:
  the replicas of a Rollout that borrows a proxy's template are copies of the proxy:
    facts:
      - {Rollout: shop/web, replicas: 2, spec: {template: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
    findings: [E_ACME_REPLICAS | Rollout web would run 2 replicas]
  those of a Rollout that borrows another Deployment's are not:
    facts:
      - {Rollout: shop/web, replicas: 2, spec: {template: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}}
    findings: []
  nor are those of one that borrows from a ReplicaSet of the same name:
    facts:
      - {Rollout: shop/web, replicas: 2, spec: {template: null, workloadRef: {apiVersion: apps/v1, kind: ReplicaSet, name: web}}}
    findings: []
---
by: server
facts: [{Node: a}]
object: {SchedulingPolicy: default, spec: {placement: {datasets: [{name: shop, node: a, path: /srv/shop}]}}}
cases:
  a dataset that nothing mounts is unused:
    facts: [{PersistentVolume: other, spec: {hostPath: {path: /srv/other}}}]
    findings: ["W_POLICY_UNUSED at spec.placement.datasets[0].path"]
  one that a PersistentVolume points into is in use:
    facts: [{PersistentVolume: shop, spec: {hostPath: {path: /srv/shop/web}}}]
    findings: []
