by: server
policy: {rules: {soft-placement: enforce}, priority: [{className: critical, reserved: true, match: {names: [auth]}}]}
facts: [{Node: a}, {PriorityClass: critical, value: 1000}]
object: {Deployment: shop/web, replicas: 2}
cases:
  more replicas do not make a forbidden preference worse:
    object: &wish
      pod:
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]
    old: {replicas: 1}
    findings: ["E_SOFT_PLACEMENT | [Warning, NoWorse]"]
  a scale is not told of that preference at all:
    object: *wish
    scale: [2, 3]
    findings: []
  more replicas under a reserved class are refused:
    object: {pod: {priorityClassName: critical}}
    old: {replicas: 1}
    findings: ["E_PRIORITY_RESERVED | [Error]"]
  so is a higher maximum of its autoscaler:
    facts: [&trespasser {Deployment: shop/web, pod: {priorityClassName: critical}}]
    object: &autoscaler
      HorizontalPodAutoscaler: shop/web
      spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    old: {spec: {maxReplicas: 4}}
    findings: ["E_PRIORITY_RESERVED at spec.maxReplicas [Error]"]
  a lower maximum is admitted:
    facts: [*trespasser]
    object: *autoscaler
    old: {spec: {maxReplicas: 6}}
    findings: ["E_PRIORITY_RESERVED | [Warning, NoWorse]"]
  a workload that scales itself cannot raise its own maximum under a reserved class:
    object: &knative
      Service: shop/web
      apiVersion: serving.knative.dev/v1
      spec:
        template:
          metadata: {annotations: {autoscaling.knative.dev/max-scale: "5"}}
          spec: {priorityClassName: critical, containers: [{image: app}]}
    old: {spec: {template: {metadata: {annotations: {autoscaling.knative.dev/max-scale: "4"}}}}}
    findings: ["E_PRIORITY_RESERVED | [Error]"]
  it can lower it:
    object: *knative
    old: {spec: {template: {metadata: {annotations: {autoscaling.knative.dev/max-scale: "6"}}}}}
    findings: ["E_PRIORITY_RESERVED | [Warning, NoWorse]"]
  anyone may scale Flagger's stored copy of a workload that has the class:
    facts:
      - {Deployment: shop/auth}
      - {Canary: shop/auth, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: auth}}}
    object: {Deployment: shop/auth-primary, owner: Canary/auth, pod: {priorityClassName: critical}}
    as: ada
    scale: [2, 3]
    findings: []
  what only the old object named is no gap:
    unknown: [PriorityClass]
    object: {pod: {nodeSelector: {disk: ssd}}}
    old: {pod: {nodeSelector: null, priorityClassName: gone}}
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Error]"]
    notChecked: []
---
by: server
facts: [{Node: a}]
object: {Deployment: shop/web, requests: {cpu: 1}}
scale: [4, 5]
cases:
  a scale that changes nothing is not examined:
    scale: [5, 5]
    verdict: {examined: false}
  a program that scales beyond the room is told how to be trusted:
    as: system:serviceaccount:ops:scaler
    findings: ["E_PLACEMENT_UNSATISFIABLE at spec.replicas [Error] | If this account is an autoscaler"]
  a person is not:
    as: ada
    findings: ["E_PLACEMENT_UNSATISFIABLE at spec.replicas [Error] | !trustedControllers"]
---
by: server
facts: [{Node: a, labels: {edge: "yes"}}]
object: {Service: shop/web, spec: {type: LoadBalancer, loadBalancerIP: 192.0.2.7, selector: {app: web}}}
cases:
  a Service that names an address and no pool is told that it was not checked:
    policy: {placement: {addressPools: [{name: public, nodeSelector: {edge: "yes"}}]}}
    notChecked: ["placement: | spec.loadBalancerIP does not tell the pool | [told]"]
    verdict: {examined: true, allowed: true}
  a Service does not bear on a DaemonSet, so what that lacks is no gap:
    policy: {placement: {addressPools: [{name: public, nodeSelector: {edge: "yes"}}]}}
    facts: [{DaemonSet: shop/web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: gone}}]}}]
    object: {annotations: {metallb.io/address-pool: public}}
    findings: []
    notChecked: []
  where the policy has no pools, it is not examined:
    notChecked: []
    verdict: {examined: false}
---
by: server
facts:
  - {Node: a, labels: {disk: ssd}}
  - {Node: b}
  - StatefulSet: shop/db
    replicas: 2
    pod: &apart
      nodeSelector: {disk: ssd}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
  - {Pod: shop/db-0, owner: StatefulSet/db, node: a, labels: {app: db}, pod: *apart}
object:
  HorizontalPodAutoscaler: shop/db
  spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}}
cases:
  a new autoscaler is warned of a maximum that has no room:
    findings: [W_PLACEMENT_UNAVAILABLE at spec.maxReplicas | room for 1]
  pods that already run count as room for it:
    facts: [{Pod: shop/db-1, owner: StatefulSet/db, node: b, labels: {app: db}, pod: *apart}]
    findings: []
