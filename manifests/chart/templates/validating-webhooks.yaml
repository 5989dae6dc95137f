apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "placegate.registrationMetadata" . | nindent 2 }}
webhooks:
  - name: workloads.placegate.io
    {{- include "placegate.webhook" (list . "/validate" "governed") | nindent 4 }}
    rules:
      {{- include "placegate.workloadRules" . | nindent 6 }}
    matchConditions:
      {{- include "placegate.workloadConditions" . | nindent 6 }}
  - name: pods.placegate.io
    {{- include "placegate.webhook" (list . "/validate" "governed") | nindent 4 }}
    rules:
      {{- include "placegate.rule" (list "CREATE" "" "v1" "pods") | nindent 6 }}
  - name: pod-updates.placegate.io
    {{- include "placegate.webhook" (list . "/validate" "governed") | nindent 4 }}
    rules:
      {{- include "placegate.rule" (list "UPDATE" "" "v1" "pods") | nindent 6 }}
    matchConditions:
      {{- include "placegate.notDeleting" . | nindent 6 }}
      - name: more-than-finalizers-or-owners
        expression: >-
          object.spec != oldObject.spec ||
          object.metadata.?labels != oldObject.metadata.?labels ||
          object.metadata.?annotations != oldObject.metadata.?annotations
  - name: services.placegate.io
    {{- include "placegate.webhook" (list . "/validate" "governed") | nindent 4 }}
    rules:
      {{- include "placegate.rule" (list "CREATE, UPDATE" "" "v1" "services") | nindent 6 }}
    matchConditions:
      {{- include "placegate.notDeleting" . | nindent 6 }}
      - name: load-balancer
        expression: object.spec.?type.orValue('') == 'LoadBalancer'
  - name: acme.placegate.io
    {{- include "placegate.webhook" (list . "/validate/acme" "excluded") | nindent 4 }}
    rules:
      {{- include "placegate.workloadRules" . | nindent 6 }}
    matchConditions:
      {{- include "placegate.workloadConditions" . | nindent 6 }}
  - name: policy.placegate.io
    {{- include "placegate.webhook" (list . "/validate" "anywhere") | nindent 4 }}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [placegate.io]
        apiVersions: [v1]
        resources: [schedulingpolicies]
        scope: Cluster
    matchConditions:
      {{- include "placegate.notDeleting" . | nindent 6 }}
  - name: yunikorn.placegate.io
    {{- include "placegate.webhook" (list . "/validate" "anywhere") | nindent 4 }}
    rules:
      {{- include "placegate.rule" (list "CREATE, UPDATE" "" "v1" "configmaps") | nindent 6 }}
    matchConditions:
      {{- include "placegate.notDeleting" . | nindent 6 }}
      - name: yunikorn-configuration
        expression: object.metadata.?name.orValue('') in ['yunikorn-configs', 'yunikorn-defaults']
