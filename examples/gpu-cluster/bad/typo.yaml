# E_QUEUE_MISMATCH and E_QUEUE_FORBIDDEN: YuniKorn would run it in root.sandbox without a word.
apiVersion: batch/v1
kind: Job
metadata:
  name: evaluate
  namespace: vision-research
spec:
  template:
    metadata:
      labels:
        yunikorn.apache.org/queue: root.gpu.trainig
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/evaluate:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {nvidia.com/gpu: 1}
