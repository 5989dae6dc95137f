facts:
  - Namespace: shop
    labels: {&level pod-security.kubernetes.io/enforce: baseline, &version pod-security.kubernetes.io/enforce-version: latest}
object: {Pod: shop/web}
cases:
  before 1.19 an annotation may not turn seccomp off:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.18}}]
    object: &annotated {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}
    findings: [W_POD_SECURITY at metadata.annotations | a seccomp profile]
  from 1.19 that annotation is not read:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.19}}]
    object: *annotated
    findings: []
  before 1.19 the seccomp field is not read, and an annotation may name a profile:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.18}}]
    object:
      annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default, example.com/mood: unconfined}
      container: &unconfined {securityContext: {seccompProfile: {type: Unconfined}}}
    findings: []
  from 1.19 the field may not turn seccomp off:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.19}}]
    object: {container: *unconfined}
    findings: ["W_POD_SECURITY at spec.containers[0].securityContext.seccompProfile"]
  before 1.29 the keepalive sysctls are unsafe:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.28}}]
    object: &keepalive {pod: {securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: "60"}]}}}
    findings: [W_POD_SECURITY | only safe sysctls]
  from 1.29 they are safe:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.29}}]
    object: *keepalive
    findings: []
  before 1.31 the SELinux type for container engines is forbidden:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.30}}]
    object: &engine {pod: {securityContext: {seLinuxOptions: {type: container_engine_t}}}}
    findings: [W_POD_SECURITY at spec.securityContext.seLinuxOptions]
  from 1.31 it is allowed:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.31}}]
    object: *engine
    findings: []
  before 1.34 a probe may name a host:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.33}}]
    object: &probing {container: {livenessProbe: {tcpSocket: {host: example.com, port: 80}}}}
    findings: []
  from 1.34 it may not:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.34}}]
    object: *probing
    findings: ["W_POD_SECURITY at spec.containers[0].livenessProbe | no host in a probe"]
  a cluster that is older than the namespace's version enforces its own:
    facts:
      - {Namespace: shop, labels: {*level : baseline, *version : v1.34}}
      - {Node: a, status: {nodeInfo: {kubeletVersion: v1.33.2}}}
    object: *probing
    findings: []
  the latest version is that of the cluster:
    facts: [{Node: a, status: {nodeInfo: {kubeletVersion: v1.33.2}}}]
    object: *probing
    findings: []
  it is the newest if the cluster's is not known:
    object: *probing
    findings: [W_POD_SECURITY]
  before 1.35 /proc may not be unmasked:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.34}}]
    object: &unmasked {pod: {hostUsers: false}, container: {securityContext: {procMount: Unmasked}}}
    findings: ["W_POD_SECURITY at spec.containers[0].securityContext.procMount"]
  from 1.35 it may be in a user namespace:
    facts: [{Namespace: shop, labels: {*level : baseline, *version : v1.35}}]
    object: *unmasked
    findings: []
---
facts:
  - Namespace: shop
    labels: {&level pod-security.kubernetes.io/enforce: restricted, &version pod-security.kubernetes.io/enforce-version: latest}
object: {Pod: shop/web, pod: {securityContext: {runAsNonRoot: true}}}
cases:
  before 1.8 the restricted level asks only for runAsNonRoot:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.7}}]
    findings: []
  from 1.8 it forbids privilege escalation:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.8}}]
    findings: &escalation ["W_POD_SECURITY | asks for allowPrivilegeEscalation: false."]
  1.18 asks for no more:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.18}}]
    findings: *escalation
  from 1.19 it asks for a seccomp profile:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.19}}]
    findings: ["W_POD_SECURITY | seccompProfile | !capabilities"]
  before 1.22 it allows the baseline's capabilities:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.21}}]
    object: &adding {container: {securityContext: {capabilities: {add: [CHOWN]}}}}
    findings: ["W_POD_SECURITY | !capabilities"]
  from 1.22 it does not:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.22}}]
    object: *adding
    findings: ["W_POD_SECURITY | capabilities: {drop: [ALL]}; fewer added capabilities"]
  before 1.23 it does not read runAsUser:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.22}}]
    object: &root {pod: {securityContext: {runAsNonRoot: null, runAsUser: 0}}}
    findings: ["W_POD_SECURITY | !runAsUser"]
  from 1.23 it forbids user 0:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.23}}]
    object: *root
    findings: [W_POD_SECURITY at spec.securityContext.runAsUser | other than 0]
  before 1.25 a Windows pod is held to Linux's settings:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.24}}]
    object: {pod: {os: {name: windows}}}
    findings: [W_POD_SECURITY | allowPrivilegeEscalation]
  from 1.25 it is not:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.25}}]
    object: {pod: {os: {name: windows}}}
    findings: []
  before 1.35 a user namespace does not allow root:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.34}}]
    object: &own-users
      pod: {hostUsers: false, securityContext: {runAsNonRoot: null, runAsUser: 0, seccompProfile: {type: RuntimeDefault}}}
      container: {securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
    findings: ["W_POD_SECURITY | a runAsUser other than 0; runAsNonRoot: true."]
  from 1.35 it does:
    facts: [{Namespace: shop, labels: {*level : restricted, *version : v1.35}}]
    object: *own-users
    findings: []
