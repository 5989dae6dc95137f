# Generated from manifests/chart by `make manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: placegate-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Source: placegate/templates/availability.yaml
# Some clusters admit a system priority class outside kube-system only under a quota that names it.
apiVersion: v1
kind: ResourceQuota
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
spec:
  hard: {pods: "100"}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [system-cluster-critical]}

---
# Source: placegate/templates/availability.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: placegate
---
# Source: placegate/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
---
# Source: placegate/templates/crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: schedulingpolicies.placegate.io
spec:
  group: placegate.io
  names:
    kind: SchedulingPolicy
    plural: schedulingpolicies
    singular: schedulingpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.digest
      name: Digest
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            description: What placegate derives and refuses. Every section is optional.
            properties:
              acme:
                description: Settings of the `acme` rule.
                properties:
                  holders:
                    description: Matches for workloads that hold an ACME resolver,
                      though it cannot be seen in their manifests.
                    items:
                      description: 'The workloads that this entry is about: all the
                        given fields must hold. Absent, it matches everything.'
                      properties:
                        kinds:
                          description: Kinds of the workload that the author wrote.
                          items:
                            type: string
                          nullable: true
                          type: array
                        names:
                          description: Names (globs) of the workload that the author
                            wrote; they cover its pods too.
                          items:
                            type: string
                          nullable: true
                          type: array
                        namespaceSelector:
                          description: Selects by the namespace's labels.
                          nullable: true
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        namespaces:
                          description: Namespaces (globs).
                          items:
                            type: string
                          nullable: true
                          type: array
                        podSelector:
                          description: Selects by the pod's labels.
                          nullable: true
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              exceptions:
                description: Workloads for which one rule neither patches nor refuses.
                items:
                  properties:
                    match:
                      description: 'The workloads that this entry is about: all the
                        given fields must hold. Absent, it matches everything.'
                      properties:
                        kinds:
                          description: Kinds of the workload that the author wrote.
                          items:
                            type: string
                          nullable: true
                          type: array
                        names:
                          description: Names (globs) of the workload that the author
                            wrote; they cover its pods too.
                          items:
                            type: string
                          nullable: true
                          type: array
                        namespaceSelector:
                          description: Selects by the namespace's labels.
                          nullable: true
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        namespaces:
                          description: Namespaces (globs).
                          items:
                            type: string
                          nullable: true
                          type: array
                        podSelector:
                          description: Selects by the pod's labels.
                          nullable: true
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    reason:
                      description: Why the exception exists.
                      type: string
                    rule:
                      description: The rule to turn off.
                      enum:
                      - queue
                      - revision-scope
                      - start-deadline
                      - priority
                      - acme
                      - placement
                      - rollout
                      - parked
                      - soft-placement
                      type: string
                    until:
                      description: The last day (UTC) on which it holds, or an RFC
                        3339 time.
                      nullable: true
                      type: string
                  required:
                  - rule
                  - reason
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              exemptNamespaces:
                description: Namespaces (globs) in which no rule runs.
                items:
                  type: string
                type: array
              mode:
                description: Only `enforce` patches or refuses. `warn` gives warnings
                  instead, and `audit` only logs and counts.
                enum:
                - enforce
                - warn
                - audit
                type: string
              placement:
                description: Settings of the `placement` rule.
                properties:
                  addressPools:
                    description: MetalLB pools that only some nodes can announce.
                    items:
                      properties:
                        name:
                          description: The pool's name in MetalLB.
                          type: string
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: The labels of the nodes that can announce it.
                          type: object
                      required:
                      - name
                      - nodeSelector
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  datasets:
                    description: Host paths whose data lives on one node.
                    items:
                      properties:
                        name:
                          description: The name that findings use.
                          type: string
                        node:
                          description: The node that holds the data.
                          type: string
                        path:
                          description: A pod that mounts this host path, or one below
                            it, is pinned to the node.
                          type: string
                      required:
                      - name
                      - node
                      - path
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  inventory:
                    description: 'Whether more nodes may appear: `complete` (no),
                      `open` (yes) or `auto` (if an autoscaler is seen).'
                    enum:
                    - auto
                    - complete
                    - open
                    type: string
                  nodePools:
                    description: Nodes that may exist, though none does now.
                    items:
                      properties:
                        allocatable:
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                          description: What one node offers. CPU, memory and storage
                            that are left out count as enough.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: The labels of its nodes.
                          type: object
                        maxNodes:
                          description: How many nodes it can grow to; no limit by
                            default.
                          minimum: 0
                          nullable: true
                          type: integer
                        name:
                          description: The name that findings use.
                          type: string
                        taints:
                          description: The taints of its nodes, each with `key`, `effect`
                            and perhaps `value`.
                          items:
                            properties:
                              effect:
                                enum:
                                - NoSchedule
                                - NoExecute
                                - PreferNoSchedule
                                type: string
                              key:
                                type: string
                              value:
                                type: string
                            required:
                            - key
                            - effect
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                      required:
                      - name
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  pins:
                    description: Workloads that an operator has tied to a node. The
                      first match wins.
                    items:
                      properties:
                        match:
                          description: 'The workloads that this entry is about: all
                            the given fields must hold. Absent, it matches everything.'
                          properties:
                            kinds:
                              description: Kinds of the workload that the author wrote.
                              items:
                                type: string
                              nullable: true
                              type: array
                            names:
                              description: Names (globs) of the workload that the
                                author wrote; they cover its pods too.
                              items:
                                type: string
                              nullable: true
                              type: array
                            namespaceSelector:
                              description: Selects by the namespace's labels.
                              nullable: true
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            namespaces:
                              description: Namespaces (globs).
                              items:
                                type: string
                              nullable: true
                              type: array
                            podSelector:
                              description: Selects by the pod's labels.
                              nullable: true
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        node:
                          description: The node that replaces the workload's own node
                            selection.
                          type: string
                        reason:
                          description: Why; pinned pods carry it in an annotation.
                          type: string
                      required:
                      - node
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              priority:
                description: The priority classes to give to pods. The first match
                  wins.
                items:
                  properties:
                    className:
                      description: The PriorityClass.
                      type: string
                    match:
                      description: 'The workloads that this entry is about: all the
                        given fields must hold. Absent, it matches everything.'
                      properties:
                        kinds:
                          description: Kinds of the workload that the author wrote.
                          items:
                            type: string
                          nullable: true
                          type: array
                        names:
                          description: Names (globs) of the workload that the author
                            wrote; they cover its pods too.
                          items:
                            type: string
                          nullable: true
                          type: array
                        namespaceSelector:
                          description: Selects by the namespace's labels.
                          nullable: true
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        namespaces:
                          description: Namespaces (globs).
                          items:
                            type: string
                          nullable: true
                          type: array
                        podSelector:
                          description: Selects by the pod's labels.
                          nullable: true
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    reserved:
                      description: Refuses the class to workloads that match none
                        of its entries.
                      type: boolean
                  required:
                  - className
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              rules:
                description: 'Overrides `mode` per rule: `enforce`, `warn`, `audit`
                  or `off`.'
                properties:
                  acme:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  parked:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  placement:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  priority:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  queue:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  revision-scope:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  rollout:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  soft-placement:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  start-deadline:
                    enum:
                    - enforce
                    - warn
                    - audit
                    - "off"
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              startDeadline:
                description: Settings of the `start-deadline` rule.
                properties:
                  seconds:
                    description: The `startingDeadlineSeconds` of a CronJob that states
                      none; 300 by default.
                    minimum: 0
                    type: integer
                type: object
                x-kubernetes-preserve-unknown-fields: true
              trustedControllers:
                description: Users that make pods on behalf of workloads, besides
                  Kubernetes' own controllers. Replaces the default, which is the
                  controllers of Argo Rollouts and Knative.
                items:
                  type: string
                nullable: true
                type: array
              yunikorn:
                description: Present, even empty, when YuniKorn is the scheduler of
                  record.
                nullable: true
                properties:
                  members:
                    description: Who may use which queues. The first match wins; once
                      any is listed, no match is a refusal.
                    items:
                      properties:
                        allowedQueues:
                          description: The queues (globs) that its pods may reach.
                          items:
                            type: string
                          type: array
                        defaultQueue:
                          description: The queue of a pod that names none.
                          nullable: true
                          type: string
                        match:
                          description: 'The workloads that this entry is about: all
                            the given fields must hold. Absent, it matches everything.'
                          properties:
                            kinds:
                              description: Kinds of the workload that the author wrote.
                              items:
                                type: string
                              nullable: true
                              type: array
                            names:
                              description: Names (globs) of the workload that the
                                author wrote; they cover its pods too.
                              items:
                                type: string
                              nullable: true
                              type: array
                            namespaceSelector:
                              description: Selects by the namespace's labels.
                              nullable: true
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            namespaces:
                              description: Namespaces (globs).
                              items:
                                type: string
                              nullable: true
                              type: array
                            podSelector:
                              description: Selects by the pod's labels.
                              nullable: true
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                  namespace:
                    description: Where YuniKorn and its ConfigMaps live; `yunikorn`
                      by default.
                    type: string
                  requireResources:
                    description: Refuses a container without CPU and memory requests.
                    type: boolean
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
              digest:
                description: The digest of the policy in force.
                type: string
              lastGood:
                description: The last valid spec, for a restart.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              observedGeneration:
                description: The generation that the gate last read.
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: the gate reads only the policy named default
          rule: self.metadata.name == 'default'
    served: true
    storage: true
    subresources:
      status: {}

