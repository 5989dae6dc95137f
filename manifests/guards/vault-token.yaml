# An injected token lets the application do all that its Vault role can, not just read its own secrets.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: placegate-vault-token
spec:
  failurePolicy: Fail
  matchConstraints:
    # Workloads are matched too, so that the refusal reaches whoever applies them.
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs], operations: [CREATE, UPDATE]}
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets, daemonsets], operations: [CREATE, UPDATE]}
  variables:
    # Whether the new object asks, then the old one: a workload that already does can still be scaled down.
    - name: asks
      expression: >-
        [dyn(object), dyn(oldObject)].map(o, o != null
          && (o.kind == 'Pod' ? o : o.kind == 'CronJob' ? o.spec.jobTemplate.spec.template : o.spec.template)
            .?metadata.?annotations[?'vault.hashicorp.com/agent-inject-token'].orValue('').lowerAscii()
            in ['true', 't', '1'])
  validations:
    - expression: "!variables.asks[0] || variables.asks[1]"
      message: >-
        a pod may not ask for a Vault token. Remove the annotation vault.hashicorp.com/agent-inject-token,
        and have the agent render the secrets that the pod needs.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: placegate-vault-token
spec:
  policyName: placegate-vault-token
  validationActions: [Deny]
