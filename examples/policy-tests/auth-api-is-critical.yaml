# Run this folder against the example fleet:
#
#   placegate test examples/policy-tests --policy examples/fleet/policy.yaml --facts examples/fleet/nodes.yaml
expect:
  pod: {spec: {priorityClassName: critical}}
  eligibleNodes: [cloud-1, cloud-2]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: auth-api, namespace: auth}
spec:
  selector:
    matchLabels: {app: auth-api}
  template:
    metadata:
      labels: {app: auth-api}
    spec:
      nodeSelector: {site: cloud}
      containers: [{name: api, image: registry.example/auth-api:1}]
