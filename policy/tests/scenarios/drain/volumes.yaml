by: live
drain: [a]
facts:
  - {Node: a, labels: {zone: east}}
  - {Node: b, labels: {zone: east}}
  - {Node: c, labels: {zone: west}}
  - PersistentVolume: on-a
    spec:
      claimRef: {namespace: shop, name: data}
      nodeAffinity: &on-a
        required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}
  - PersistentVolume: in-east
    spec:
      claimRef: {namespace: shop, name: media}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [east]}]}]}}
cases:
  a volume stays behind if no remaining node reaches it:
    landings: [volume on-a stays]
  a zone's volume stays behind with the last node of its zone:
    drain: [a, b]
    landings: [volume on-a stays, volume in-east stays]
  the volumes of other nodes are not listed:
    drain: [c]
    landings: []
  nor is a volume that nothing has claimed:
    facts: [{PersistentVolume: spare, spec: {nodeAffinity: *on-a}}]
    landings: [volume on-a stays]
  nor one whose node had gone before the drain:
    facts:
      - PersistentVolume: lost
        spec:
          claimRef: {namespace: shop, name: lost}
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [north]}]}]}}
    landings: [volume on-a stays]
  nor one that any node could reach, even when all are drained:
    drain: [a, b, c]
    facts: [{PersistentVolume: shared, spec: {claimRef: {namespace: shop, name: shared}}}]
    landings: [volume on-a stays, volume in-east stays]
  a pod is stranded with its volume, and follows one that another node reaches:
    facts:
      - {PersistentVolumeClaim: shop/data, spec: {volumeName: on-a}}
      - {PersistentVolumeClaim: shop/media, spec: {volumeName: in-east}}
      - {Pod: shop/db, node: a, pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
      - {Pod: shop/web, node: a, pod: {volumes: [{name: media, persistentVolumeClaim: {claimName: media}}]}}
      - {Pod: other/cache, node: b, requests: {cpu: 3}}
    landings: [db Stranded | the volume of claim data, "web On | node: b,", volume on-a stays]
