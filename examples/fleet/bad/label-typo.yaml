# E_PLACEMENT_UNSATISFIABLE: no node has this label, but one is close.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  namespace: apps
spec:
  replicas: 1
  selector:
    matchLabels: {app: wiki}
  template:
    metadata:
      labels: {app: wiki}
    spec:
      nodeSelector: {site: hmoe}
      containers:
        - name: wiki
          image: registry.example/wiki:1.0
          resources:
            requests: {cpu: 100m, memory: 128Mi}
