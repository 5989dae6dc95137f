# Deleting a HelmRelease uninstalls its chart, volumes included. Flux leaves a suspended one installed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: placegate-helmrelease-delete
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [helm.toolkit.fluxcd.io]
        apiVersions: ["*"]
        resources: [helmreleases]
        operations: [DELETE]
  validations:
    # Without the second line, a deleted namespace would never finish terminating.
    - expression: >-
        oldObject.?spec.?suspend.orValue(false)
        || has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: deleting this HelmRelease would uninstall its release. Set spec.suspend to true first.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: placegate-helmrelease-delete
spec:
  policyName: placegate-helmrelease-delete
  validationActions: [Deny]
