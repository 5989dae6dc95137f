{{- /* A template, since Helm never upgrades what is in crds/. Kept on uninstall, and the policy with it. */ -}}
{{- $keep := dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep")) -}}
{{ merge (.Files.Get "files/crd.yaml" | fromYaml) $keep | toYaml }}
