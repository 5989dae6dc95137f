//! What manifests supply: by themselves, through an operator, or through a program that they run.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use placegate_k8s::{items, path, text};
use placegate_model::{Keys, Kind, Served, Sort, Supplies};
use placegate_render::first_variable;
use serde_json::Value;

use super::{keys, keys_of};
use crate::inventory::{Identity, Object, is_hook};

/// The group and kind of an object that makes one Secret, and the field that names it if its own name does not.
const SECRET_MAKERS: [(&str, &str, &str); 9] = [
    ("external-secrets.io", "ExternalSecret", "spec.target.name"),
    ("bitnami.com", "SealedSecret", "metadata.name"),
    ("cert-manager.io", "Certificate", "spec.secretName"),
    ("secrets.hashicorp.com", "VaultStaticSecret", "spec.destination.name"),
    ("secrets.hashicorp.com", "VaultDynamicSecret", "spec.destination.name"),
    ("secrets.hashicorp.com", "VaultPKISecret", "spec.destination.name"),
    ("ricoberger.de", "VaultSecret", "metadata.name"),
    ("onepassword.com", "OnePasswordItem", "metadata.name"),
    ("secretgenerator.mittwald.de", "StringSecret", "metadata.name"),
];

/// Groups, by their ends, whose objects make nothing for other pods that they do not name.
const INERT_GROUPS: [&str; 16] = [
    ".k8s.io",
    "placegate.io",
    "monitoring.coreos.com",
    "traefik.io",
    "traefik.containo.us",
    "cilium.io",
    "projectcalico.org",
    "istio.io",
    "metallb.io",
    "keda.sh",
    "fluxcd.io",
    "argoproj.io",
    "cert-manager.io",
    "external-secrets.io",
    "secrets.hashicorp.com",
    "secrets-store.csi.x-k8s.io",
];

/// Annotations with these parts have an object copied to other namespaces.
const COPIERS: [&str; 3] =
    ["reflector.v1.k8s.emberstack.com/", "replicator.v1.mittwald.de/", "kubed.appscode.com/"];

pub(super) fn add_all(objects: &[&Arc<Object>], supplies: &mut Supplies) {
    let mut creators = HashSet::new();
    for object in objects {
        let (identity, kind) = (&object.identity, object.identity.known_kind());
        if let Some(sort) = identity.sort() {
            let value = object.to_value();
            add(supplies, sort, identity, &identity.name, &value, keys(&value));
        } else if matches!(kind, Some(Kind::Job | Kind::CronJob | Kind::Pod)) {
            of_run(identity, &object.to_value(), supplies);
        } else if identity.group == "rbac.authorization.k8s.io" && identity.kind.ends_with("Role") {
            let role = object.to_value();
            let sorts = Sort::ALL.into_iter().filter(|sort| may_create(&role, *sort));
            creators.extend(
                sorts.map(|sort| (identity.kind.as_str(), identity.name.as_str(), sort.api().plural)),
            );
        } else if kind.is_none_or(|kind| kind == Kind::Service || kind.served() == Served::Never) {
            of_other(identity, &object.to_value(), supplies);
        }
    }
    for binding in objects.iter().filter(|object| object.identity.kind.ends_with("RoleBinding")) {
        of_binding(&binding.identity, &binding.to_value(), &creators, supplies);
    }
}

fn add(supplies: &mut Supplies, sort: Sort, maker: &Identity, name: &str, object: &Value, keys: Keys) {
    supplies.add(sort, &maker.namespace, name, keys);
    let spec = &object["spec"];
    let marked = [
        &object["metadata"],
        &spec["secretTemplate"],
        &spec["template"]["metadata"],
        &spec["target"]["template"]["metadata"],
        &spec["destination"],
    ];
    let mut marks = marked.into_iter().flat_map(|holder| keys_of(&holder["annotations"]));
    if marks.any(|mark| COPIERS.iter().any(|part| mark.contains(part)))
        || first_variable(&maker.namespace).is_some()
    {
        supplies.expect(name);
    }
    if first_variable(name).is_some() {
        supplies.leave_open(sort, &maker.namespace);
    }
}

/// A hook with an account of its own may do anything, and a script may make what it speaks of.
fn of_run(identity: &Identity, object: &Value, supplies: &mut Supplies) {
    let pod =
        ["spec.jobTemplate.spec.template.spec", "spec.template.spec", "spec"].map(|at| path::get(object, at));
    let Some(pod) = pod.into_iter().find(|pod| pod.is_object()) else { return };
    if is_hook(object) && pod["serviceAccountName"].is_string() {
        supplies.leave_open(Sort::ConfigMap, &identity.namespace);
        supplies.leave_open(Sort::Secret, &identity.namespace);
    }
    for container in items(&pod["initContainers"]).chain(items(&pod["containers"])) {
        let script = format!("{} {} {}", container["image"], container["command"], container["args"])
            .replace("\\n", " ");
        if is_hook(object) || script.contains("kubectl") {
            let words =
                script.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-.".contains(letter));
            words.for_each(|word| supplies.expect(word));
        }
    }
}

