apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "placegate.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "placegate.selector" . | nindent 6 }}
{{- if hasPrefix "system-" .Values.priorityClassName }}
---
# Some clusters admit a system priority class outside kube-system only under a quota that names it.
apiVersion: v1
kind: ResourceQuota
metadata:
  {{- include "placegate.metadata" . | nindent 2 }}
spec:
  hard: {pods: "100"}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [{{ .Values.priorityClassName }}]}
{{- end }}
