{{/* Names do not follow the release: a cluster has one gate, and `placegate doctor` finds it by name. */}}
{{- define "placegate.selector" -}}
app.kubernetes.io/name: placegate
{{- end }}

{{- define "placegate.labels" -}}
{{ include "placegate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "placegate.clusterMetadata" -}}
name: placegate
labels:
  {{- include "placegate.labels" . | nindent 2 }}
{{- end }}

{{- define "placegate.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
{{ include "placegate.clusterMetadata" . }}
{{- end }}

{{- define "placegate.monitoringMetadata" -}}
{{ include "placegate.metadata" . }}
{{- with .Values.monitoring.labels }}
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "placegate.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}
