# It mounts a path below the dataset `media`, so its pods are pinned to nas-1.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jukebox
  namespace: apps
spec:
  replicas: 1
  selector:
    matchLabels: {app: jukebox}
  template:
    metadata:
      labels: {app: jukebox}
    spec:
      containers:
        - name: jukebox
          image: registry.example/jukebox:1
          volumeMounts: [{name: films, mountPath: /films}]
      volumes:
        - name: films
          hostPath: {path: /srv/media/films}
