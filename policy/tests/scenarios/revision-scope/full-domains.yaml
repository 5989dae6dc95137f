# Each of two zones runs one old pod. Zone west has room to spare.
by: server
facts:
  - {Node: a, labels: {zone: east}}
  - {Node: b, labels: {zone: west}}
  - {ReplicaSet: web-v1, owner: Deployment/web, replicas: 2, labels: &v1 {app: web, pod-template-hash: v1}}
  - {Pod: web-v1-a, owner: ReplicaSet/web-v1, node: a, labels: *v1, requests: {cpu: 1}}
  - {Pod: web-v1-b, owner: ReplicaSet/web-v1, node: b, labels: *v1, requests: {cpu: 1}}
object:
  Deployment: web
  replicas: 2
  requests: {cpu: 1}
  pod:
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: &web {matchLabels: {app: web}}}
old: {container: {image: "app:1"}}
cases:
  a spread is scoped when every zone has room for a new pod:
    changes: &scoped ["revision-scope sets spec.topologySpreadConstraints[0].matchLabelKeys | pod-template-hash"]
    findings: []
  it stays as written when a zone with an old pod is full, and the rollout is warned:
    facts: [&filler {Pod: other/filler, node: a, requests: {cpu: 3}}]
    changes: []
    findings: ["W_TERM_NOT_SCOPED at spec.template.spec.topologySpreadConstraints[0] | zone=east has no room for a new pod"]
  an update that starts no rollout gets no warning of the full zone:
    facts: [*filler]
    old: {metadata: {labels: {team: shop}}}
    changes: []
    findings: []
  another node with room in that zone is enough:
    facts: [*filler, {Node: c, labels: {zone: east}}]
    changes: *scoped
  a full zone does not matter when the skew lets all new pods go to the other:
    facts: [*filler]
    object:
      pod: {topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *web}]}
    changes: *scoped
    findings: []
  a full zone does not matter where nodes may be added:
    facts: [*filler]
    policy: {placement: {inventory: open}}
    changes: *scoped
  a full zone whose old pod is already terminating does not keep the spread from being scoped:
    facts:
      - {Node: c, labels: {zone: north}}
      - {Pod: other/filler, node: c, requests: {cpu: 4}}
      - {Pod: web-v1-c, owner: ReplicaSet/web-v1, node: c, labels: *v1, metadata: {deletionTimestamp: "2027-01-01T00:00:00Z"}}
    changes: *scoped
