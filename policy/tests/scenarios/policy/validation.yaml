object: {SchedulingPolicy: default}
cases:
  an override's match is checked like any other:
    object: {spec: {overrides: [{match: {namespaces: []}, mode: warn}]}}
    findings: ["E_POLICY_INVALID at spec.overrides[0].match.namespaces | an empty list"]
  a contact and a break-glass group are accepted:
    object: {spec: {contact: Ask the platform team., breakGlassGroups: [on-call]}}
    findings: []
  everyone is no break-glass group, and nor is a blank:
    object: {spec: {breakGlassGroups: ["system:authenticated", ""]}}
    findings: [E_POLICY_INVALID at spec.breakGlassGroups | system:authenticated, E_POLICY_INVALID at spec.breakGlassGroups]
  a policy cannot lose its spec:
    old: {spec: {mode: warn}}
    findings: [E_POLICY_INVALID at spec | cut short]
  it can be emptied on purpose:
    object: {spec: {}}
    old: {spec: {mode: warn}}
    findings: []
  one that said nothing needs no spec:
    old: {spec: {}}
    findings: []
  an exception, an override and a pin without a match are warned of:
    object: {spec: {exceptions: [{rule: acme, reason: trial}], overrides: [{mode: warn}], placement: {pins: [{node: a}]}}}
    findings:
      - W_POLICY_MATCH_MISSING at spec.exceptions[0] | every workload from the acme rule | set `mode`
      - W_POLICY_MATCH_MISSING at spec.overrides[0] | set `mode`
      - W_POLICY_MATCH_MISSING at spec.placement.pins[0] | every workload to a | Give it a match. | !`mode`
  an exception that has ended needs no match:
    object: {spec: {exceptions: [{rule: acme, reason: trial, until: 2026-12-31}]}}
    findings: []
  one that soon ends is warned of:
    object: {spec: {exceptions: [{rule: acme, reason: trial, until: 2027-01-10, match: {namespaces: [shop]}}]}}
    findings: ["W_EXCEPTION_EXPIRING at spec.exceptions[0].until"]
---
cases:
  with no policy, the built-in one holds:
    summary: {builtIn: true, yunikorn: null}
  a policy says where YuniKorn runs:
    policy: {yunikorn: {namespace: batch}}
    summary: {builtIn: false, yunikorn: batch}
