by: live
facts: [{Node: a}]
object: {Job: train, requests: {cpu: 1}, metadata: {labels: &queued {kueue.x-k8s.io/queue-name: main}}, spec: {suspend: true}}
cases:
  the label means nothing where Kueue has no queues:
    findings: []
  a job whose LocalQueue is missing is never admitted:
    facts:
      - &team
        ClusterQueue: team
        spec:
          namespaceSelector: {}
          resourceGroups: [{coveredResources: [cpu], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 2}]}]}]
    findings: [W_QUEUE_INADMISSIBLE | has no LocalQueue main]
  nor is a bare pod:
    facts: [*team]
    object: {Pod: train, labels: *queued}
    findings: [W_QUEUE_INADMISSIBLE | has no LocalQueue main]
  a pod that has a node is past its queue:
    by: audit
    facts: [*team]
    object: {Pod: train, node: a, labels: *queued}
    findings: []
  a stopped LocalQueue admits nothing:
    facts: [*team, &plain {ResourceFlavor: plain}, {LocalQueue: main, spec: {clusterQueue: team, stopPolicy: Hold}}]
    findings: [W_QUEUE_INADMISSIBLE | LocalQueue main is stopped]
  a stopped ClusterQueue admits nothing:
    facts:
      - {ClusterQueue: team, spec: {namespaceSelector: {}, stopPolicy: HoldAndDrain}}
      - &main {LocalQueue: main, spec: {clusterQueue: team}}
    findings: [W_QUEUE_INADMISSIBLE | ClusterQueue team is stopped]
  a job that fills the quota is admitted:
    facts: [*team, *plain, *main]
    object: {replicas: 2}
    findings: []
  a larger one is told what it exceeds:
    facts: [*team, *plain, *main]
    object: {replicas: 3}
    findings: [W_QUEUE_INADMISSIBLE | 3 cpu where plain can give 2 | Ask for less]
  a flavor whose labels no node has is warned of:
    facts: [*team, *main, {ResourceFlavor: plain, spec: {nodeLabels: {site: moon}}}]
    findings: [W_PLACEMENT_UNAVAILABLE | the flavor plain]
  the flavor is not to blame if no node suits the pod anyway:
    facts: [*team, *plain, *main]
    object: {pod: {nodeSelector: {site: moon}}}
    findings: [W_PLACEMENT_UNAVAILABLE at spec.template.spec.nodeSelector]
