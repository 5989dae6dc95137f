by: server
facts: [{Node: a}, {Node: b}]
object:
  HorizontalPodAutoscaler: web
  spec: {minReplicas: 3, maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
cases:
  a minimum beyond the room is warned of:
    facts: [&large {Deployment: web, requests: {cpu: 3}}]
    findings: [W_PLACEMENT_UNAVAILABLE | keeps at least 3 replicas | there is room for 2]
  a minimum that fills the room is not:
    facts: [*large]
    object: {spec: {minReplicas: 2}}
    findings: []
  more nodes may come for the minimum:
    policy: &open {placement: {inventory: open}}
    facts: [*large]
    findings: []
  a minimum that the workload has already adds nothing to its fault:
    facts: [{Deployment: web, replicas: 3, requests: {cpu: 3}}]
    findings: []
  an autoscaler is not to blame for a workload that no node can take:
    facts: [{Deployment: web, pod: {nodeSelector: {site: moon}}}]
    findings: []
  a maximum beyond the nodes is warned of if each pod needs its own:
    facts: [&apart {Deployment: web, container: {ports: [{containerPort: 80, hostPort: 80}]}}]
    object: &from-one {spec: {minReplicas: 1}}
    findings: [W_PLACEMENT_UNAVAILABLE at spec.maxReplicas | may ask for 3 replicas | there is room for 2]
  a maximum of as many as there are nodes is not:
    facts: [*apart]
    object: {spec: {minReplicas: 1, maxReplicas: 2}}
    findings: []
  more nodes may come for the maximum:
    policy: *open
    facts: [*apart]
    object: *from-one
    findings: []
  more nodes do not help pods that share a ReadWriteOncePod claim:
    policy: *open
    facts:
      - {PersistentVolumeClaim: data, spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}}
      - {Deployment: web, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
    object: *from-one
    findings: [W_PLACEMENT_UNAVAILABLE | ReadWriteOncePod claim data | there is room for 1]
