# Locked to a GPU vendor (10de is NVIDIA's PCI id) and model, with one of the card's four shares each.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: detector
  namespace: apps
spec:
  replicas: 2
  selector:
    matchLabels: {app: detector}
  template:
    metadata:
      labels: {app: detector}
    spec:
      nodeSelector:
        feature.node.kubernetes.io/pci-10de.present: "true"
        nvidia.com/gpu.product: NVIDIA-RTX-A4000-SHARED
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
        - name: detector
          image: registry.example/detector:1.0
          resources:
            limits: {memory: 8Gi, nvidia.com/gpu: 1}
