apiVersion: v1
kind: Service
metadata:
  {{- include "placegate.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "placegate.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: ops, port: 9090, targetPort: ops}
