# The operator's pin replaces this selector, and sends its pods to edge-1.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: edge
spec:
  replicas: 1
  selector:
    matchLabels: {app: gateway}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      nodeSelector: {site: cloud}
      containers:
        - name: gateway
          image: registry.example/gateway:1
