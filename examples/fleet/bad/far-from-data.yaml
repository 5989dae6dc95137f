# E_PLACEMENT_UNSATISFIABLE: the dataset `media` is on nas-1, at home, and this asks for the cloud.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: transcoder
  namespace: apps
spec:
  replicas: 1
  selector:
    matchLabels: {app: transcoder}
  template:
    metadata:
      labels: {app: transcoder}
    spec:
      nodeSelector: {site: cloud}
      containers:
        - name: transcoder
          image: registry.example/transcoder:1
          volumeMounts: [{name: films, mountPath: /films}]
      volumes:
        - name: films
          hostPath: {path: /srv/media/films}
