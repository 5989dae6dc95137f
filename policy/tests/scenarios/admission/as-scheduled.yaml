by: audit
facts: [{Node: a}, {Node: b}]
policy: {placement: {pins: [{match: {names: [web]}, node: b}]}}
object: {Deployment: shop/web}
cases:
  a workload is seen with the pin that its next pods get:
    reach: ["eligible: [1] | !pins: []"]
  in warn mode they get none:
    policy: {mode: warn}
    reach: ["eligible: [0, 1] | pins: []"]
  nor do they in an exempt namespace:
    policy: {exemptNamespaces: [shop]}
    reach: ["eligible: [0, 1] | pins: []"]
  an exception hides no cause:
    policy: {exceptions: [{rule: placement, reason: new disks}]}
    object: {pod: {nodeSelector: {disk: ssd}}}
    findings: []
    workloadCauses: [E_PLACEMENT_UNSATISFIABLE | disk=ssd]
  a controller's pod is told the causes that its workload would be:
    facts: [{StatefulSet: shop/db}]
    object: {Pod: shop/db-0, owner: StatefulSet/db, container: {envFrom: [{configMapRef: {name: settings}}]}}
    startupCauses: [W_OBJECT_MISSING | settings]
---
by: audit
facts: [{Node: a}, {Node: b}]
object:
  Pod: shop/db-0
  owner: StatefulSet/db
  node: a
  annotations: {placegate.io/steered: ce196c0ffb9d1fc0}
  pod:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
cases:
  a pod is outdated once the policy no longer has its pin:
    facts: [{StatefulSet: shop/db}]
    controls: [shop/StatefulSet/db, outdated]
  that is not known while its owner is missing:
    controls: [shop/StatefulSet/db]
