# E_ACME_REPLICAS: each Traefik would order its own certificates and miss the challenges of the other.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: public-proxy
  namespace: edge
spec:
  replicas: 2
  selector:
    matchLabels: {app: public-proxy}
  template:
    metadata:
      labels: {app: public-proxy}
    spec:
      volumes:
        - name: certificates
          persistentVolumeClaim: {claimName: proxy-certificates}
      containers:
        - name: public-proxy
          image: traefik:v3.7
          args:
            - --entrypoints.websecure.address=:8443
            - --certificatesresolvers.letsencrypt.acme.tlschallenge
            - --certificatesresolvers.letsencrypt.acme.storage=/data/acme.json
          volumeMounts: [{name: certificates, mountPath: /data}]
