by: server
facts: [{Node: a}, {PriorityClass: standard, value: 10}]
policy: {priority: [{className: standard}]}
object: {Deployment: shop/web}
cases:
  a refusal stands when a read that it does not rest on fails:
    object: {pod: {nodeSelector: {disk: ssd}}}
    failing: [Namespace]
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Error]"]
  a refusal that cannot be confirmed is a warning, and gives the cause:
    object: {pod: {nodeSelector: {disk: ssd}}}
    failing: [Node]
    findings: ["E_PLACEMENT_UNSATISFIABLE | [Warning, Unconfirmed]"]
    notChecked: ["placement: | could not be read: it is down | [told]"]
  a class is missing once a read has confirmed that:
    policy: &priority-alone {rules: {placement: "off", rollout: "off", startup: "off"}}
    object: {pod: {priorityClassName: gone}}
    failing: [Namespace]
    findings: [W_PRIORITY_CLASS_MISSING]
    notChecked: []
  a class that cannot be read is not called missing:
    policy: *priority-alone
    object: {pod: {priorityClassName: gone}}
    failing: [PriorityClass]
    findings: []
    notChecked: ["priority: | gone could not be read: it is down | [told]"]
