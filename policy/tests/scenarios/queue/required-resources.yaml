policy: {yunikorn: {requireResources: true}, rules: {placement: "off"}}
unknown: [LimitRange]
object: {Pod: shop/web}
cases:
  a pod from the API server has had its defaults, so it is refused whatever is known of LimitRanges:
    by: server
    findings: &missing [E_RESOURCES_MISSING | the container main requests no cpu and no memory]
  a pod that was read from a cluster has had its defaults too:
    object: {metadata: {uid: web}}
    findings: *missing
  a pod in a file may yet get requests from a LimitRange that is not known:
    findings: []
  so may the pods of a template, even in a cluster:
    by: server
    object: {Deployment: shop/web}
    findings: []
  a template is refused once it is known that no LimitRange helps:
    unknown: []
    object: {Deployment: shop/web}
    findings: *missing
---
policy: {yunikorn: {requireResources: true}}
object: {Deployment: shop/web}
cases:
  requests are not demanded while an entry that could waive them may match:
    policy: {yunikorn: {members: [{match: &labelled {namespaceSelector: {matchLabels: {tier: test}}}, requireResources: false}]}}
    findings: []
  they are demanded if no entry could waive them:
    policy: {yunikorn: {members: [{match: *labelled}]}}
    findings: [E_RESOURCES_MISSING]
---
by: server
policy: {yunikorn: {requireResources: true}}
object: {Pod: shop/web, labels: {serving.knative.dev/revision: web-1}, container: {name: queue-proxy}}
cases:
  the sidecar that Knative adds needs no requests:
    as: system:serviceaccount:knative-serving:controller
    findings: []
  the container beside it does:
    as: system:serviceaccount:knative-serving:controller
    object: {container: {name: main}}
    findings: [E_RESOURCES_MISSING | the container main]
  a person's container does not get away under the sidecar's name:
    as: alice
    findings: [E_RESOURCES_MISSING | the container queue-proxy]
---
policy: {yunikorn: {members: [{defaultQueue: root.shop, requireWith: {nvidia.com/gpu: example.com/nic}}]}}
object: {Pod: shop/web, container: {resources: {limits: {nvidia.com/gpu: 2}}}}
cases:
  a resource may not be requested without its partner:
    findings: [E_RESOURCES_MISSING | nvidia.com/gpu without example.com/nic | Request 2 example.com/nic]
  it may not be requested with fewer of its partner:
    object: {container: {resources: {limits: {example.com/nic: 1}}}}
    findings: [E_RESOURCES_MISSING | nvidia.com/gpu with fewer of example.com/nic]
  as many of the partner are enough:
    object: {container: {resources: {limits: {example.com/nic: 2}}}}
    findings: []
