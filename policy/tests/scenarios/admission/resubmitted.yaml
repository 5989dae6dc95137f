by: server
facts: [{Node: a}, {Node: b, labels: {disk: ssd}}, {StatefulSet: shop/db}]
policy: {placement: {pins: [{match: {namespaces: [shop]}, node: a}]}}
object: {Pod: shop/web, pod: {nodeSelector: {disk: ssd}}}
cases:
  a bare pod records a digest of the field that the gate replaced:
    admitted: {metadata: {annotations: {placegate.io/replaced: 8e2077368964856d}}, spec: {nodeSelector: null}}
  a pod that had nothing to replace records nothing:
    object: {pod: null}
    admitted: &unrecorded {metadata: {annotations: {placegate.io/replaced: null}}}
  nor does one with a generated name:
    object: {metadata: {name: null, generateName: web-}}
    admitted: *unrecorded
  nor does a controller's:
    as: system:serviceaccount:kube-system:statefulset-controller
    object: {Pod: shop/db-0, owner: StatefulSet/db}
    admitted: *unrecorded
  a restored pod keeps the record that it has:
    object: {annotations: {placegate.io/replaced: 0123456789abcdef}}
    admitted: {metadata: {annotations: {placegate.io/replaced: 0123456789abcdef}}}
  the same manifest can be applied again:
    old: &stored {pod: null, annotations: {placegate.io/replaced: 8e2077368964856d}}
    admitted: {spec: {nodeSelector: null}}
  another value is left for the API server to refuse:
    object: {pod: {nodeSelector: {disk: hdd}}}
    old: *stored
    admitted: {spec: {nodeSelector: {disk: hdd}}}
---
by: server
facts: [{Node: a}]
object: {Pod: shop/web-copy, labels: {app: web, pod-template-hash: 5d8f7c}}
cases:
  a copy of a stored pod loses the revision that the API server merged in, and nothing else:
    object:
      pod:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
            matchLabelKeys: [pod-template-hash]
            labelSelector:
              matchExpressions:
                - &own {key: app, operator: In, values: [web]}
                - &merged {key: pod-template-hash, operator: In, values: [5d8f7c]}
    admitted: {spec: {topologySpreadConstraints: [{labelSelector: {matchExpressions: [*own]}}]}}
  what the API server would not have written stays:
    object:
      pod:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
            matchLabelKeys: [pod-template-hash]
            labelSelector: &written
              matchExpressions:
                - {key: pod-template-hash, operator: NotIn, values: [6c9b4d]}
                - {key: pod-template-hash, operator: In, values: [5d8f7c, 7f6d5b]}
    admitted: {spec: {topologySpreadConstraints: [{labelSelector: *written}]}}
  a revision that its author selects without the key stays:
    object:
      pod:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
            matchLabelKeys: [app]
            labelSelector: {matchExpressions: [*merged]}
    admitted: {spec: {topologySpreadConstraints: [{labelSelector: {matchExpressions: [*merged]}}]}}
