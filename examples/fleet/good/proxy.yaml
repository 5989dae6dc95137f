# One holder of ACME certificates. It gets a rollout without surge, so that two never run at once.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: proxy
  namespace: edge
spec:
  replicas: 1
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      volumes:
        - name: certificates
          persistentVolumeClaim: {claimName: proxy-certificates}
      containers:
        - name: proxy
          image: traefik:v3.7
          args:
            - --entrypoints.websecure.address=:8443
            - --certificatesresolvers.letsencrypt.acme.tlschallenge
            - --certificatesresolvers.letsencrypt.acme.storage=/data/acme.json
          volumeMounts: [{name: certificates, mountPath: /data}]
