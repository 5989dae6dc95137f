apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "placegate.registrationMetadata" . | nindent 2 }}
webhooks:
  - name: workloads.placegate.io
    {{- include "placegate.webhook" (list . "/mutate" "governed") | nindent 4 }}
    reinvocationPolicy: IfNeeded
    rules:
      {{- include "placegate.rule" (list "CREATE, UPDATE" "apps" "v1" "deployments, statefulsets") | nindent 6 }}
      {{- include "placegate.rule" (list "CREATE, UPDATE" "batch" "v1" "cronjobs") | nindent 6 }}
      {{- include "placegate.rule" (list "CREATE, UPDATE" "argoproj.io" "v1alpha1" "rollouts") | nindent 6 }}
    matchConditions:
      {{- include "placegate.notDeleting" . | nindent 6 }}
  {{- /* No match condition: to test one, the API server would convert every new pod once more. */}}
  - name: pods.placegate.io
    {{- include "placegate.webhook" (list . "/mutate" "governed") | nindent 4 }}
    reinvocationPolicy: IfNeeded
    rules:
      {{- include "placegate.rule" (list "CREATE" "" "v1" "pods") | nindent 6 }}
  - name: acme.placegate.io
    {{- include "placegate.webhook" (list . "/mutate/acme" "excluded") | nindent 4 }}
    reinvocationPolicy: IfNeeded
    rules:
      {{- include "placegate.rule" (list "CREATE, UPDATE" "apps" "v1" "deployments") | nindent 6 }}
      {{- include "placegate.rule" (list "CREATE, UPDATE" "argoproj.io" "v1alpha1" "rollouts") | nindent 6 }}
    matchConditions:
      {{- include "placegate.notDeleting" . | nindent 6 }}
