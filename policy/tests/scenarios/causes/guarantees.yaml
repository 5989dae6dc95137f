by: audit
policy: {yunikorn: {}}
facts:
  - {Node: a}
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - name: default
            placementrules: [{name: provided}]
            queues:
              - name: root
                submitacl: '*'
                queues: [{name: shop, resources: {guaranteed: {vcore: 2}}}, {name: other}]
  - Pod: other/train
    node: a
    requests: {cpu: 3}
    labels: {queue: root.other, applicationId: train}
    pod: {schedulerName: yunikorn, priority: 100}
object: {Pod: shop/web, requests: {cpu: 2}, labels: {queue: root.shop, applicationId: web}, pod: {schedulerName: yunikorn}}
cases:
  a pod with no room is told first that higher pods keep its queue's guarantee:
    causes: [1. W_QUEUE_PREEMPTION | root.shop is below its guarantee | in root.other, 2. W_NO_ROOM_NOW]
  a pod that has room is not told of the guarantee:
    object: {requests: {cpu: 1}}
    causes: []
