apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels: {kubernetes.io/hostname: cpu-1, kubernetes.io/os: linux}
status:
  capacity: &cpu-1 {cpu: "64", memory: 256Gi, pods: "110"}
  allocatable: *cpu-1
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {kubernetes.io/hostname: gpu-1, kubernetes.io/os: linux}
status:
  capacity: &gpu-1 {cpu: "96", memory: 768Gi, pods: "110", nvidia.com/gpu: "8"}
  allocatable: *gpu-1
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-2
  labels: {kubernetes.io/hostname: gpu-2, kubernetes.io/os: linux}
status:
  capacity: &gpu-2 {cpu: "96", memory: 768Gi, pods: "110", nvidia.com/gpu: "8"}
  allocatable: *gpu-2
  conditions: [{type: Ready, status: "True"}]
