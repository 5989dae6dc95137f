apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "placegate.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "placegate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "placegate.labels" . | nindent 8 }}
    spec:
      serviceAccountName: placegate
      {{- with pick .Values "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- range $field, $value := . }}
      {{- if $value }}
      {{- dict $field $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- end }}
      # A preference, so that a cluster of one node still runs both replicas.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "placegate.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: placegate
          image: {{ include "placegate.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --listen=0.0.0.0:8443
            - --ops-listen=0.0.0.0:9090
            - --namespace={{ .Release.Namespace }}
            {{- if .Values.certManager.enabled }}
            - --cert-dir=/etc/placegate/tls
            - --external-certs
            {{- else }}
            - --cert-secret=placegate-tls
            - --service=placegate
            - --registration=placegate
            {{- end }}
            {{- if .Values.clientCAConfigMap }}
            - --client-ca=/etc/placegate/client/ca.crt
            {{- end }}
            - --drain-seconds=10
            - --log-format={{ .Values.logFormat }}
          ports:
            - {name: webhook, containerPort: 8443}
            - {name: ops, containerPort: 9090}
          startupProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 2
            timeoutSeconds: 2
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      {{- if or .Values.certManager.enabled .Values.clientCAConfigMap }}
          volumeMounts:
            {{- if .Values.certManager.enabled }}
            - {name: tls, mountPath: /etc/placegate/tls, readOnly: true}
            {{- end }}
            {{- if .Values.clientCAConfigMap }}
            - {name: client-ca, mountPath: /etc/placegate/client, readOnly: true}
            {{- end }}
      volumes:
        {{- if .Values.certManager.enabled }}
        - name: tls
          secret: {secretName: placegate-cert-manager-tls}
        {{- end }}
        {{- with .Values.clientCAConfigMap }}
        - name: client-ca
          configMap: {name: {{ quote . }}}
        {{- end }}
      {{- end }}
