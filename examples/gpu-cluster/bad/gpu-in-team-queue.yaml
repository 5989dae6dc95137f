# E_QUEUE_QUOTA: the team queues have no GPUs, so the pod would wait for ever.
apiVersion: batch/v1
kind: Job
metadata:
  name: embed
  namespace: speech
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/embed:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {nvidia.com/gpu: 1}