---
# Source: placegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [""]
    resources:
      - limitranges
      - namespaces
      - nodes
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - replicationcontrollers
      - services
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list, watch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [get, list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get, list, watch]
  - apiGroups: [argoproj.io]
    resources: [rollouts]
    verbs: [get, list, watch]
  - apiGroups: [serving.knative.dev]
    resources: [services]
    verbs: [get, list, watch]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [get, list, watch]
  - apiGroups: [karpenter.sh]
    resources: [nodepools]
    verbs: [get, list, watch]
  - apiGroups: [placegate.io]
    resources: [schedulingpolicies]
    verbs: [get, list, watch]
  - apiGroups: [placegate.io]
    resources: [schedulingpolicies/status]
    verbs: [patch]
  # The acme rule reads the configuration that a proxy mounts.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [yunikorn-configs, yunikorn-defaults]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [placegate]
    verbs: [get, list, watch, patch]
---
# Source: placegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: placegate}
subjects:
  - {kind: ServiceAccount, name: placegate, namespace: "placegate-system"}
---
# Source: placegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
rules:
  # The gate creates its Secret by server-side apply, the one way in which `create` can be held to a name.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [placegate-tls]
    verbs: [get, list, watch, create, patch]
---
# Source: placegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: placegate}
subjects:
  - {kind: ServiceAccount, name: placegate, namespace: "placegate-system"}

