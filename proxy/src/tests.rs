//! Pods are written here as one container's YAML, with the volumes beside it.
//!
//! Under `make test-proxies`, each answer of [`Namespace::detect`] is also put to the real proxy.

mod caddy;
mod chart;
mod fixtures;
mod leaks;
mod properties;
mod real;
mod traefik;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{AcmeClient, Data, Detection, Objects};

#[derive(Default)]
struct Namespace {
    config_maps: BTreeMap<String, Data>,
    asked: RefCell<BTreeSet<String>>,
}

impl Namespace {
    /// Holds one ConfigMap, named `conf`.
    fn with(files: &[(&str, &str)]) -> Self {
        let data = files.iter().map(|(key, text)| ((*key).to_owned(), json!(text))).collect();
        Self { config_maps: [("conf".to_owned(), data)].into(), asked: RefCell::default() }
    }

    fn detect(&self, container: &str) -> Detection {
        self.detect_pod(&pod(container))
    }

    fn detect_pod(&self, pod_spec: &Value) -> Detection {
        let detection = super::detect(pod_spec, self);
        if let Ok(client) = &detection {
            real::confirm(pod_spec, self, client.as_ref());
        }
        detection
    }

    #[track_caller]
    fn client(&self, container: &str) -> AcmeClient {
        self.detect(container).expect(container).expect(container)
    }
}

impl Objects for Namespace {
    fn config_map(&self, name: &str) -> Option<&Data> {
        self.asked.borrow_mut().insert(name.to_owned());
        self.config_maps.get(name)
    }
}

fn yaml(text: &str) -> Value {
    placegate_yaml::read(text).expect(text).remove(0).value
}

/// A pod of one container, given as the inside of a flow mapping, with one volume of each sort.
fn pod(container: &str) -> Value {
    let mut container = yaml(&format!("{{{container}}}"));
    container["name"] = json!("proxy");
    let renamed = json!({"name": "conf", "items": [{"key": "original.yml", "path": "deep/static.yml"}]});
    json!({
        "containers": [container],
        "volumes": [
            {"name": "conf", "configMap": {"name": "conf"}},
            {"name": "renamed", "configMap": renamed},
            {"name": "projected", "projected": {"sources": [{"configMap": renamed}, {"secret": {"name": "keys"}}]}},
            {"name": "missing", "configMap": {"name": "missing"}},
            {"name": "secret", "secret": {"secretName": "keys"}},
            {"name": "scratch", "emptyDir": {}},
            {"name": "host", "hostPath": {"path": "/srv"}},
            {"name": "nfs", "nfs": {"server": "nas", "path": "/certificates"}},
            {"name": "many", "persistentVolumeClaim": {"claimName": "many"}},
            {"name": "once", "persistentVolumeClaim": {"claimName": "once"}},
        ],
    })
}

#[test]
fn other_programs_are_dismissed_without_a_read() {
    let loads = "envFrom: [{configMapRef: {name: conf}}], volumeMounts: [{name: conf, mountPath: /etc/app}]";
    for container in [
        "image: nginx, args: ['$(FLAGS)', --config=/etc/app/app.yaml]",
        "image: acme/shop, args: [--acme.email=a@example.com, --host=lb.acme.com]",
        "image: traefik/whoami, args: ['--name=$(NAME)']",
        "image: thomseddon/traefik-forward-auth",
        "image: caddy/ingress, args: [-config-map=conf]",
        "image: cert-manager-controller, args: [--acme-http01-solver-image=acmesolver]",
        "image: busybox, command: [sh, -c, 'touch /data/traefik/acme.json']",
    ] {
        let namespace = Namespace::default();
        assert_eq!(
            super::detect(&pod(&format!("{container}, {loads}")), &namespace),
            Ok(None),
            "{container}"
        );
        assert!(namespace.asked.borrow().is_empty(), "{container}");
    }
}

#[test]
fn only_the_config_map_with_the_static_file_is_read() {
    let namespace = Namespace::with(&[("traefik.yml", "api: {}")]);
    let mounts = "[{name: conf, mountPath: /etc/traefik}, {name: missing, mountPath: /routes}]";
    assert_eq!(namespace.detect(&format!("image: traefik, volumeMounts: {mounts}")), Ok(None));
    assert_eq!(*namespace.asked.borrow(), ["conf".to_owned()].into());
}

#[test]
fn a_sidecar_counts_but_an_init_container_does_not() {
    let mut spec = yaml("initContainers: [{name: a, args: [--certificatesresolvers.le.acme.email=a]}]");
    assert_eq!(super::detect(&spec, &Namespace::default()), Ok(None));
    spec["initContainers"][0]["restartPolicy"] = json!("Always");
    assert_eq!(
        super::detect(&spec, &Namespace::default()).unwrap().unwrap().container,
        "initContainers[0]".into()
    );
}

#[test]
fn a_client_outweighs_an_unreadable_neighbour() {
    let spec = yaml("containers: [{image: caddy}, {args: [--certificatesresolvers.le.acme.email=a]}]");
    assert_eq!(
        super::detect(&spec, &Namespace::default()).unwrap().unwrap().container,
        "containers[1]".into()
    );
}
