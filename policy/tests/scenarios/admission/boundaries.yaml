cases:
  under the built-in policy only a change to a parked workload waits:
    boundaries:
      - "pods: false"
      - "podUpdates: false"
      - "workloads: false"
      - "parkable: ([object, oldObject].exists(o, o != null && 'placegate.io/parked' in"
  with parking off nothing waits:
    policy: {rules: {parked: "off"}}
    facts: [{Deployment: shop/web, replicas: 0, metadata: {annotations: {placegate.io/parked: closed}}}]
    boundaries: ["pods: false", "podUpdates: false", "workloads: false", "parkable: false"]
  in warn mode no pod waits, whatever the policy declares:
    policy:
      mode: warn
      yunikorn: {}
      priority: [{className: critical, reserved: true}]
      placement: {datasets: [{name: media, node: a, path: /mnt/media}]}
    boundaries: ["pods: false", "podUpdates: false", "workloads: false", "parkable: (["]
  a class that is not reserved holds nothing back:
    policy: {priority: [{className: standard}]}
    boundaries: ["pods: false", "podUpdates: false", "workloads: false", parkable]
  a pod or a workload that names a reserved class waits:
    policy: {priority: [{className: critical, reserved: true}, {className: standard}]}
    boundaries:
      - 'pods: (object.spec.?priorityClassName.orValue('''') in ["critical"])'
      - "podUpdates: false"
      - 'workloads: (request.resource.group in | ["critical"].exists(class | !standard'
      - parkable
---
policy: {yunikorn: {}}
cases:
  under the queue rule all waits, except in YuniKorn's own namespace:
    boundaries:
      - 'pods: !request.namespace.matches("^(yunikorn)$")'
      - 'podUpdates: !request.namespace.matches("^(yunikorn)$")'
      - 'workloads: !request.namespace.matches("^(yunikorn)$")'
      - parkable
  exempt namespaces do not wait, and their globs become expressions:
    policy: {exemptNamespaces: ["dev-*", "team-?"]}
    boundaries: ['pods: (!request.namespace.matches("^(dev-.*|team-.)$") && !request', podUpdates, workloads, parkable]
  nothing waits if every namespace is exempt:
    policy: {exemptNamespaces: ["*"]}
    boundaries: ["pods: false", "podUpdates: false", "workloads: false", "parkable: false"]
  only a lasting exception from the whole rule for a whole namespace spares it:
    policy:
      exceptions:
        - {rule: queue, reason: legacy, match: {namespaces: [shop]}}
        - {rule: queue, reason: legacy, match: {namespaces: [dated]}, until: 2030-01-01}
        - {rule: queue, reason: legacy, match: {namespaces: [coded]}, codes: [E_QUEUE_QUOTA]}
        - {rule: queue, reason: legacy, match: {namespaces: [named], names: [web]}}
        - {rule: acme, reason: legacy, match: {namespaces: [other]}}
    boundaries: ['pods: (!request.namespace.matches("^(shop)$") &&', podUpdates, workloads, parkable]
  an override that only warns spares its namespaces:
    policy: {overrides: [{match: {namespaces: [shop]}, mode: warn}]}
    boundaries: ['pods: (!request.namespace.matches("^(shop)$") &&', podUpdates, workloads, parkable]
  in warn mode only the namespaces of an enforcing override wait, unless an earlier one spares them:
    policy:
      mode: warn
      overrides: [{match: {namespaces: [shop-dev]}, mode: warn}, {match: {namespaces: ["shop-*"]}, mode: enforce}]
    boundaries:
      - 'pods: ((request.namespace.matches("^(shop-.*)$") && !request.namespace.matches("^(shop-dev)$")) &&'
      - podUpdates
      - workloads
      - parkable
---
policy: {yunikorn: {}}
facts:
  - {Namespace: shop, labels: {tier: trial}}
  - {Namespace: web, labels: {tier: trial}}
  - {Namespace: other}
cases:
  an exception by label spares the namespaces that have the label now:
    policy: &trials {exceptions: [{rule: queue, reason: trial, match: {namespaceSelector: {matchLabels: {tier: trial}}}}]}
    boundaries: ['pods: (!request.namespace.matches("^(shop|web)$") &&', podUpdates, workloads, parkable]
  with names too, it spares those that fit both:
    policy:
      exceptions:
        - {rule: queue, reason: trial, match: {namespaces: [shop, other], namespaceSelector: {matchLabels: {tier: trial}}}}
    boundaries: ['pods: (!request.namespace.matches("^(shop)$") &&', podUpdates, workloads, parkable]
  enforcement by label holds back all but the namespaces that are known to lack it:
    policy: {mode: warn, overrides: [{match: {namespaceSelector: {matchLabels: {tier: trial}}}, mode: enforce}]}
    boundaries: ['pods: (!request.namespace.matches("^(other)$") &&', podUpdates, workloads, parkable]
  none is spared if the list is too long for the API server:
    policy: *trials
    facts: [{Namespace: "a-trial-whose-name-is-nearly-as-long-as-a-name-can-be-#", labels: {tier: trial}, times: 450}]
    boundaries: ['pods: !request.namespace.matches("^(yunikorn)$") | !trial', podUpdates, workloads, parkable]
---
policy: {placement: {datasets: [{name: media, node: a, path: /mnt/./media.v2/}]}}
cases:
  a pod that mounts a dataset waits however the path is spelled, unless it is a DaemonSet's:
    boundaries:
      - >-
        pods: (request.userInfo.username != 'system:serviceaccount:kube-system:daemon-set-controller' && | has(v.hostPath)
        | .matches("^(\\.?/)*(mnt/(\\.?/)*media\\.v2/(\\.?/)*)") | !persistentVolumeClaim
      - "podUpdates: false"
      - "workloads: false"
      - parkable
  so does one whose claim leads into the dataset:
    facts:
      - {PersistentVolume: films, spec: {hostPath: {path: /mnt/media.v2/films}, claimRef: {namespace: shop, name: films}}}
      - {PersistentVolume: logs, spec: {hostPath: {path: /var/log}, claimRef: {namespace: shop, name: logs}}}
    boundaries:
      - 'pods: | has(v.hostPath) | ) || ((has(v.persistentVolumeClaim)) && | .claimName).matches("^(shop/films)$")'
      - podUpdates
      - workloads
      - parkable
---
facts:
  - {Deployment: "shop/web-#", replicas: 0, metadata: {annotations: {placegate.io/parked: closed}}, times: 50}
  - {Deployment: shop/open}
cases:
  a scale from zero waits for each parked workload by name:
    boundaries:
      - "pods: false"
      - podUpdates
      - "workloads: ((request.kind.kind == 'Scale' && | == 0) && (request.namespace | shop/web-0|shop/web-1| | !open | !.*"
      - parkable
  beyond fifty in a namespace, it waits for all of that namespace:
    facts:
      - {Deployment: shop/forum, replicas: 0, metadata: {annotations: {placegate.io/parked: closed}}}
      - {Deployment: other/forum, replicas: 0, metadata: {annotations: {placegate.io/parked: closed}}}
    boundaries: ["pods: false", podUpdates, 'workloads: | .matches("^(other/forum|shop/.*)$")', parkable]
