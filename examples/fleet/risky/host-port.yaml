# Admitted with W_ROLLOUT_STALLS: both cloud nodes hold port 443, so no new pod can start beside the old ones.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingress
  namespace: edge
spec:
  replicas: 2
  selector:
    matchLabels: {app: ingress}
  template:
    metadata:
      labels: {app: ingress}
    spec:
      nodeSelector: {site: cloud}
      containers:
        - name: ingress
          image: registry.example/ingress:1
          ports: [{containerPort: 8443, hostPort: 443}]
