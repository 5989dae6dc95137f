by: audit
facts:
  - {Node: a}
  - {Namespace: shop}
  - {Namespace: other, labels: {team: other}}
object:
  Pod: shop/web
  pod:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - &db {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
cases:
  anti-affinity keeps a pod from those of its own namespace:
    facts: [{Pod: shop/db, node: a}]
    causes: [NEIGHBOUR_CONFLICT | a is ruled out by anti-affinity with pod shop/db]
  and not from those of another:
    facts: [{Pod: other/db, node: a}]
    causes: []
  a term that names another namespace is not about the pod's own:
    facts: [{Pod: shop/db, node: a}]
    object:
      pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{<<: *db, namespaces: [other]}]}}}
    causes: []
  a term reaches the namespaces that it selects:
    facts: [{Pod: other/db, node: a}]
    object:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{<<: *db, namespaceSelector: {matchLabels: {team: other}}}]
    causes: [NEIGHBOUR_CONFLICT | anti-affinity with pod other/db]
  a running pod's own term repels a pod of a namespace that it names:
    facts:
      - Pod: other/cache
        node: a
        pod:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - &web {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, namespaces: [shop]}
    causes: [NEIGHBOUR_CONFLICT | anti-affinity with pod other/cache]
  and none of a namespace that it does not:
    facts:
      - Pod: other/cache
        node: a
        pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{<<: *web, namespaces: [other]}]}}}
    causes: []
---
by: audit
facts: [{Node: a}]
object:
  Pod: shop/web
  pod:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {tier: back}}}
cases:
  a pod that meets all the terms is a companion:
    facts: [{Pod: shop/cache, node: a, labels: {tier: back}}]
    causes: []
    reach: ["missing_companion: None"]
  two pods that each meet one term are not:
    facts: [{Pod: shop/cache, node: a}, {Pod: shop/db, node: a, labels: {tier: back}}]
    causes: [NEIGHBOUR_CONFLICT | its podAffinity fails on the only eligible node]
    reach: ["missing_companion: Some(kubernetes.io/hostname)"]
  the first of the pods that seek each other needs no companion:
    object: {labels: {app: cache, tier: back}}
    causes: []
