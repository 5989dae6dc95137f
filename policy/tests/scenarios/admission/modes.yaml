by: server
facts: [{Node: a}]
policy: {contact: " Ask the platform team. "}
object: {Deployment: shop/web, pod: {nodeSelector: {disk: ssd}}}
cases:
  a refusal says whom to ask:
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Error] | . Ask the platform team."]
    verdict: {allowed: false, examined: true, lenient: false, wouldRefuse: false}
  so does what only warn mode lets through:
    policy: {mode: warn}
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Warning, Mode] | Ask the platform team."]
    verdict: {allowed: true, lenient: true, wouldRefuse: true}
  audit mode only notes it:
    policy: {mode: audit}
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Info, Mode]"]
    verdict: {allowed: true, lenient: true, wouldRefuse: true}
  a break-glass group gets a warning, and needs nobody's help:
    policy: {breakGlassGroups: [on-call]}
    as: ada
    groups: [staff, on-call]
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Warning, BreakGlass] | !platform team"]
    verdict: {allowed: true, wouldRefuse: false}
  another group is refused:
    policy: {breakGlassGroups: [on-call]}
    as: ada
    groups: [staff]
    verdict: {allowed: false}
  not even a break-glass group can store an invalid policy:
    policy: {breakGlassGroups: [on-call]}
    as: ada
    groups: [on-call]
    object: {SchedulingPolicy: default, spec: {mode: strict}}
    findings: ["E_POLICY_INVALID at spec.mode [Error]"]
---
by: server
facts: [{Node: a}, {Node: b}]
policy: {mode: warn}
cases:
  warn mode names the value that it would set:
    object: {CronJob: shop/report}
    findings: ["W_MUTATION_MISSING | would set spec.startingDeadlineSeconds to 300: | in warn mode"]
    verdict: {patched: false}
  of a whole structure it names only the field:
    policy: {placement: {pins: [{match: {names: [web]}, node: a}]}}
    object: {Pod: shop/web}
    findings: ["W_MUTATION_MISSING | spec.affinity.nodeAffinity.required | !nodeSelectorTerms"]
---
by: server
policy: {yunikorn: {}}
object: {ConfigMap: yunikorn/yunikorn-configs, data: {queues.yaml: "partitions: ["}}
cases:
  an object that makes no pods is judged by the rule that reads it:
    findings: ["E_QUEUE_CONFIG_INVALID | [Error]"]
    verdict: {examined: true}
  one that no rule reads is not examined:
    object: {ConfigMap: yunikorn/notes}
    verdict: {examined: false, allowed: true}
  an override of its whole namespace gives its mode:
    policy: {overrides: [{match: {namespaces: [yunikorn]}, mode: warn}]}
    findings: ["E_QUEUE_CONFIG_INVALID | [Warning, Mode]"]
  an override by name does not:
    policy: {overrides: [{match: {names: ["*"]}, mode: warn}]}
    findings: ["E_QUEUE_CONFIG_INVALID | [Error]"]
  an update that breaks it is refused:
    old: {data: {queues.yaml: "partitions: [{name: default, queues: [{name: root}]}]"}}
    findings: ["E_QUEUE_CONFIG_INVALID | [Error]"]
  an update that leaves it as broken is admitted:
    old: {labels: {team: batch}}
    findings: ["E_QUEUE_CONFIG_INVALID | [Warning, NoWorse]"]
