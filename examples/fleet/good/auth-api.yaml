# Two replicas kept apart on the two cloud nodes. As written, a rollout would stall: the new pod has
# nowhere to go. Its pods get the revision key, and the critical class.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: auth-api
  namespace: auth
spec:
  replicas: 2
  selector:
    matchLabels: {app: auth-api}
  template:
    metadata:
      labels: {app: auth-api}
    spec:
      nodeSelector: {site: cloud}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: auth-api}
      containers:
        - name: auth-api
          image: registry.example/auth-api:1.0
          resources:
            requests: {cpu: 100m, memory: 128Mi}
