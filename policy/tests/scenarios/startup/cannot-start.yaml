object: {CronJob: report, spec: {schedule: 0 3 30 2 *}}
cases:
  a schedule for the 30th of February never matches:
    findings: [W_CANNOT_START at spec.schedule | never matches]
  one for the 29th does:
    object: {spec: {schedule: 0 3 29 2 *}}
    findings: []
  a suspended CronJob may have a schedule that never matches:
    object: {spec: {suspend: true}}
    findings: []
---
cases:
  a StatefulSet's name may have 52 characters:
    object: {StatefulSet: shop-web-shop-web-shop-web-shop-web-shop-web-shop-52}
    findings: []
  with 53 its revision may not fit in a label:
    object: {StatefulSet: shop-web-shop-web-shop-web-shop-web-shop-web-shop-053}
    findings: [W_CANNOT_START at metadata.name | to 52 characters]
  a Deployment's name may be longer:
    object: {Deployment: shop-web-shop-web-shop-web-shop-web-shop-web-shop-053}
    findings: []
---
object: {Pod: web}
cases:
  runAsNonRoot contradicts user 0:
    object: {pod: {securityContext: {runAsNonRoot: true, runAsUser: 0}}}
    findings: [W_CANNOT_START at spec.securityContext.runAsUser | container main has runAsNonRoot]
  an init container that runs as user 0 inherits the pod's runAsNonRoot:
    object:
      pod:
        securityContext: {runAsNonRoot: true, runAsUser: 1000}
        initContainers: [{name: setup, image: app, securityContext: {runAsUser: 0}}]
    findings: ["W_CANNOT_START at spec.initContainers[0].securityContext.runAsUser | container setup"]
  a container may turn the pod's runAsNonRoot off:
    object: {pod: {securityContext: {runAsNonRoot: true}}, container: {securityContext: {runAsUser: 0, runAsNonRoot: false}}}
    findings: []

  a memory limit of 512m is less than a byte:
    object: {container: {resources: {limits: {memory: 512m}}}}
    findings: ["W_CANNOT_START at spec.containers[0].resources.limits.memory | limited to 1 byte of"]
  a limit just under 1Mi is too small:
    object: {container: {resources: {limits: {memory: 1048575}}}}
    findings: [W_CANNOT_START | no process starts]
  one of 1Mi is let be:
    object: {container: {resources: {limits: {memory: 1Mi}}}}
    findings: []
  a limit of zero is no limit:
    object: {container: {resources: {limits: {memory: 0}}}}
    findings: []

  a bare program with an argument is a command line:
    object: {container: {command: [npm start]}}
    findings: &command-line ["W_CANNOT_START at spec.containers[0].command | whole command line"]
  so is a path with an option:
    object: {container: {command: [/bin/sh -c, date]}}
    findings: *command-line
  so is a path with a second path:
    object: {container: {command: [/bin/sh /run.sh]}}
    findings: *command-line
  so is a path with a later option:
    object: {container: {command: [/bin/web serve --quiet]}}
    findings: *command-line
  a path may have a space in it:
    object: {container: {command: [/opt/my shop/web]}}
    findings: []
  so may a Windows path:
    object: {container: {command: ['C:\Program Files\web.exe']}}
    findings: []
  a command line may follow sh and -c:
    object: {container: {command: [sh, -c, npm start]}}
    findings: []
