# E_PRIORITY_RESERVED: the policy keeps the critical class for sign-in and ingress.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: game
  namespace: apps
spec:
  replicas: 1
  selector:
    matchLabels: {app: game}
  template:
    metadata:
      labels: {app: game}
    spec:
      priorityClassName: critical
      containers:
        - name: game
          image: registry.example/game:1.0
          resources:
            requests: {cpu: 100m, memory: 128Mi}
