expect:
  findings:
    - {code: E_PRIORITY_RESERVED, path: spec.priorityClassName, says: critical}
---
apiVersion: v1
kind: Pod
metadata: {name: game, namespace: apps}
spec:
  priorityClassName: critical
  containers: [{name: game, image: registry.example/game:1}]
