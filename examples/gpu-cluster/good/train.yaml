# A gang of 3 workers with 4 GPUs each: exactly the 12 of root.gpu.training.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  namespace: vision-research
spec:
  parallelism: 3
  completions: 3
  template:
    metadata:
      labels:
        yunikorn.apache.org/queue: root.gpu.training
      annotations:
        yunikorn.apache.org/task-group-name: workers
        yunikorn.apache.org/task-groups: |
          [{"name": "workers", "minMember": 3, "minResource": {"cpu": 4, "memory": "16Gi", "nvidia.com/gpu": 4}}]
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/train:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {nvidia.com/gpu: 4}
