# E_PLACEMENT_UNSATISFIABLE: three replicas each need a node, and the cloud site has two.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
  namespace: apps
spec:
  replicas: 3
  selector:
    matchLabels: {app: search}
  template:
    metadata:
      labels: {app: search}
    spec:
      nodeSelector: {site: cloud}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: search}
      containers:
        - name: search
          image: registry.example/search:1.0
          resources:
            requests: {cpu: 100m, memory: 128Mi}
