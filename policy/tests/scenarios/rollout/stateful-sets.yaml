by: server
facts: [{Node: a, status: {nodeInfo: {kubeletVersion: v1.36.4}}}]
object: {StatefulSet: db, replicas: 3}
old: {container: {image: "app:1"}}
cases:
  an ordered rollout waits for a pod that is not ready:
    facts: [&unready {Pod: db-0, owner: StatefulSet/db, node: a, labels: {app: db}, status: {conditions: []}}]
    findings: [W_ROLLOUT_STALLS | waits for pod db-0 | delete it after this update]
  a ready pod does not hold it up:
    facts: [{Pod: db-0, owner: StatefulSet/db, node: a, labels: {app: db}}]
    findings: []
  nor does one that is terminating:
    facts:
      - {Pod: db-0, owner: StatefulSet/db, node: a, status: {conditions: []},
         metadata: {deletionTimestamp: "2027-01-01T00:00:00Z"}}
    findings: []
  before Kubernetes 1.37 a parallel set does not wait for a pod below its partition:
    facts: [*unready]
    object: {spec: {podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {partition: 1}}}}
    findings: []
---
# From Kubernetes 1.37, a parallel set counts its unready pods against maxUnavailable.
by: server
facts:
  - {Node: a, status: {nodeInfo: {kubeletVersion: v1.37.0}}}
  - {Pod: db-1, owner: StatefulSet/db, node: a, labels: {app: db}, status: {conditions: []}}
object: {StatefulSet: db, replicas: 4, spec: {podManagementPolicy: Parallel}}
old: {container: {image: "app:1"}}
cases:
  an unready pod below the partition uses up the one that may be unavailable:
    object: {spec: {updateStrategy: {rollingUpdate: {partition: 2}}}}
    findings: [W_ROLLOUT_STALLS | waits for pod db-1 | Lower the partition]
  an unready pod at the partition is replaced:
    object: {spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}
    findings: []
  the rollout goes on if a second pod may be unavailable:
    object: {spec: {updateStrategy: {rollingUpdate: {partition: 2, maxUnavailable: 2}}}}
    findings: []
  a partition that holds back every pod starts no rollout to stall:
    object: {spec: {updateStrategy: {rollingUpdate: {partition: 4}}}}
    findings: []