fn may_create(role: &Value, sort: Sort) -> bool {
    let has = |list: &Value, wanted: &str| items(list).any(|entry| entry == wanted || entry == "*");
    items(&role["rules"]).any(|rule| {
        has(&rule["apiGroups"], "")
            && has(&rule["resources"], sort.api().plural)
            && has(&rule["verbs"], "create")
    })
}

/// A program that is given the right to make such objects is taken to make some beside itself.
fn of_binding(
    identity: &Identity,
    binding: &Value,
    creators: &HashSet<(&str, &str, &str)>,
    supplies: &mut Supplies,
) {
    let (kind, name) = (text(&binding["roleRef"]["kind"]), text(&binding["roleRef"]["name"]));
    let is_wide = kind == "ClusterRole" && ["cluster-admin", "admin", "edit"].contains(&name);
    for account in items(&binding["subjects"]).filter(|subject| subject["kind"] == "ServiceAccount") {
        let own = account["namespace"].as_str().filter(|_| identity.kind == "ClusterRoleBinding");
        for sort in Sort::ALL
            .into_iter()
            .filter(|sort| is_wide || creators.contains(&(kind, name, sort.api().plural)))
        {
            supplies.leave_open(sort, own.unwrap_or(&identity.namespace));
        }
    }
}

fn of_other(identity: &Identity, object: &Value, supplies: &mut Supplies) {
    let Identity { group, kind, namespace, name, .. } = identity;
    if let Some((.., field)) = SECRET_MAKERS.iter().find(|maker| (maker.0, maker.1) == (group, kind)) {
        let made = path::get(object, field).as_str().filter(|made| !made.is_empty()).unwrap_or(name);
        return add(supplies, Sort::Secret, identity, made, object, keys_made(kind, object));
    }
    let is_custom = group.contains('.') && !group.ends_with(".k8s.io");
    let annotations = &object["metadata"]["annotations"];
    // cert-manager and OpenShift make the certificates that an Ingress, a Gateway or a Service names.
    let asks_for_certificate = keys_of(annotations)
        .any(|key| ["cert-manager.io/", "tls-acme", "serving-cert"].iter().any(|part| key.contains(part)));
    if is_custom || asks_for_certificate {
        supplies.expect(name);
        expect_strings(&object["spec"], supplies);
        expect_strings(annotations, supplies);
    }
    // An operator names what it makes as it pleases.
    let is_unknown = is_custom && !INERT_GROUPS.iter().any(|end| group.ends_with(end));
    if is_unknown || group == "monitoring.coreos.com" && !kind.ends_with("Monitor") && !kind.ends_with("Rule")
    {
        for sort in Sort::ALL {
            supplies.leave_open(sort, namespace);
        }
    }
}

/// The keys, where the object lists all that its Secret will have.
fn keys_made(kind: &str, object: &Value) -> Keys {
    let (spec, target) = (&object["spec"], &object["spec"]["target"]);
    let keys: BTreeSet<_> = match kind {
        "SealedSecret" if object["metadata"]["annotations"]["sealedsecrets.bitnami.com/patch"].is_null() => {
            let sections = [&spec["encryptedData"], &spec["template"]["data"]];
            sections.into_iter().flat_map(keys_of).cloned().collect()
        }
        "ExternalSecret"
            if spec["dataFrom"][0].is_null()
                && target["template"]["templateFrom"][0].is_null()
                && target["creationPolicy"] != "Merge" =>
        {
            let fetched = items(&spec["data"]).map(|entry| text(&entry["secretKey"]).to_owned());
            fetched.chain(keys_of(&target["template"]["data"]).cloned()).collect()
        }
        _ => return None,
    };
    let is_templated = |key: &String| key.contains("{{") || key.contains("${");
    (!keys.is_empty() && !keys.iter().any(is_templated)).then_some(keys)
}

fn expect_strings(value: &Value, supplies: &mut Supplies) {
    match value {
        Value::String(text) if placegate_k8s::is_object_name(text) => supplies.expect(text),
        Value::Array(elements) => elements.iter().for_each(|element| expect_strings(element, supplies)),
        Value::Object(fields) => fields.values().for_each(|field| expect_strings(field, supplies)),
        _ => {}
    }
}
