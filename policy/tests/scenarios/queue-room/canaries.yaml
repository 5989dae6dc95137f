# The rollout rule counts the room on the nodes, and the queue rule that in the queue. Both must count the same pods.
by: server
policy: {yunikorn: {}}
facts:
  - ConfigMap: yunikorn/yunikorn-configs
    data:
      queues.yaml: |
        partitions:
          - placementrules: [{name: provided}]
            queues:
              - name: root
                submitacl: '*'
                queues:
                  - {name: four, resources: {max: {vcore: 4}}}
                  - {name: five, resources: {max: {vcore: 5}}}
                  - {name: six, resources: {max: {vcore: 6}}}
                  - {name: eight, resources: {max: {vcore: 8}}}
object:
  Rollout: shop/web
  replicas: 4
  requests: {cpu: 1}
  labels: {queue: root.five}
  spec:
    strategy:
      canary:
        stableService: web
        canaryService: web-canary
        trafficRouting: {nginx: {stableIngress: web}}
        dynamicStableScale: true
        steps: [{setWeight: 25}, {pause: {}}, {setWeight: 50}, {setWeight: 75}]
cases:
  with dynamicStableScale, room for the largest step is enough on the nodes and in the queue:
    facts: [&five {Node: a, allocatable: {cpu: 5}}]
    findings: []
  with no room for a step, both rules warn:
    facts: [{Node: a}]
    object: {labels: {queue: root.four}}
    findings:
      - W_ROLLOUT_STALLS at spec.strategy.canary.trafficRouting | needs 5 | room for only 4
      - W_QUEUE_TOTAL at spec.strategy.canary.trafficRouting | must add 1 pod | 5 cpu | root.four is 4 | or another strategy
  both go by the largest step, and not the first:
    facts: [*five]
    object: {spec: &uneven {strategy: {canary: {steps: [{setWeight: 25}, {setWeight: 75}]}}}}
    findings: [W_ROLLOUT_STALLS | needs 6 | room for only 5, W_QUEUE_TOTAL | must add 2 pods | 6 cpu]
  both pass once that step fits:
    facts: [{Node: a, allocatable: {cpu: 6}}]
    object: {labels: {queue: root.six}, spec: *uneven}
    findings: []
  the rise to full weight at the end is a step too:
    facts: [*five]
    object: {spec: {strategy: {canary: {steps: [{setWeight: 25}]}}}}
    findings: [W_ROLLOUT_STALLS | needs 7, W_QUEUE_TOTAL | must add 3 pods | 7 cpu]
  without dynamicStableScale all the old pods stay, and both warn:
    facts: [*five]
    object: {spec: &static {strategy: {canary: {dynamicStableScale: null}}}}
    findings: [W_ROLLOUT_STALLS | needs 8 | room for only 5, W_QUEUE_TOTAL | must add 4 pods | 8 cpu | root.five is 5]
  without it, both pass with room for twice the replicas:
    facts: [{Node: a, allocatable: {cpu: 8}}]
    object: {labels: {queue: root.eight}, spec: *static}
    findings: []
  the old pods and the new ones are each rounded up:
    facts: [*five]
    object: {spec: {strategy: {canary: {steps: [{setWeight: 20}, {setWeight: 40}, {setWeight: 60}, {setWeight: 80}]}}}}
    findings: [W_ROLLOUT_STALLS | needs 6, W_QUEUE_TOTAL | must add 2 pods]
  weights are shares of maxTrafficWeight:
    facts: [*five]
    object:
      spec:
        strategy:
          canary: {trafficRouting: {maxTrafficWeight: 1000}, steps: [{setWeight: 250}, {setWeight: 500}, {setWeight: 750}]}
    findings: []
