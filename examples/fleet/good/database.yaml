# One annotation stands for the whole anti-affinity term. Its pods get the data class.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: database
  namespace: data
spec:
  replicas: 2
  serviceName: database
  selector:
    matchLabels: {app: database}
  template:
    metadata:
      labels: {app: database}
      annotations: {placegate.io/across: node}
    spec:
      nodeSelector: {site: home}
      containers:
        - name: database
          image: registry.example/database:1.0
          resources:
            requests: {cpu: 500m, memory: 2Gi}
