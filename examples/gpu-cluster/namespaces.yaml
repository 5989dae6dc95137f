apiVersion: v1
kind: Namespace
metadata:
  name: yunikorn
---
apiVersion: v1
kind: Namespace
metadata:
  name: vision-research
---
apiVersion: v1
kind: Namespace
metadata:
  name: speech
---
apiVersion: v1
kind: Namespace
metadata:
  name: students
