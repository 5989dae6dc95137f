by: server
policy: {yunikorn: {members: [{match: {namespaces: [shop, other]}, defaultQueue: root.default}]}}
facts: [{Node: a}]
object: {Pod: shop/web, labels: {applicationId: yunikorn-other-autogen}}
cases:
  the gate names no other namespace to a requester:
    findings: [E_QUEUE_APP_CONFLICT | generated for another namespace]
  a command does, since its user has read the facts:
    by: live
    findings: [E_QUEUE_APP_CONFLICT | generated for the namespace other]
  a namespace that only the policy lists owns its ids too:
    by: live
    object: {labels: {applicationId: other-web-0123456789abcdef}}
    findings: [E_QUEUE_APP_CONFLICT | generated for the namespace other]
---
by: server
facts: [{Node: a, labels: {site: amsterdam}}]
cases:
  a word of nine letters may have two slips:
    object: {Pod: shop/web, pod: {nodeSelector: {site: amstredan}}}
    findings: ["E_PLACEMENT_UNSATISFIABLE | Did you mean site=amsterdam?"]
  with three it is another word:
    object: {Pod: shop/web, pod: {nodeSelector: {site: rotterdam}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | !Did you mean]
