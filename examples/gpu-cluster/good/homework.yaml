# Names no queue and has no default, so the fixed rule puts it in root.sandbox.
apiVersion: batch/v1
kind: Job
metadata:
  name: homework
  namespace: students
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/homework:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {nvidia.com/gpu: 1}
