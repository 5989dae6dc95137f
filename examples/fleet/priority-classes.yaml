apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: critical
value: 100000
description: Sign-in and ingress, which everything else needs.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: data
value: 10000
description: Databases and their backups.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: standard
value: 1000
preemptionPolicy: Never
description: Everything else.
