# E_QUEUE_QUOTA: each worker fits, but the gang needs 16 GPUs of 12.
apiVersion: batch/v1
kind: Job
metadata:
  name: train-large
  namespace: vision-research
spec:
  parallelism: 4
  completions: 4
  template:
    metadata:
      labels:
        yunikorn.apache.org/queue: root.gpu.training
      annotations:
        yunikorn.apache.org/task-group-name: workers
        yunikorn.apache.org/task-groups: |
          [{"name": "workers", "minMember": 4, "minResource": {"cpu": 4, "memory": "16Gi", "nvidia.com/gpu": 4}}]
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/train-large:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {nvidia.com/gpu: 4}
