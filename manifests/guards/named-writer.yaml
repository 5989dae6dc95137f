# An object labelled placegate.io/writer is written only by the one that the label names: a user, or a
# ServiceAccount as NAMESPACE.NAME (a label's value cannot hold colons).
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: placegate-named-writer
spec:
  failurePolicy: Fail
  matchConstraints:
    # This matches the old object too, so removing the label is a write like any other.
    objectSelector:
      matchExpressions:
        - {key: placegate.io/writer, operator: Exists}
    resourceRules:
      - apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE, UPDATE, DELETE]
  matchConditions:
    # They collect garbage, empty namespaces and copy labels to the objects that they make.
    - name: not-kubernetes-itself
      expression: >-
        request.userInfo.username != 'system:kube-controller-manager'
        && !request.userInfo.username.startsWith('system:serviceaccount:kube-system:')
    - name: not-being-deleted
      expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp)
  variables:
    # The stored label decides, so only the writer can hand an object over.
    - name: stored
      expression: "oldObject != null && 'placegate.io/writer' in oldObject.metadata.?labels.orValue({})"
    - name: writer
      expression: "(variables.stored ? oldObject : object).metadata.labels['placegate.io/writer']"
  validations:
    - expression: >-
        request.userInfo.username in
        [string(variables.writer), 'system:serviceaccount:' + variables.writer.replace('.', ':', 1)]
      reason: Forbidden
      messageExpression: >-
        'the label placegate.io/writer lets only ' + variables.writer + ' write this object, not '
        + request.userInfo.username + '. Make the change through that writer.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: placegate-named-writer
spec:
  policyName: placegate-named-writer
  validationActions: [Deny]
