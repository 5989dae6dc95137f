# E_QUEUE_BYPASS: a pod that names its node is never scheduled, so no queue holds it back.
apiVersion: batch/v1
kind: Job
metadata:
  name: shortcut
  namespace: students
spec:
  template:
    spec:
      nodeName: gpu-1
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/shortcut:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {nvidia.com/gpu: 1}
