by: audit
facts:
  - {Node: a, labels: {disk: fast}}
  - {Node: b, labels: {disk: fast}, spec: {unschedulable: true}}
  - {Node: c}
  - {Node: d, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}
object: {Deployment: shop/web, replicas: 2}
cases:
  a taint bars a node but is no tie, and a cordoned node is eligible but not available:
    reach:
      - "wanted: Some(2), eligible: [0, 1, 2], barred: [(taints, [3])], available: 2, needed: 1, ties: [], pins: []"
  a selector is a tie:
    object: {pod: {nodeSelector: {disk: fast}}}
    reach: ["eligible: [0, 1] | available: 1 | ties: [disk=fast]"]
  a taint is one too where it leaves no node:
    object: {pod: {nodeSelector: {kubernetes.io/hostname: d}}}
    reach: ["eligible: [] | available: 0 | ties: [kubernetes.io/hostname=d, taints]"]
  pods that keep apart need a node each:
    object: {container: {ports: [{containerPort: 80, hostPort: 80}]}}
    reach: ["needed: 2"]
  a DaemonSet wants a pod on each eligible node:
    object: {DaemonSet: shop/agent}
    reach: ["wanted: Some(3)"]
  a Job wants none to stay:
    object: {Job: shop/batch}
    reach: ["wanted: None"]
  a Knative Service may scale to zero:
    object: {Service: shop/web, apiVersion: serving.knative.dev/v1, spec: {template: {spec: {containers: [{image: app}]}}}}
    reach: ["wanted: Some(0)"]
  a dataset pins the pods that mount it:
    policy: {placement: {datasets: [{name: media, node: c, path: /srv/media}]}}
    object:
      container: {volumeMounts: [{name: media, mountPath: /media}]}
      pod: {volumes: [{name: media, hostPath: {path: /srv/media}}]}
    reach: ["eligible: [2] | pins: [dataset media], host_paths: [/srv/media], has_own_claims: false"]
  a claim template gives each pod a claim of its own:
    object:
      StatefulSet: shop/db
      spec:
        volumeClaimTemplates:
          - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    reach: ["has_own_claims: true, missing_companion: None"]
  a companion that runs nowhere is missing:
    object: &near-the-cache
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
    reach: ["missing_companion: Some(kubernetes.io/hostname)"]
  one on any eligible node is not:
    facts: [{Pod: shop/cache, node: c}]
    object: *near-the-cache
    reach: ["missing_companion: None"]
