# E_PLACEMENT_UNSATISFIABLE: the fleet has no card of this model.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
  namespace: apps
spec:
  replicas: 1
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      nodeSelector:
        feature.node.kubernetes.io/pci-10de.present: "true"
        nvidia.com/gpu.product: NVIDIA-L40S
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
        - name: trainer
          image: registry.example/trainer:1.0
          resources:
            limits: {memory: 8Gi, nvidia.com/gpu: 1}
