# Two sites: three machines at home and two rented ones.
# For a real cluster, `kubectl get nodes -o yaml` gives the same facts.
apiVersion: v1
kind: Node
metadata:
  name: edge-1
  labels:
    kubernetes.io/hostname: edge-1
    kubernetes.io/os: linux
    kubernetes.io/arch: arm64
    site: home
status:
  capacity: &edge-1 {cpu: "4", memory: 4Gi, ephemeral-storage: 100Gi, pods: "110"}
  allocatable: *edge-1
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: nas-1
  labels:
    kubernetes.io/hostname: nas-1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    site: home
status:
  capacity: &nas-1 {cpu: "8", memory: 32Gi, ephemeral-storage: 100Gi, pods: "110"}
  allocatable: *nas-1
  conditions: [{type: Ready, status: "True"}]
---
# One card, which NVIDIA's device plugin offers as four time-sliced shares.
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels:
    kubernetes.io/hostname: gpu-1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    site: home
    feature.node.kubernetes.io/pci-10de.present: "true"
    nvidia.com/gpu.product: NVIDIA-RTX-A4000-SHARED
    nvidia.com/gpu.count: "1"
    nvidia.com/gpu.replicas: "4"
    nvidia.com/gpu.sharing-strategy: time-slicing
spec:
  taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
status:
  capacity: &gpu-1 {cpu: "16", memory: 64Gi, ephemeral-storage: 100Gi, pods: "110", nvidia.com/gpu: "4"}
  allocatable: *gpu-1
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: cloud-1
  labels:
    kubernetes.io/hostname: cloud-1
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    site: cloud
status:
  capacity: &cloud-1 {cpu: "2", memory: 8Gi, ephemeral-storage: 100Gi, pods: "110"}
  allocatable: *cloud-1
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata:
  name: cloud-2
  labels:
    kubernetes.io/hostname: cloud-2
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    site: cloud
status:
  capacity: &cloud-2 {cpu: "2", memory: 8Gi, ephemeral-storage: 100Gi, pods: "110"}
  allocatable: *cloud-2
  conditions: [{type: Ready, status: "True"}]
