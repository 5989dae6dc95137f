by: live
facts:
  - {Node: a}
  - {ServiceAccount: shop/web}
  - {ConfigMap: shop/settings, data: {colour: red}}
  - {Secret: shop/login, data: {password: cGFzcw==}}
object: {Pod: shop/web}
cases:
  a pod whose objects and keys all exist has no finding and no gap:
    object:
      pod:
        serviceAccountName: web
        imagePullSecrets: [{name: login}]
        volumes: [{name: files, configMap: {name: settings, items: [{key: colour, path: colour}]}}]
      container:
        envFrom: [{configMapRef: {name: settings}}]
        env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: password}}}]
        volumeMounts: &mounted [{name: files, mountPath: /files}]
    findings: []
    notChecked: []
  a missing ServiceAccount has each pod refused:
    object: {pod: {serviceAccountName: other}}
    findings: [W_OBJECT_MISSING at spec.serviceAccountName | namespace shop has no ServiceAccount other | refuse each pod]
  the older field names the account too:
    object: {pod: {serviceAccount: other}}
    findings: ["W_OBJECT_MISSING at spec.serviceAccount [ | ServiceAccount other"]
  the newer field wins over the older:
    object: {pod: {serviceAccountName: web, serviceAccount: other}}
    findings: []
  what controllers put into every namespace is never missing:
    object: {pod: {serviceAccountName: default}, container: {envFrom: [{configMapRef: {name: kube-root-ca.crt}}]}}
    findings: []
  a missing pull secret is reported, and an entry with an empty name is not:
    object: {pod: {imagePullSecrets: [{name: ""}, {name: registry}]}}
    findings: ["W_OBJECT_MISSING at spec.imagePullSecrets[1].name | no Secret registry | cannot be pulled"]

  variables need their objects:
    object:
      container:
        envFrom: [{configMapRef: {name: one}}, {secretRef: {name: two, optional: false}}]
        env: [{name: A, valueFrom: {configMapKeyRef: {name: three, key: a}}}]
    findings:
      - W_OBJECT_MISSING at spec.containers[0].envFrom[0].configMapRef.name | no ConfigMap one | cannot be created
      - W_OBJECT_MISSING at spec.containers[0].envFrom[1].secretRef.name | no Secret two
      - W_OBJECT_MISSING at spec.containers[0].env[0].valueFrom.configMapKeyRef.name | no ConfigMap three
  variables need their keys:
    object: {container: {env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: user}}}]}}
    findings: ["W_OBJECT_MISSING at spec.containers[0].env[0].valueFrom.secretKeyRef.key | Secret login has no key user"]
  optional objects and keys may be missing:
    object:
      pod: {volumes: [{name: files, secret: {secretName: other, optional: true}}]}
      container:
        envFrom: [{configMapRef: {name: other, optional: true}}]
        env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: user, optional: true}}}]
        volumeMounts: *mounted
    findings: []
  an object that is named many times is reported once:
    object: {container: {env: [{times: 3, of: {name: "A#", valueFrom: {secretKeyRef: {name: other, key: "key#"}}}}]}}
    findings: ["W_OBJECT_MISSING at spec.containers[0].env[0] | no Secret other"]

  a mounted volume needs its Secret:
    object: {pod: {volumes: [{name: files, secret: {secretName: other}}]}, container: {volumeMounts: *mounted}}
    findings: ["W_OBJECT_MISSING at spec.volumes[0].secret.secretName | no Secret other | cannot be mounted"]
  a volume that nothing mounts needs nothing:
    object: {pod: {volumes: [{name: files, secret: {secretName: other}}]}}
    findings: []
  a projected volume needs each source, and the key of each item:
    object:
      container: {volumeMounts: *mounted}
      pod:
        volumes:
          - name: files
            projected: {sources: [{secret: {name: other}}, {configMap: {name: settings, items: [{key: size, path: size}]}}]}
    findings:
      - W_OBJECT_MISSING at spec.volumes[0].projected.sources[0].secret.name | no Secret other
      - W_OBJECT_MISSING at spec.volumes[0].projected.sources[1].configMap.items[0].key | settings has no key size
  an inline CSI volume needs its driver's Secret:
    object:
      container: {volumeMounts: *mounted}
      pod: {volumes: [{name: files, csi: {driver: example.com, nodePublishSecretRef: {name: other}}}]}
    findings: ["W_OBJECT_MISSING at spec.volumes[0].csi.nodePublishSecretRef.name"]

  a subPath must be a key:
    object:
      pod: &whole {volumes: [{name: files, configMap: {name: settings}}]}
      container: {volumeMounts: [{name: files, mountPath: /a, subPath: colour}, {name: files, mountPath: /b, subPath: size}]}
    findings: ["W_OBJECT_MISSING at spec.containers[0].volumeMounts[1].subPath | no key size | an empty folder is mounted"]
  a subPath that could be no key's name is not taken for one:
    object:
      pod: *whole
      container:
        volumeMounts:
          - {name: files, mountPath: /a, subPath: ""}
          - {name: files, mountPath: /b, subPath: .}
          - {name: files, mountPath: /c, subPath: ./colour}
          - {name: files, mountPath: /d, subPath: ..data}
    findings: []
  a subPath may name the file of an item:
    object:
      pod: {volumes: [{name: files, configMap: {name: settings, items: [{key: colour, path: web.conf}]}}]}
      container: {volumeMounts: [{name: files, mountPath: /a, subPath: web.conf}]}
    findings: []
