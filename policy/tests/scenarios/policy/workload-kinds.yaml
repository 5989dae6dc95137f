object: {SchedulingPolicy: default}
cases:
  a declared kind can be matched:
    object:
      spec:
        workloadKinds:
          - apiVersion: example.com/v1
            kind: Trainer
            resource: trainers
            podSets: [{template: "spec.workers[0].template"}, {each: spec.roles, template: template, count: replicas}]
        overrides: [{match: {kinds: [Trainer]}, mode: warn}]
    findings: []
  an add-on's kind may be declared, but none of Kubernetes' own:
    object:
      spec:
        workloadKinds:
          - {apiVersion: ray.io/v1, kind: RayCluster, resource: rayclusters, podSets: &sets [{template: spec.template}]}
          - {apiVersion: apps/v1, kind: Deployment, resource: deployments, podSets: *sets}
    findings: ["E_POLICY_INVALID at spec.workloadKinds[1].kind | is built in"]
  each name must have its form:
    object:
      spec:
        workloadKinds:
          - {apiVersion: example.com/, kind: Trainer, resource: trainers.example.com, podSets: *sets}
          - {apiVersion: example.com/v1, kind: Model-Server, resource: ModelServers, podSets: *sets}
          - {apiVersion: example.com/v1, kind: "", resource: tuners, podSets: []}
    findings:
      - E_POLICY_INVALID at spec.workloadKinds[0].apiVersion
      - E_POLICY_INVALID at spec.workloadKinds[0].resource
      - E_POLICY_INVALID at spec.workloadKinds[1].kind
      - E_POLICY_INVALID at spec.workloadKinds[1].resource
      - E_POLICY_INVALID at spec.workloadKinds[2].kind
      - E_POLICY_INVALID at spec.workloadKinds[2].podSets
  a path must be a plain and whole field path:
    object:
      spec:
        workloadKinds:
          - apiVersion: example.com/v1
            kind: Trainer
            resource: trainers
            podSets: [{template: ""}, {template: "spec.workers[first].template"}, {each: spec.*, template: pod, count: $.size}]
    findings:
      - E_POLICY_INVALID at spec.workloadKinds[0].podSets[0].template
      - E_POLICY_INVALID at spec.workloadKinds[0].podSets[1].template
      - E_POLICY_INVALID at spec.workloadKinds[0].podSets[2].each
      - E_POLICY_INVALID at spec.workloadKinds[0].podSets[2].count
