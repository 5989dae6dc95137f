# E_QUEUE_FORBIDDEN: the speech team may use GPUs for inference only.
apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
  namespace: speech
spec:
  template:
    metadata:
      labels:
        yunikorn.apache.org/queue: root.gpu.training
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/finetune:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {nvidia.com/gpu: 2}
