# A route may use only the hosts in its Namespace's annotation placegate.io/hosts, separated by commas.
# "*.example.com" grants every name below example.com. A route that names no host takes all, and needs "*".
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: placegate-granted-hosts
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [networking.k8s.io], apiVersions: ["*"], resources: [ingresses], operations: [CREATE, UPDATE]}
      - {apiGroups: [gateway.networking.k8s.io], apiVersions: ["*"], resources: [httproutes], operations: [CREATE, UPDATE]}
      - {apiGroups: [networking.istio.io], apiVersions: ["*"], resources: [virtualservices], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: spec-is-new
      expression: has(object.spec) && (oldObject == null || oldObject.?spec != object.?spec)
  variables:
    - name: spec
      expression: dyn(object.spec)
    - name: granted
      expression: >-
        (has(namespaceObject.metadata.annotations) && 'placegate.io/hosts' in namespaceObject.metadata.annotations
          ? namespaceObject.metadata.annotations['placegate.io/hosts'] : '')
        .split(',').map(grant, grant.trim().lowerAscii())
    - name: ingress
      expression: >-
        size(variables.spec.?rules.orValue([])) == 0 ? ['*'] : variables.spec.rules.map(rule, rule.?host.orValue('*'))
    # A route whose parents are all Services steers traffic inside a mesh, and takes no host.
    - name: httpRoute
      expression: >-
        size(variables.spec.?hostnames.orValue([])) > 0 ? variables.spec.hostnames
        : variables.spec.?parentRefs.orValue([]).all(parent, parent.?kind.orValue('') == 'Service') ? [] : ['*']
    # Short names and the namespace's own Services need no grant.
    - name: virtualService
      expression: >-
        variables.spec.?hosts.orValue([]).filter(host, host == '*'
          || host.contains('.') && !host.endsWith('.' + request.namespace + '.svc.cluster.local'))
    - name: used
      expression: >-
        [request.kind.kind == 'Ingress' ? variables.ingress
          : request.kind.kind == 'HTTPRoute' ? variables.httpRoute : variables.virtualService]
        + (request.kind.kind == 'Ingress' ? variables.spec.?tls.orValue([]).map(tls, tls.?hosts.orValue([])) : [])
    - name: refused
      expression: >-
        variables.used.map(hosts, hosts.filter(host, !variables.granted.exists(grant, grant == '*'
          || grant == host.lowerAscii() || grant.startsWith('*.') && host.lowerAscii().endsWith(grant.substring(1)))))
        .filter(hosts, size(hosts) > 0)
  validations:
    - expression: size(variables.refused) == 0
      reason: Forbidden
      messageExpression: >-
        'namespace ' + request.namespace + ' is not granted ' + variables.refused[0].join(', ')
        + '. Use a host from its annotation placegate.io/hosts, or have this one added there.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: placegate-granted-hosts
spec:
  policyName: placegate-granted-hosts
  validationActions: [Deny]
