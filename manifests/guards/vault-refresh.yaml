# A VaultStaticSecret without refreshAfter is read once. Without hmacSecretData, drift goes unnoticed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: placegate-vault-refresh
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [secrets.hashicorp.com]
        apiVersions: ["*"]
        resources: [vaultstaticsecrets]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: spec-is-new
      expression: oldObject == null || oldObject.?spec != object.?spec
  validations:
    - expression: >-
        object.?spec.?refreshAfter.orValue('').matches('^([0-9]+([.][0-9]+)?[smh])+$')
        && duration(object.spec.refreshAfter) == duration('10m')
      message: a VaultStaticSecret must refresh every 10 minutes. Set spec.refreshAfter to 10m.
    - expression: object.?spec.?hmacSecretData.orValue(false) == true
      message: a VaultStaticSecret must detect changes to its data. Set spec.hmacSecretData to true.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: placegate-vault-refresh
spec:
  policyName: placegate-vault-refresh
  validationActions: [Deny]