---
by: live
facts: [{Node: a}]
object: {Pod: shop/web, container: {env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: password}}}]}}
cases:
  a Secret is not checked where Secrets cannot be listed:
    unknown: [Secret]
    findings: []
    notChecked: &elsewhere [startup | may come from elsewhere]
  nor is one that something may yet make:
    expectedNames: [login]
    findings: []
    notChecked: *elsewhere
  nor is a key, where the keys are not written down:
    facts: [{Secret: shop/login}]
    findings: []
    notChecked: *elsewhere

  a Secret that is like no other gets no hint:
    facts: [{Secret: shop/loginserver}, {Secret: shop/registry}]
    findings: ["W_OBJECT_MISSING | cannot be created. Create it there, or correct spec.containers[0].env[0]"]
  the help names a namespace that has the Secret:
    facts: [{Secret: other/login}]
    findings: [W_OBJECT_MISSING | Namespace other has one]
  the help tells of a ConfigMap of the Secret's name:
    facts: [{ConfigMap: shop/login}]
    findings: [W_OBJECT_MISSING | There is a ConfigMap of that name]
  and of a Secret of a ConfigMap's name:
    facts: [{Secret: shop/login}]
    object: {container: {env: null, envFrom: [{configMapRef: {name: login}}]}}
    findings: [W_OBJECT_MISSING | There is a Secret of that name]
  a Secret is not offered in place of a ServiceAccount:
    facts: [{Secret: shop/login}]
    object: {container: {env: null}, pod: {serviceAccountName: login}}
    findings: [W_OBJECT_MISSING | no ServiceAccount login | !There is a]
  the help offers a name that is spelt nearly the same:
    facts: [{Secret: shop/logins}]
    findings: ["W_OBJECT_MISSING | Did you mean logins?"]
  or one with a release's name in front:
    facts: [{Secret: shop/storefront-login}]
    findings: ["W_OBJECT_MISSING | Did you mean storefront-login?"]
  or one with a hash behind:
    facts: [{Secret: shop/login-5f7c9d8b6t}]
    findings: ["W_OBJECT_MISSING | Did you mean login-5f7c9d8b6t?"]
  or one that lacks the prefix which the pod gives:
    facts: [{Secret: shop/login}]
    object: {container: {env: null, envFrom: [{secretRef: {name: storefront-login}}]}}
    findings: ["W_OBJECT_MISSING | Did you mean login?"]
  the help offers a key that is spelt nearly the same:
    facts: [{Secret: shop/login, data: {passwords: cGFzcw==}}]
    findings: ["W_OBJECT_MISSING | no key password, | Did you mean passwords?"]
---
by: audit
facts: [{Node: a}, {ServiceAccount: default}, {Secret: tokens}]
object: {Deployment: web, container: {envFrom: [{secretRef: {name: token}}]}}
cases:
  whoever has read the Secrets is told of a similar name:
    findings: [W_OBJECT_MISSING | tokens]
  a report that the whole namespace reads is not:
    published: true
    findings: [W_OBJECT_MISSING | !tokens]
