# A disk of edge-1 for the proxy's certificates.
apiVersion: v1
kind: PersistentVolume
metadata:
  name: proxy-certificates
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: edge, name: proxy-certificates}
  local: {path: /var/lib/proxy}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [edge-1]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: proxy-certificates
  namespace: edge
spec:
  volumeName: proxy-certificates
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
