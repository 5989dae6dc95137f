# E_RESOURCES_MISSING: it would cost its queue nothing.
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
  namespace: students
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/sweep:1
