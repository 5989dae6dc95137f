# What the gate injects into the benchmark's pods, as a built-in admission policy. It validates nothing.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: injections
spec:
  reinvocationPolicy: IfNeeded
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: team-3}
    resourceRules:
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
  matchConditions:
    - {name: not-yet-injected, expression: "object.spec.schedulerName != 'yunikorn'"}
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          [
            JSONPatch{op: "add", path: "/spec/schedulerName", value: "yunikorn"},
            JSONPatch{op: "add", path: "/metadata/labels/yunikorn.apache.org~1queue",
                      value: "root." + request.namespace},
            JSONPatch{op: "add", path: "/metadata/labels/yunikorn.apache.org~1app-id",
                      value: request.namespace + "-" + object.metadata.labels.app},
            JSONPatch{op: "add", path: "/spec/priorityClassName", value: "standard"},
            JSONPatch{op: "remove", path: "/spec/priority"},
            JSONPatch{op: "remove", path: "/spec/preemptionPolicy"},
            JSONPatch{op: "add", value: ["pod-template-hash"],
                      path: "/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/0/matchLabelKeys"}
          ]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: injections
spec:
  policyName: injections
