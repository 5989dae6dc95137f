# Generated from manifests/chart by `make manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: placegate-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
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
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: "placegate-system"
  name: placegate
  labels:
    app.kubernetes.io/name: placegate
    app.kubernetes.io/version: "0.1.0"
---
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
    listKind: SchedulingPolicyList
    plural: schedulingpolicies
    singular: schedulingpolicy
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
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
      - operations: [CREATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        scope: Namespaced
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
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        scope: Namespaced
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: more-than-finalizers-or-owners
        expression: >-
          request.operation == 'CREATE' || object.spec != oldObject.spec ||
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
