# A pod that matches gets the class.
policy: {priority: [{className: high, match: {names: [run]}}]}
facts: [{PriorityClass: high, value: 100}]
object: {Pod: run-abcde, metadata: {generateName: run-}}
cases:
  a pod with a generated name matches its stem:
    explained: &matches [{pod: {spec: {priorityClassName: high}}}]
  so it does before the API server has made the name:
    object: {Pod: ""}
    explained: *matches
  it matches its prefix with a wildcard:
    policy: {priority: [{className: high, match: {names: [run-*]}}]}
    explained: *matches
  a new pod does not match its generated name, which the first admission step could not see:
    policy: &by-full-name {priority: [{className: high, match: {names: [run-abcde]}}]}
    explained: &does-not [{pod: {spec: {priorityClassName: null}}}]
  a new Job matches its generated name, by which its pods will know it:
    policy: *by-full-name
    object: {Job: run-abcde, metadata: {generateName: run-}}
    explained: *matches
  a Job that has its name does not match its stem:
    object: {Job: run-abcde, metadata: {generateName: run-}}
    explained: *does-not
  a pod with a name of its own does not match an unused generateName:
    object: {Pod: web}
    explained: *does-not
  it matches that name:
    object: {Pod: run, metadata: {generateName: other-}}
    explained: *matches
  a controller's pod matches its workload's name:
    as: system:serviceaccount:kube-system:job-controller
    facts: [{Job: run}]
    object: {owner: Job/run}
    explained: *matches
  it does not match its own prefix:
    policy: {priority: [{className: high, match: {names: [run-*]}}]}
    as: system:serviceaccount:kube-system:job-controller
    facts: [{Job: run}]
    object: {owner: Job/run}
    explained: *does-not
---
policy: {priority: [{className: high, match: {names: [web]}}]}
facts: [{PriorityClass: high, value: 100}]
object: {Pod: web-5f7c9d8b6-abcde, labels: {app: web, pod-template-hash: 5f7c9d8b6}}
cases:
  a restored pod with no owner matches its Deployment's name:
    explained: &matches [{pod: {spec: {priorityClassName: high}}}]
  it matches its Deployment's kind:
    policy: {priority: [{className: high, match: {kinds: [Deployment]}}]}
    explained: *matches
  it matches no other kind of workload:
    policy: {priority: [{className: high, match: {kinds: [StatefulSet]}}]}
    explained: &does-not [{pod: {spec: {priorityClassName: null}}}]
  a pod whose revision label is not in its name is not the Deployment's:
    object: {labels: {pod-template-hash: 6b8d9c7f5}}
    explained: *does-not
  a restored Job matches its CronJob's name:
    object: {Job: web-29979360}
    explained: *matches
  a Job with any other suffix does not:
    object: {Job: web-2}
    explained: *does-not
