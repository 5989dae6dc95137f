by: server
facts:
  - {Node: a}
  - {PriorityClass: high, value: 100}
object: {Deployment: web, requests: {cpu: 2}, pod: {priorityClassName: high}, spec: {strategy: {type: Recreate}}}
cases:
  a lower pod makes way:
    facts: [{Pod: other/low, node: a, requests: {cpu: 3}}]
    findings: []
  a pod of the same priority does not:
    facts: [{Pod: other/peer, node: a, requests: {cpu: 3}, pod: {priority: 100}}]
    findings: [W_NO_ROOM_NOW | a has 1 cpu free of the 2 asked]
  a pod that would preempt its only companion preempts nothing:
    facts:
      - {Pod: other/low, node: a, requests: {cpu: 3}}
      - {Pod: cache, node: a}
    object: &near-the-cache
      pod:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
    findings: [W_NO_ROOM_NOW | a has 1 cpu free]
  it still joins a lower companion where there is room:
    facts: [{Pod: cache, node: a}]
    object: *near-the-cache
    findings: []
  and preempts beside a companion that stays:
    facts:
      - {Pod: other/low, node: a, requests: {cpu: 3}}
      - {Pod: cache, node: a, pod: {priority: 100}}
    object: *near-the-cache
    findings: []
---
by: server
facts: [{Node: a}, {PriorityClass: high, value: 100}, {Pod: low, node: a, labels: {group: x}, requests: {cpu: 3}}]
object:
  Pod: web
  labels: {group: x}
  requests: {cpu: 2}
  pod:
    priorityClassName: high
    affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
      {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {group: x}}}]}}
cases:
  a pod that seeks its like preempts the last of them, and is then the first:
    findings: []
  it is not the first while another runs elsewhere:
    facts: [{Node: b}, {Pod: peer, node: b, labels: {group: x}, requests: {cpu: 3}, pod: {priority: 100}}]
    findings: [W_NO_ROOM_NOW]
