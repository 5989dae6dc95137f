apiVersion: v1
kind: Namespace
metadata:
  name: placegate-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
