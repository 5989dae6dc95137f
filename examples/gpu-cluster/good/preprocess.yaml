# Names no queue, so it gets its team's: root.teams.vision.
apiVersion: batch/v1
kind: Job
metadata:
  name: preprocess
  namespace: vision-research
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: registry.example/preprocess:1
          resources:
            requests: {cpu: 4, memory: 16Gi}
