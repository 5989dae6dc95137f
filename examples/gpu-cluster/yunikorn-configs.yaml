# Teams have a leaf each for CPU work, and share the GPUs through a tree of resource classes.
apiVersion: v1
kind: ConfigMap
metadata:
  name: yunikorn-configs
  namespace: yunikorn
data:
  queues.yaml: |
    partitions:
      - name: default
        placementrules:
          - name: provided
          - name: fixed
            value: root.sandbox
        queues:
          - name: root
            submitacl: "*" # the policy's members decide who goes where
            queues:
              - name: teams
                resources:
                  max: {vcore: 64, memory: 256Gi, nvidia.com/gpu: 0}
                queues:
                  - name: vision
                    resources:
                      guaranteed: {vcore: 24, memory: 96Gi}
                  - name: speech
                    resources:
                      guaranteed: {vcore: 16, memory: 64Gi}
              - name: gpu
                resources:
                  max: {nvidia.com/gpu: 16}
                queues:
                  - name: training
                    resources:
                      max: {nvidia.com/gpu: 12}
                  - name: inference
                    resources:
                      guaranteed: {nvidia.com/gpu: 4}
                      max: {nvidia.com/gpu: 4}
              - name: sandbox
                resources:
                  max: {vcore: 8, memory: 32Gi, nvidia.com/gpu: 1}