---
object: {Pod: web}
cases:
  an image may not start with a scheme:
    object: {container: {image: "https://example.com/shop/web:1"}}
    findings: ["W_CANNOT_START at spec.containers[0].image | starts with a scheme"]
  a tag may not be empty:
    object: {container: {image: "shop/web:"}}
    findings: [W_CANNOT_START | has an empty tag]
  there may not be two tags:
    object: {container: {image: "shop/web:1:2"}}
    findings: [W_CANNOT_START | has two tags]
  the registry may not be empty:
    object: {container: {image: "/shop/web:1"}}
    findings: &empty-part [W_CANNOT_START | has an empty part]
  nor may a folder:
    object: {container: {image: "example.com//web:1"}}
    findings: *empty-part
  nor may the name:
    object: {container: {image: "example.com/shop/:1"}}
    findings: *empty-part
  a name may not have capitals:
    object: {container: {image: "shop/myWeb:1"}}
    findings: &capitals [W_CANNOT_START | has capitals]
  nor may a folder have them:
    object: {container: {image: "example.com/Shop/web:1"}}
    findings: *capitals
  a registry's host and a tag may have capitals, and a port and a digest are no tags:
    object:
      container: {image: "Example.com:5000/web:RC1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
    findings: []
  what looks like a placeholder is left to the tool that replaces it:
    object:
      pod:
        containers:
          - {name: a, image: "example.com/PROJECT_ID/web:1"}
          - {name: b, image: "IMAGE:"}
          - {name: c, image: "${Registry}/myWeb:"}
          - {name: d, image: "ko://example.com/Shop/web"}
    findings: []
---
object:
  Pod: web
  pod:
    volumes:
      - {name: settings, configMap: {name: web}}
      - {name: scratch, emptyDir: {}}
      - {name: about, downwardAPI: {items: [&other {path: cpu, resourceFieldRef: {containerName: other, resource: limits.cpu}}]}}
      - {name: mixed, projected: {sources: [{downwardAPI: {items: [*other]}}]}}
cases:
  a ConfigMap cannot cover /etc:
    object: {container: {volumeMounts: [{name: settings, mountPath: /etc/}]}}
    findings: ["W_CANNOT_START at spec.containers[0].volumeMounts[0].mountPath | volume settings covers /etc"]
  it can be mounted below /etc, and a writable volume can cover that:
    object: {container: {volumeMounts: [{name: settings, mountPath: /etc/web}, {name: scratch, mountPath: /etc}]}}
    findings: []
  no volume can be mounted at the root:
    object: {container: {volumeMounts: [{name: scratch, mountPath: /}]}}
    findings: ["W_CANNOT_START at spec.containers[0].volumeMounts[0].mountPath | scratch is mounted at /"]
  a mounted file cannot tell of a container that the pod lacks:
    object: {container: {volumeMounts: [{name: about, mountPath: /about}, {name: mixed, mountPath: /mixed}]}}
    findings:
      - W_CANNOT_START at spec.volumes[2].downwardAPI.items[0].resourceFieldRef.containerName | container other
      - W_CANNOT_START at spec.volumes[3].projected.sources[0].downwardAPI.items[0].resourceFieldRef.containerName
  it can tell of an init container:
    object: {container: {volumeMounts: [{name: about, mountPath: /about}]}, pod: {initContainers: [{name: other, image: app}]}}
    findings: []
  a variable can tell of its own container, named or not, but not of one that the pod lacks:
    object:
      container:
        env:
          - {name: A, value: plain}
          - {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
          - {name: C, valueFrom: {resourceFieldRef: {resource: limits.cpu, containerName: main}}}
          - {name: D, valueFrom: {resourceFieldRef: {resource: limits.cpu, containerName: other}}}
    findings: ["W_CANNOT_START at spec.containers[0].env[3].valueFrom.resourceFieldRef.containerName"]
---
object: {Pod: web, container: {ports: [{name: http, containerPort: 8080}]}}
cases:
  a probe may give a port's name or any number:
    object: {container: {readinessProbe: {httpGet: {port: http}}, livenessProbe: {tcpSocket: {port: 9090}}}}
    findings: []
  a port name that the container lacks has an effect that depends on the probe or hook:
    object:
      container:
        startupProbe: {tcpSocket: {port: web}}
        readinessProbe: &to-web {httpGet: {port: web}}
        livenessProbe: *to-web
        lifecycle: {postStart: *to-web, preStop: *to-web}
    findings:
      - W_CANNOT_START at spec.containers[0].startupProbe.tcpSocket.port | named web | never turns ready
      - W_CANNOT_START at spec.containers[0].readinessProbe.httpGet.port | never turns ready
      - W_CANNOT_START at spec.containers[0].livenessProbe.httpGet.port | never takes effect
      - W_CANNOT_START at spec.containers[0].lifecycle.postStart.httpGet.port | the container is killed
      - W_CANNOT_START at spec.containers[0].lifecycle.preStop.httpGet.port | never takes effect
  another container's port name does not count:
    object: {pod: {initContainers: [{name: side, image: app, restartPolicy: Always, readinessProbe: {httpGet: {port: http}}}]}}
    findings: ["W_CANNOT_START at spec.initContainers[0].readinessProbe.httpGet.port"]
  a probe of localhost goes to the node:
    object: {container: &of-localhost {readinessProbe: {httpGet: {host: localhost, port: http}}}}
    findings: ["W_CANNOT_START at spec.containers[0].readinessProbe.httpGet.host | loopback"]
  on the host's network a probe of localhost reaches the pod:
    object: {container: *of-localhost, pod: {hostNetwork: true}}
    findings: []
