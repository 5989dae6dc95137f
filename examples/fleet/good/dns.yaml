# The Service is on the address pool `lan`, so the pods behind it are pinned to the home site.
apiVersion: v1
kind: Service
metadata:
  name: dns
  namespace: edge
  annotations:
    metallb.io/address-pool: lan
spec:
  type: LoadBalancer
  selector: {app: dns}
  ports: [{port: 53, protocol: UDP}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dns
  namespace: edge
spec:
  replicas: 2
  selector:
    matchLabels: {app: dns}
  template:
    metadata:
      labels: {app: dns}
    spec:
      containers:
        - name: dns
          image: registry.example/dns:1
