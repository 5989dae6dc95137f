{{- define "placegate.registrationMetadata" -}}
{{ include "placegate.clusterMetadata" . }}
{{- if .Values.certManager.enabled }}
annotations:
  cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/placegate
{{- end }}
{{- end }}

{{/*
What every entry shares. Takes (list $ PATH SCOPE), where SCOPE is one of:
  governed   outside the excluded namespaces, with the configured failure policy
  excluded   inside them, failing open
  anywhere   failing open
caBundle is left out, so that an upgrade or a GitOps sync keeps the one that the gate wrote.
*/}}
{{- define "placegate.webhook" -}}
{{- $root := index . 0 }}
{{- $scope := index . 2 -}}
admissionReviewVersions: [v1]
sideEffects: NoneOnDryRun
timeoutSeconds: 3
failurePolicy: {{ eq $scope "governed" | ternary $root.Values.failurePolicy "Ignore" }}
clientConfig:
  service:
    namespace: {{ $root.Release.Namespace | quote }}
    name: placegate
    path: {{ index . 1 }}
    port: 443
{{- if ne $scope "anywhere" }}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: {{ eq $scope "governed" | ternary "NotIn" "In" }}
      values:
        {{- prepend $root.Values.excludedNamespaces $root.Release.Namespace | uniq | toYaml | nindent 8 }}
{{- end }}
{{- end }}

{{/* One rule. Takes (list OPERATIONS GROUP VERSION RESOURCES). */}}
{{- define "placegate.rule" -}}
- operations: [{{ index . 0 }}]
  apiGroups: [{{ index . 1 | quote }}]
  apiVersions: [{{ index . 2 }}]
  resources: [{{ index . 3 }}]
  scope: Namespaced
{{- end }}

{{/* Everything that sets a number of copies: all that the acme rule needs to see. */}}
{{- define "placegate.workloadRules" -}}
{{ include "placegate.rule" (list "CREATE, UPDATE" "" "v1" "replicationcontrollers") }}
{{ include "placegate.rule" (list "CREATE, UPDATE" "apps" "v1" "daemonsets, deployments, replicasets, statefulsets") }}
{{ include "placegate.rule" (list "CREATE, UPDATE" "batch" "v1" "cronjobs, jobs") }}
{{ include "placegate.rule" (list "CREATE, UPDATE" "autoscaling" "v2" "horizontalpodautoscalers") }}
{{ include "placegate.rule" (list "CREATE, UPDATE" "argoproj.io" "v1alpha1" "rollouts") }}
{{ include "placegate.rule" (list "CREATE, UPDATE" "keda.sh" "v1alpha1" "scaledobjects") }}
{{ include "placegate.rule" (list "CREATE, UPDATE" "serving.knative.dev" "v1" "services") }}
{{ include "placegate.rule" (list "UPDATE" "" "v1" "replicationcontrollers/scale") }}
{{ include "placegate.rule" (list "UPDATE" "apps" "v1" "deployments/scale, replicasets/scale, statefulsets/scale") }}
{{ include "placegate.rule" (list "UPDATE" "argoproj.io" "v1alpha1" "rollouts/scale") }}
{{- end }}

{{/* The conditions skip requests that the gate always admits unchanged, so those pass while it is down too. */}}
{{- define "placegate.notDeleting" -}}
- name: not-being-deleted
  expression: "!has(object.metadata.deletionTimestamp)"
{{- end }}

{{- define "placegate.workloadConditions" -}}
{{ include "placegate.notDeleting" . }}
- name: not-scaling-down
  expression: >-
    request.kind.kind != 'Scale' ||
    object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0)
- name: not-the-deployment-controller
  expression: request.userInfo.username != 'system:serviceaccount:kube-system:deployment-controller'
{{- end }}
