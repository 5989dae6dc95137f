facts: [{Node: a}]
object: {InferenceService: shop/web, spec: {predictor: {model: {modelFormat: {name: sklearn}, runtime: large}}}}
cases:
  a model takes its size from the namespace's runtime:
    facts:
      - {ServingRuntime: shop/large, spec: &large {containers: [{name: kserve-container, resources: {requests: {cpu: 5}}}]}}
    findings: [E_PLACEMENT_UNSATISFIABLE | cpu]
  or from the cluster's:
    facts: [{ClusterServingRuntime: large, spec: *large}]
    findings: [E_PLACEMENT_UNSATISFIABLE | cpu]
  the namespace's runtime comes before the cluster's:
    facts:
      - {ClusterServingRuntime: large, spec: *large}
      - {ServingRuntime: shop/large, spec: {containers: [{name: kserve-container, resources: {requests: {cpu: 1}}}]}}
    findings: []
  another namespace's runtime is not used:
    facts: [{ServingRuntime: other/large, spec: *large}]
    findings: []
    notChecked: [what the runtime of spec.predictor.model adds]
---
facts: [{Node: a}]
object: {TrainJob: shop/web, spec: {runtimeRef: {name: large}}}
cases:
  a TrainJob takes its size from the cluster's runtime:
    facts:
      - ClusterTrainingRuntime: large
        spec: &large
          template:
            spec:
              replicatedJobs:
                - name: node
                  template: {spec: {template: {spec: {containers: [{name: node, resources: {requests: {cpu: 5}}}]}}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | cpu]
  or from the namespace's, if it names that kind:
    facts: [{TrainingRuntime: shop/large, spec: *large}]
    object: {spec: {runtimeRef: {kind: TrainingRuntime}}}
    findings: [E_PLACEMENT_UNSATISFIABLE | cpu]
  a runtime of the kind that it does not name is not used:
    facts: [{TrainingRuntime: shop/large, spec: *large}]
    findings: []
    notChecked: [what the runtime of spec.runtimeRef adds]
---
facts: [{Node: a}]
object:
  Service: shop/web
  apiVersion: serving.knative.dev/v1
  spec: {template: {spec: {containers: [{image: app, resources: {requests: {cpu: 3500m}}}]}}}
cases:
  a Knative Service fits beside the usual sidecar:
    findings: []
  it does not fit beside the larger one that Knative's settings ask for:
    facts: [{ConfigMap: knative-serving/config-deployment, data: {queue-sidecar-cpu-request: 600m}}]
    findings: [E_PLACEMENT_UNSATISFIABLE | 4100m]
