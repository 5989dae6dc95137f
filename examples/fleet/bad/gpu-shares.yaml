# E_PLACEMENT_UNSATISFIABLE: the card has four shares, not five.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: renderer
  namespace: apps
spec:
  replicas: 1
  selector:
    matchLabels: {app: renderer}
  template:
    metadata:
      labels: {app: renderer}
    spec:
      nodeSelector:
        feature.node.kubernetes.io/pci-10de.present: "true"
        nvidia.com/gpu.product: NVIDIA-RTX-A4000-SHARED
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
        - name: renderer
          image: registry.example/renderer:1.0
          resources:
            limits: {memory: 8Gi, nvidia.com/gpu: 5}
