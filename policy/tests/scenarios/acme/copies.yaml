by: server
facts: [{Node: a}]
cases:
  a second Traefik is refused, with the way to run more:
    object: &proxy
      Deployment: shop/proxy
      replicas: 2
      container: &traefik
        image: traefik:v3
        args: [--certificatesresolvers.le.acme.storage=/data/acme.json]
        volumeMounts: [{name: data, mountPath: /data}]
      pod: &on-the-node {volumes: [{name: data, hostPath: {path: /srv/traefik}}]}
      spec: {strategy: {type: Recreate}}
    findings: ["E_ACME_REPLICAS at spec.replicas | To run more, remove the resolver and let cert-manager issue"]
  for an annotated proxy, that way is to remove the annotation:
    object: {Deployment: shop/proxy, replicas: 2, annotations: {placegate.io/acme: "true"}}
    findings: [E_ACME_REPLICAS | To run more | remove the annotation]
  a bare pod is told that it would lose its certificates:
    object: {Pod: shop/proxy, container: *traefik, pod: {volumes: [{name: data, emptyDir: {}}]}}
    findings: [W_ACME_STORAGE | on volume data]
  one replica is refused for an autoscaler that would add more:
    facts:
      - &autoscaler
        HorizontalPodAutoscaler: shop/proxy
        spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: proxy}, maxReplicas: 3}
    object: &single {<<: *proxy, replicas: 1}
    findings: [E_ACME_REPLICAS | up to 3 replicas]
    verdict: {allowed: false}
  not if the autoscaler cannot be confirmed:
    facts: [*autoscaler]
    failing: [HorizontalPodAutoscaler]
    object: *single
    verdict: {allowed: true}
  two replicas are refused whether or not it can:
    facts: [*autoscaler]
    failing: [HorizontalPodAutoscaler]
    object: *proxy
    verdict: {allowed: false}
  a scale to one is not blamed for a Canary:
    facts: [{Canary: shop/proxy, spec: {targetRef: *target, service: {port: 80}, analysis: {interval: 1m, iterations: 1}}}]
    object: {<<: *proxy, replicas: 0}
    scale: [0, 1]
    findings: []
  a Deployment is refused beside a Rollout that runs its template:
    facts:
      - &borrower
        Rollout: shop/proxy
        replicas: 1
        spec: {template: null, workloadRef: *target, strategy: {canary: {maxSurge: 0, maxUnavailable: 1}}}
    object: *single
    findings: [E_ACME_REPLICAS | would both run the same template]
  not if the Rollout has no replicas:
    facts: [{<<: *borrower, replicas: 0}]
    object: *single
    findings: []
  an autoscaler with a maximum of one is not blamed for that pair:
    facts: [*single, *borrower]
    object: {HorizontalPodAutoscaler: shop/proxy, spec: {scaleTargetRef: *target, maxReplicas: 1}}
    findings: []
  a Service is not blamed for the copies that it selects:
    policy: {placement: {addressPools: [{name: public, nodeSelector: {kubernetes.io/hostname: a}}]}}
    facts: [*proxy]
    object:
      Service: shop/proxy
      annotations: {metallb.io/address-pool: public}
      spec: {type: LoadBalancer, selector: {app: proxy}, ports: [{port: 443}]}
    findings: []
---
unknown: [Node]
object: {DaemonSet: shop/proxy, annotations: {placegate.io/acme: "true"}}
cases:
  with no nodes known, a check of files says how to supply them:
    findings: [E_ACME_REPLICAS | no nodes are known | or supply the nodes with --facts]
  the gate does not, since it takes no flags:
    by: server
    findings: [E_ACME_REPLICAS | no nodes are known | !--facts]
  nor does an audit:
    by: audit
    findings: [E_ACME_REPLICAS | no nodes are known | !--facts]
