- id: placegate
  name: placegate
  description: Give Kubernetes manifests the verdict that the cluster's placegate will give
  language: rust
  entry: placegate check
  args: ["."]
  files: \.(ya?ml|json)$
  # Manifests are facts for one another, so the changed files alone are not enough.
  pass_filenames: false
