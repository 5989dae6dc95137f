{{- if .Values.certManager.enabled }}
{{- if not .Values.certManager.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: placegate-self-signed
  namespace: {{ .Release.Namespace | quote }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: placegate-ca
  namespace: {{ .Release.Namespace | quote }}
spec:
  isCA: true
  commonName: placegate CA
  duration: 87600h
  secretName: placegate-cert-manager-ca
  # With the same key, the renewed CA still vouches for the leaf in service.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: placegate-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "placegate.metadata" . | nindent 2 }}
spec:
  ca: {secretName: placegate-cert-manager-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "placegate.metadata" . | nindent 2 }}
spec:
  secretName: placegate-cert-manager-tls
  dnsNames:
    - placegate.{{ .Release.Namespace }}.svc
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256}
  issuerRef:
    {{- .Values.certManager.issuerRef | default (dict "kind" "Issuer" "name" "placegate") | toYaml | nindent 4 }}
{{- end }}
