by: server
facts: [{Node: a}]
object: {Deployment: shop/web, pod: {nodeSelector: {disk: ssd}}}
cases:
  an exception silences the codes that it lists:
    policy: {exceptions: [{rule: placement, reason: new disks, codes: [E_PLACEMENT_UNSATISFIABLE]}]}
    findings: []
  it silences no other code:
    policy: {exceptions: [{rule: placement, reason: new disks, codes: [W_NO_ROOM_NOW]}]}
    findings: [E_PLACEMENT_UNSATISFIABLE]
  an exception that ends within 14 days warns:
    policy: {exceptions: [&soon {rule: placement, reason: new disks, until: 2027-01-14}]}
    findings: [W_EXCEPTION_EXPIRING at metadata.name | placement rule (new disks) holds only until 2027-01-14]
  one that ends a day later does not:
    policy: {exceptions: [{rule: placement, reason: new disks, until: 2027-01-15}]}
    findings: []
  one that has ended is named in the refusal:
    policy: {exceptions: [{rule: placement, reason: new disks, until: 2026-12-31}]}
    findings: [E_PLACEMENT_UNSATISFIABLE | (new disks) covered this until 2026-12-31]
  another workload's exception gives no warning:
    policy: {exceptions: [{rule: rollout, reason: slow, until: 2027-01-14, match: {names: [other]}}]}
    findings: [E_PLACEMENT_UNSATISFIABLE]
  there is no warning if a lasting exception takes over:
    policy: {exceptions: [*soon, {rule: placement, reason: for good}]}
    findings: []
  one for only some codes does not take over from the whole rule:
    policy: {exceptions: [*soon, {rule: placement, reason: for good, codes: [W_NO_ROOM_NOW]}]}
    findings: [W_EXCEPTION_EXPIRING]
  one for the same codes takes over:
    policy:
      exceptions:
        - {rule: placement, reason: new disks, codes: [E_PLACEMENT_UNSATISFIABLE], until: 2027-01-14}
        - {rule: placement, reason: for good, codes: [E_PLACEMENT_UNSATISFIABLE]}
    findings: []
  where only acme runs, only its exceptions warn:
    scope: acme
    policy: {exceptions: [*soon, {rule: acme, reason: two issuers, until: 2027-01-14}]}
    findings: [W_EXCEPTION_EXPIRING | acme rule]
  a controller's pod is not warned:
    policy: {exceptions: [*soon]}
    as: system:serviceaccount:kube-system:statefulset-controller
    facts: [{StatefulSet: shop/db}]
    object: {Pod: shop/db-0, owner: StatefulSet/db}
    findings: []
  nor is a scale:
    policy: {exceptions: [*soon]}
    scale: [1, 2]
    findings: []