---
# Source: placegate/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
spec:
  selector:
    app.kubernetes.io/name: placegate
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: ops, port: 9090, targetPort: ops}

---
# Source: placegate/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: placegate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: placegate
        app.kubernetes.io/version: "0.1.0"
    spec:
      serviceAccountName: placegate
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-cluster-critical
      # A preference, so that a cluster of one node still runs both replicas.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: placegate
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: placegate
          image: "localhost/placegate:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --listen=0.0.0.0:8443
            - --ops-listen=0.0.0.0:9090
            - --namespace=placegate-system
            - --cert-secret=placegate-tls
            - --service=placegate
            - --registration=placegate
            - --drain-seconds=10
            - --log-format=json
          ports:
            - {name: webhook, containerPort: 8443}
            - {name: ops, containerPort: 9090}
          startupProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 2
            timeoutSeconds: 2
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]

---
# Source: placegate/templates/mutating-webhooks.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
webhooks:
  - name: workloads.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Fail
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /mutate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    reinvocationPolicy: IfNeeded
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: ["apps"]
        apiVersions: [v1]
        resources: [deployments, statefulsets]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["batch"]
        apiVersions: [v1]
        resources: [cronjobs]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["argoproj.io"]
        apiVersions: [v1alpha1]
        resources: [rollouts]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
  - name: pods.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Fail
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /mutate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    reinvocationPolicy: IfNeeded
    rules:
      - operations: [CREATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        scope: Namespaced
  - name: acme.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Ignore
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /mutate/acme
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    reinvocationPolicy: IfNeeded
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: ["apps"]
        apiVersions: [v1]
        resources: [deployments]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["argoproj.io"]
        apiVersions: [v1alpha1]
        resources: [rollouts]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"

---
# Source: placegate/templates/validating-webhooks.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
webhooks:
  - name: workloads.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Fail
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [replicationcontrollers]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["apps"]
        apiVersions: [v1]
        resources: [daemonsets, deployments, replicasets, statefulsets]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["batch"]
        apiVersions: [v1]
        resources: [cronjobs, jobs]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["autoscaling"]
        apiVersions: [v2]
        resources: [horizontalpodautoscalers]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["argoproj.io"]
        apiVersions: [v1alpha1]
        resources: [rollouts]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["keda.sh"]
        apiVersions: [v1alpha1]
        resources: [scaledobjects]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["serving.knative.dev"]
        apiVersions: [v1]
        resources: [services]
        scope: Namespaced
      - operations: [UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [replicationcontrollers/scale]
        scope: Namespaced
      - operations: [UPDATE]
        apiGroups: ["apps"]
        apiVersions: [v1]
        resources: [deployments/scale, replicasets/scale, statefulsets/scale]
        scope: Namespaced
      - operations: [UPDATE]
        apiGroups: ["argoproj.io"]
        apiVersions: [v1alpha1]
        resources: [rollouts/scale]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: not-scaling-down
        expression: >-
          request.kind.kind != 'Scale' ||
          object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0)
      - name: not-the-deployment-controller
        expression: request.userInfo.username != 'system:serviceaccount:kube-system:deployment-controller'
  - name: pods.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Fail
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    rules:
      - operations: [CREATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        scope: Namespaced
  - name: pod-updates.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Fail
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    rules:
      - operations: [UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: more-than-finalizers-or-owners
        expression: >-
          object.spec != oldObject.spec ||
          object.metadata.?labels != oldObject.metadata.?labels ||
          object.metadata.?annotations != oldObject.metadata.?annotations
  - name: services.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Fail
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /validate
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [services]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: load-balancer
        expression: object.spec.?type.orValue('') == 'LoadBalancer'
  - name: acme.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Ignore
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /validate/acme
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
            - placegate-system
            - kube-system
            - kube-node-lease
            - yunikorn
            - zarf
            - cert-manager
            - calico-system
            - tigera-operator
            - kube-flannel
            - cilium
            - cilium-system
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [replicationcontrollers]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["apps"]
        apiVersions: [v1]
        resources: [daemonsets, deployments, replicasets, statefulsets]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["batch"]
        apiVersions: [v1]
        resources: [cronjobs, jobs]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["autoscaling"]
        apiVersions: [v2]
        resources: [horizontalpodautoscalers]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["argoproj.io"]
        apiVersions: [v1alpha1]
        resources: [rollouts]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["keda.sh"]
        apiVersions: [v1alpha1]
        resources: [scaledobjects]
        scope: Namespaced
      - operations: [CREATE, UPDATE]
        apiGroups: ["serving.knative.dev"]
        apiVersions: [v1]
        resources: [services]
        scope: Namespaced
      - operations: [UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [replicationcontrollers/scale]
        scope: Namespaced
      - operations: [UPDATE]
        apiGroups: ["apps"]
        apiVersions: [v1]
        resources: [deployments/scale, replicasets/scale, statefulsets/scale]
        scope: Namespaced
      - operations: [UPDATE]
        apiGroups: ["argoproj.io"]
        apiVersions: [v1alpha1]
        resources: [rollouts/scale]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: not-scaling-down
        expression: >-
          request.kind.kind != 'Scale' ||
          object.?spec.?replicas.orValue(0) > oldObject.?spec.?replicas.orValue(0)
      - name: not-the-deployment-controller
        expression: request.userInfo.username != 'system:serviceaccount:kube-system:deployment-controller'
  - name: policy.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Ignore
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /validate
        port: 443
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [placegate.io]
        apiVersions: [v1]
        resources: [schedulingpolicies]
        scope: Cluster
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
  - name: yunikorn.placegate.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: Ignore
    clientConfig:
      service:
        namespace: "placegate-system"
        name: placegate
        path: /validate
        port: 443
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: yunikorn-configuration
        expression: object.metadata.?name.orValue('') in ['yunikorn-configs', 'yunikorn-defaults']
