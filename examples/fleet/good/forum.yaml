# Parked: it is stored with zero replicas, and gets its 2 back when the annotation is removed.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: forum
  namespace: apps
  annotations:
    placegate.io/parked: closed for the summer
spec:
  replicas: 2
  selector:
    matchLabels: {app: forum}
  template:
    metadata:
      labels: {app: forum}
    spec:
      containers:
        - name: forum
          image: registry.example/forum:1
