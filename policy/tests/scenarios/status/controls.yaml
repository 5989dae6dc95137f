by: audit
policy:
  placement:
    pins:
      - {node: b, reason: a new disk, match: {names: [cache]}}
      - {node: a, reason: a slow link, match: {names: [web]}}
facts: [{Node: a}, {Node: b}]
object: {Deployment: shop/web}
cases:
  a workload shows the pin that matches it:
    controls: ["author: shop/Deployment/web, by_controller: false, is_daemon: false, pin: Some((1, Active)), parked: None"]
  a pin does not hold in an exempt namespace:
    policy: {exemptNamespaces: [shop]}
    controls: ["pin: None"]
  nor where placement only warns:
    policy: {rules: {placement: warn}}
    controls: ["pin: None"]
  a parked workload shows its reason, and the count that it will get back:
    object: {replicas: 0, metadata: {annotations: {placegate.io/parked: summer, placegate.io/parked-replicas: "3"}}}
    controls: ["parked: Some((summer, Some(3)))"]
  a parked CronJob has no count:
    object: {CronJob: shop/backup, metadata: {annotations: {placegate.io/parked: summer}}, spec: {suspend: true}}
    controls: ["parked: Some((summer, None))"]
  the policy lists its pins and exceptions in order:
    policy:
      exceptions:
        - {rule: acme, match: {names: [proxy]}, reason: a migration, until: "2027-03-01T12:00:00Z"}
        - {rule: rollout, match: {names: [web]}, reason: it is never updated}
    summary:
      pins: [[b, a new disk], [a, a slow link]]
      exceptions:
        - [acme, a migration, ["2027-03-01T12:00:00Z", "2027-03-01T12:00:00Z"]]
        - [rollout, it is never updated, null]
---
# The annotation holds a digest of the requirement, which marks it as the gate's own.
by: audit
object:
  Pod: shop/web
  annotations: {placegate.io/steered: ce196c0ffb9d1fc0}
  pod:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
facts: [{Node: a}]
cases:
  a pod that a lifted pin still keeps off a node is outdated:
    facts: [&b {Node: b}]
    controls: ["pin: None", outdated]
  not while the pin stands:
    policy: {placement: {pins: [{node: a, reason: a slow link}]}}
    facts: [*b]
    controls: ["pin: Some((0, Active))"]
  not if its author wrote the requirement:
    facts: [*b]
    object: {annotations: null}
    controls: ["pin: None"]
  not if there is no other node to be kept off:
    controls: ["pin: None"]
  it is outdated if the pin has moved to a node that is gone:
    policy: {placement: {pins: [{node: c, reason: a slow link}]}}
    facts: [*b]
    controls: ["pin: Some((0, NodeGone))", outdated]
  with its owner unknown, a pin may yet match, so it is not called outdated:
    policy: {placement: {pins: [{node: a, reason: a slow link, match: {kinds: [Deployment]}}]}}
    facts: [*b]
    unknown: [ReplicaSet]
    object: {owner: ReplicaSet/web-1}
    controls: [Controls]
