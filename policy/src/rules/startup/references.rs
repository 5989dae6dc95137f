//! The ServiceAccount, ConfigMaps, Secrets and keys that a pod cannot do without.

use std::collections::HashMap;

use placegate_k8s::text;
use placegate_model::Sort;
use serde_json::Value;

use super::containers::{containers, each, mounted_volumes, sources, variable_sources};

pub(super) struct Reference<'a> {
    pub(super) sort: Sort,
    pub(super) name: &'a str,
    pub(super) key: Option<&'a str>,
    /// The pod's field that holds the key, or else the name.
    pub(super) path: String,
    /// What comes of its lack.
    pub(super) effect: &'static str,
}

const NOT_CREATED: &str = "the container cannot be created";
const NOT_MOUNTED: &str = "the volume cannot be mounted";

/// An object comes before its keys.
pub(super) fn of(spec: &Value) -> Vec<Reference<'_>> {
    let mut found = References(Vec::new());
    let account =
        ["serviceAccountName", "serviceAccount"].into_iter().find(|field| !text(&spec[field]).is_empty());
    if let Some(field) = account {
        found.object(Sort::ServiceAccount, spec, "spec", field, "the API server will refuse each pod");
    }
    for (path, secret) in each(spec, "spec", "imagePullSecrets") {
        found.object(Sort::Secret, secret, &path, "name", "an image that needs it cannot be pulled");
    }
    for (path, volume) in mounted_volumes(spec) {
        sources(&path, volume).for_each(|(path, source)| found.in_source(&path, source));
        let driver = &volume["csi"]["nodePublishSecretRef"];
        found.object(Sort::Secret, driver, &format!("{path}.csi.nodePublishSecretRef"), "name", NOT_MOUNTED);
    }
    let volumes = each(spec, "spec", "volumes").map(|(_, volume)| (text(&volume["name"]), volume)).collect();
    for (path, container) in containers(spec) {
        found.in_variables(&path, container);
        found.in_sub_paths(&path, container, &volumes);
    }
    found.0
}

struct References<'a>(Vec<Reference<'a>>);

impl<'a> References<'a> {
    /// Gives the name, unless there is none or the object is optional.
    fn object(
        &mut self,
        sort: Sort,
        holder: &'a Value,
        path: &str,
        field: &str,
        effect: &'static str,
    ) -> Option<&'a str> {
        let name = required(holder, field)?;
        self.0.push(Reference { sort, name, key: None, path: format!("{path}.{field}"), effect });
        Some(name)
    }

    fn key(&mut self, sort: Sort, name: &'a str, key: &'a Value, path: String, effect: &'static str) {
        self.0.extend(key.as_str().map(|key| Reference { sort, name, key: Some(key), path, effect }));
    }

    fn in_source(&mut self, path: &str, source: &'a Value) {
        let Some((sort, field, name_field)) = kind_of(source) else { return };
        let (path, holder) = (format!("{path}.{field}"), &source[field]);
        let Some(name) = self.object(sort, holder, &path, name_field, NOT_MOUNTED) else { return };
        for (path, item) in each(holder, &path, "items") {
            self.key(sort, name, &item["key"], format!("{path}.key"), NOT_MOUNTED);
        }
    }

    fn in_variables(&mut self, path: &str, container: &'a Value) {
        for (sort, whole, single) in [
            (Sort::ConfigMap, "configMapRef", "configMapKeyRef"),
            (Sort::Secret, "secretRef", "secretKeyRef"),
        ] {
            for (path, source) in each(container, path, "envFrom") {
                self.object(sort, &source[whole], &format!("{path}.{whole}"), "name", NOT_CREATED);
            }
            for (path, source) in variable_sources(container, path) {
                let (path, holder) = (format!("{path}.{single}"), &source[single]);
                if let Some(name) = self.object(sort, holder, &path, "name", NOT_CREATED) {
                    self.key(sort, name, &holder["key"], format!("{path}.key"), NOT_CREATED);
                }
            }
        }
    }

    /// With no `items`, a volume's files are named for the keys.
    fn in_sub_paths(&mut self, path: &str, container: &'a Value, volumes: &HashMap<&str, &'a Value>) {
        for (path, mount) in each(container, path, "volumeMounts") {
            let Some(volume) = volumes.get(text(&mount["name"])) else { continue };
            let Some((sort, field, name_field)) = kind_of(volume) else { continue };
            let is_a_key = |file: &str| {
                !file.is_empty() && !file.contains('/') && !file.starts_with("..") && file != "."
            };
            if let Some(name) = required(&volume[field], name_field)
                && volume[field]["items"][0].is_null()
                && is_a_key(text(&mount["subPath"]))
            {
                let effect = "an empty folder is mounted in place of the file";
                self.key(sort, name, &mount["subPath"], format!("{path}.subPath"), effect);
            }
        }
    }
}

fn required<'a>(holder: &'a Value, field: &str) -> Option<&'a str> {
    let is_required = holder["optional"].is_null() || holder["optional"] == false;
    holder[field].as_str().filter(|name| is_required && !name.is_empty())
}

/// For a volume or a projection: what it holds, the field for that, and the field of the name within.
fn kind_of(source: &Value) -> Option<(Sort, &'static str, &'static str)> {
    match &source["secret"] {
        Value::Null => source["configMap"].is_object().then_some((Sort::ConfigMap, "configMap", "name")),
        secret => {
            Some((Sort::Secret, "secret", if secret["secretName"].is_null() { "name" } else { "secretName" }))
        }
    }
}
