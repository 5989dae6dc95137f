object:
  HelmChart: kube-system/traefik
  spec:
    chart: traefik
    targetNamespace: web
    valuesContent: |
      deployment: {replicas: 3}
      certificatesResolvers: {le: {acme: {storage: /data/acme.json}}}
cases:
  a chart's values can ask for too many copies:
    findings: [E_ACME_REPLICAS at spec.valuesContent | 3 replicas | (found in the chart's values)]
  its HelmChartConfig is laid over them:
    facts: [{HelmChartConfig: kube-system/traefik, spec: {valuesContent: "deployment: {replicas: 1}"}}]
    findings: []
  an exception goes by the namespace that the chart installs into:
    policy: {exceptions: [{rule: acme, match: {namespaces: [web], names: [traefik]}, reason: a migration}]}
    findings: []
  and not by the chart's own:
    policy: {exceptions: [{rule: acme, match: {namespaces: [kube-system]}, reason: a migration}]}
    findings: [E_ACME_REPLICAS]
