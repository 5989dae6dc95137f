image:
  # No image is published. Build one with `make image`, push it, and name it here.
  repository: localhost/placegate
  # Defaults to the chart's appVersion.
  tag: ""
  # sha256:..., which takes the place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 1Gi}
priorityClassName: system-cluster-critical
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
# text or json
logFormat: json

# What the API server does when it cannot reach the gate: Fail or Ignore.
failurePolicy: Fail
# Namespaces whose pods must start while the gate is down. The release's own is always added.
# Only the acme rule looks at them, and it fails open there.
excludedNamespaces:
  - kube-system
  - kube-node-lease
  - yunikorn
  - zarf
  - cert-manager
  - calico-system
  - tigera-operator
  - kube-flannel
  - cilium
  - cilium-system

certManager:
  # Take certificates from cert-manager instead of keeping a CA.
  enabled: false
  # An issuer that fills in ca.crt. When empty, the chart declares a self-signed CA.
  issuerRef: {}

# A ConfigMap whose ca.crt signs the API server's client certificate. When set, other callers are refused.
clientCAConfigMap: ""

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may reach each port. An empty list allows any.
  webhookFrom: []
  metricsFrom: []

monitoring:
  # These two need the Prometheus Operator's resource definitions.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Added to all three, for the selectors that find them.
  labels: {}
