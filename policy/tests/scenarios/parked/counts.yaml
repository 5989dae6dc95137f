by: server
facts: [{Node: a}]
object:
  Deployment: shop/web
  replicas: 0
  metadata: {annotations: {placegate.io/parked: summer, placegate.io/parked-replicas: "3"}}
cases:
  a parked workload cannot be scaled to one:
    scale: [0, 1]
    findings: [E_PARKED at spec.replicas | summer | 1 replica]
  it can be scaled to zero:
    scale: [0, 0]
    findings: []
  so can one that still has replicas:
    object: {replicas: 3}
    scale: [3, 0]
    findings: []
  an autoscaler may be applied to it:
    facts: [{Deployment: shop/web, replicas: 0, metadata: {annotations: {placegate.io/parked: summer}}}]
    object:
      HorizontalPodAutoscaler: shop/web
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
    findings: []
  a rollback gets back the saved count, and nothing else is touched:
    old: {container: {image: app:2}, metadata: {annotations: {placegate.io/parked-replicas: "5"}}}
    changes: ['parked sets | parked-replicas | to "5" | a rollback neither parks nor unparks']
  a workload that was parked at zero only loses its saved count:
    object: {metadata: {annotations: {placegate.io/parked: null, placegate.io/parked-replicas: "0"}}}
    old: &was-parked {metadata: {annotations: {placegate.io/parked: summer}}}
    changes: [parked sets | parked-replicas | to null]
  a CronJob that was suspended before it was parked stays so:
    object:
      CronJob: shop/backup
      metadata: {annotations: {placegate.io/parked-replicas: "0"}}
      spec: {suspend: true, startingDeadlineSeconds: 300}
    old: *was-parked
    admitted: {spec: {suspend: true}, metadata: {annotations: {placegate.io/parked-replicas: null}}}
