# Placement is off, since it has warnings of its own about host paths.
policy: {rules: {placement: "off"}}
facts: [{Namespace: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}]
object: {Pod: shop/web}
cases:
  a plain pod meets the baseline:
    findings: []
  so does one that writes out all that is allowed:
    object:
      annotations:
        container.apparmor.security.beta.kubernetes.io/main: runtime/default
        example.com/mood: unconfined
      pod:
        hostNetwork: false
        volumes: [{name: files, nfs: {server: example.com, path: /}}]
        securityContext:
          sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]
          seccompProfile: {type: RuntimeDefault}
          seLinuxOptions: {type: container_t, level: "s0:c1"}
      container:
        ports: [{containerPort: 80, hostPort: 0}, {containerPort: 81}]
        readinessProbe: {httpGet: {port: 80}}
        securityContext: {privileged: false, runAsUser: 0, procMount: Default, capabilities: {add: [CHOWN, SETUID]}}
    findings: []
  the host's namespaces are forbidden, and the demand is stated once:
    object: {pod: {hostNetwork: true, hostPID: true, hostIPC: true}}
    findings:
      - W_POD_SECURITY at spec.hostNetwork | level baseline, which asks for none of the host's namespaces. | hostPID | hostIPC
  a namespace at the privileged level forbids nothing:
    facts: [{Namespace: shop, labels: {pod-security.kubernetes.io/enforce: privileged}}]
    object: {pod: {hostPID: true}}
    findings: []
  nor does one that only warns:
    facts: [{Namespace: shop, labels: {pod-security.kubernetes.io/warn: restricted}}]
    object: {pod: {hostPID: true}}
    findings: []
  a host path is forbidden:
    object: {pod: {volumes: [{name: files, hostPath: {path: /srv}}]}}
    findings: ["W_POD_SECURITY at spec.volumes[0].hostPath | no hostPath volume"]
  a host port is forbidden:
    object: {container: {ports: [{containerPort: 80, hostPort: 80}]}}
    findings: ["W_POD_SECURITY at spec.containers[0].ports[0].hostPort | no hostPort"]
  an unsafe sysctl is forbidden:
    object: {pod: {securityContext: {sysctls: [{name: net.core.somaxconn, value: "1024"}]}}}
    findings: ["W_POD_SECURITY at spec.securityContext.sysctls[0].name | only safe sysctls"]
  a privileged init container is forbidden:
    object: {pod: {initContainers: [{name: setup, image: app, securityContext: {privileged: true}}]}}
    findings: ["W_POD_SECURITY at spec.initContainers[0].securityContext.privileged | no privileged container"]
  a capability beyond the runtime's usual ones is forbidden:
    object: {container: {securityContext: {capabilities: {add: [CHOWN, NET_ADMIN]}}}}
    findings: ["W_POD_SECURITY at spec.containers[0].securityContext.capabilities.add"]
  a Windows host process is forbidden:
    object: {pod: {hostNetwork: true, securityContext: {windowsOptions: {hostProcess: true}}}}
    findings: [W_POD_SECURITY | none of the host's namespaces; no host process]
  an unconfined AppArmor profile is forbidden:
    object: {pod: {securityContext: {appArmorProfile: {type: Unconfined}}}}
    findings: [W_POD_SECURITY at spec.securityContext.appArmorProfile | an AppArmor profile]
  it is forbidden in an annotation too:
    object: {annotations: {container.apparmor.security.beta.kubernetes.io/main: unconfined}}
    findings: [W_POD_SECURITY at metadata.annotations | an AppArmor profile]
  an unusual SELinux type is forbidden:
    object: {container: {securityContext: {seLinuxOptions: {type: spc_t}}}}
    findings: ["W_POD_SECURITY at spec.containers[0].securityContext.seLinuxOptions"]
  so is any SELinux user:
    object: {pod: {securityContext: {seLinuxOptions: {user: system_u}}}}
    findings: [W_POD_SECURITY at spec.securityContext.seLinuxOptions]
---
policy: {rules: {placement: "off"}}
facts: [{Namespace: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}]
object:
  Pod: shop/web
  pod: {securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}}
  container: {securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
cases:
  a hardened pod meets the restricted level:
    findings: []
  its containers may state what the pod does not:
    object:
      pod: {securityContext: null}
      container: {securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}}
    findings: []
  a plain workload is told all four things that it lacks:
    object: {Deployment: shop/web}
    findings:
      - "W_POD_SECURITY at spec.template.spec.containers[0].securityContext | level restricted | runAsNonRoot: true;
        allowPrivilegeEscalation: false; seccompProfile: {type: RuntimeDefault}; capabilities: {drop: [ALL]}"
  a container may not turn runAsNonRoot off:
    object: {container: {securityContext: {runAsNonRoot: false}}}
    findings: ["W_POD_SECURITY at spec.containers[0].securityContext.runAsNonRoot"]
  dropping some capabilities is not enough:
    object: {container: {securityContext: {capabilities: {drop: [NET_RAW]}}}}
    findings: ["W_POD_SECURITY | asks for capabilities: {drop: [ALL]}."]
  NET_BIND_SERVICE may be added back:
    object: {container: {securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}}}
    findings: []
  no other capability may:
    object: {container: {securityContext: {capabilities: {add: [CHOWN]}}}}
    findings: ["W_POD_SECURITY at spec.containers[0].securityContext.capabilities.add"]
  claims and volumes that go with the pod are allowed:
    object: {pod: {volumes: [{name: a}, {name: b, emptyDir: {}}, {name: c, persistentVolumeClaim: {claimName: web}}]}}
    findings: []
  an NFS volume is not:
    object: {pod: {volumes: [{name: files, nfs: {server: example.com, path: /}}]}}
    findings: ["W_POD_SECURITY at spec.volumes[0] [ | a claim in place of such a volume"]
  a host path is forbidden as it is by the baseline:
    object: {pod: {volumes: [{name: files, hostPath: {path: /srv}}]}}
    findings: ["W_POD_SECURITY at spec.volumes[0].hostPath | asks for no hostPath volume."]
  a user namespace does not allow an unmasked /proc:
    object: {pod: {hostUsers: false}, container: {securityContext: {procMount: Unmasked}}}
    findings: ["W_POD_SECURITY at spec.containers[0].securityContext.procMount"]
