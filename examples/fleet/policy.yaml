apiVersion: placegate.io/v1
kind: SchedulingPolicy
metadata:
  name: default
spec:
  startDeadline:
    seconds: 300
  priority: # the first match wins
    - className: critical
      reserved: true
      match: {namespaces: [auth, edge], names: [auth-api, proxy]}
    - className: data
      match: {namespaces: [data]}
    - className: standard
