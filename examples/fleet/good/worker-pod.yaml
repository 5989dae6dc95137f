# A pod gets its fields directly: here the standard class, and a term that keeps it from its siblings.
apiVersion: v1
kind: Pod
metadata:
  name: worker
  namespace: apps
  labels: {app: worker}
  annotations: {placegate.io/across: node}
spec:
  containers:
    - name: worker
      image: registry.example/worker:1.0
