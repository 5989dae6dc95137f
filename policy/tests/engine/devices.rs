//! Devices, where the facts are partial or the pods are no ordinary ones.

use std::sync::Arc;

use placegate_policy::{Policy, Verdict};
use serde_json::{Value, json};

use crate::support::{World, create, deployment, documents, node, now, one, summary};

const CLAIM: &str = "resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]";
const FACTS: &str = "
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {extendedResourceName: example.com/gpu}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: one}, spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}, spec: {driver: x, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: card}]}}
";

/// On the first object. Node `a` has one device, and `b` none.
fn verdict(objects: &[Value]) -> Verdict {
    let mut world = World::of(&[&[node("a", ""), node("b", "")], &documents(FACTS)[..], objects].concat());
    world.facts.plan = Some(Arc::new(Policy::default()).plan(world.facts.clone(), now(), 1));
    world.check(&create(&objects[0]))
}

fn said(objects: &[Value]) -> String {
    verdict(objects).findings.iter().map(ToString::to_string).collect()
}

fn template(devices: &Value) -> Value {
    json!({"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaimTemplate", "metadata": {"name": "one"}, "spec": {"spec": {"devices": devices}}})
}

fn is_not_checked(objects: &[Value], words: &str) -> bool {
    let verdict = verdict(objects);
    summary(&verdict).is_empty() && verdict.not_checked.iter().any(|gap| gap.reason.contains(words))
}

#[test]
fn two_workloads_that_want_the_only_device_are_told_however_they_ask() {
    let (by_claim, by_resource) =
        (deployment("train", 1, "", CLAIM), deployment("serve", 1, "example.com/gpu: 1", ""));
    assert_eq!(said(std::slice::from_ref(&by_claim)), "");
    assert!(said(&[by_claim.clone(), by_resource.clone()]).contains("Deployment serve, need 1 of the 1"));
    assert!(said(&[by_resource, by_claim.clone()]).contains("Deployment train, need 1 of the 1"));
    assert_eq!(said(&[by_claim, deployment("greedy", 2, "", CLAIM)]), "");
}

#[test]
fn a_daemon_set_needs_a_device_on_each_node_and_a_named_node_gets_none() {
    let mut daemons = deployment("agent", 1, "", CLAIM);
    daemons["kind"] = json!("DaemonSet");
    assert!(said(&[daemons]).contains("enough for only 1 pod"));
    assert!(
        said(&[deployment("train", 1, "", &format!("{CLAIM}, nodeName: a"))]).contains("nodeName skips it")
    );
}

#[test]
fn what_a_snapshot_of_release_0_1_lacks_is_not_checked() {
    let workload = || deployment("train", 1, "", CLAIM);
    let slice = one(
        "{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}, spec: {driver: x, nodeName: a, devices: [{name: card}]}}",
    );
    let matching = json!({"requests": [{"exactly": {"deviceClassName": "gpu"}}], "constraints": [{"matchAttribute": "x/socket"}]});
    assert!(is_not_checked(&[workload(), slice, template(&matching)], "holds no attributes"));
    assert!(is_not_checked(&[workload(), template(&json!({"requests": [{}]}))], "not known"));
    let cluster =
        one("{apiVersion: placegate.io/v1, kind: ClusterInfo, metadata: {name: cluster}, version: v1.37.2}");
    let sharing = deployment("train", 1, "", "resourceClaims: [{name: gpu, resourceClaimName: shared}]");
    assert!(is_not_checked(&[sharing, cluster], "ResourceClaim shared"));
}

#[test]
fn repeated_selectors_are_charged_each_time() {
    let selectors =
        vec![json!({"cel": {"expression": format!("device.driver != '{}'", "y".repeat(2000))}}); 32];
    let alternatives = vec![json!({"deviceClassName": "gpu", "selectors": selectors}); 8];
    let devices: Value = (0..128).map(|number| json!({"name": format!("card-{number}")})).collect();
    let mut slice = documents(FACTS).remove(2);
    slice["spec"]["devices"] = devices;
    let costly = template(&json!({"requests": [{"firstAvailable": alternatives}]}));
    assert!(is_not_checked(&[deployment("train", 1, "", CLAIM), slice, costly], "would take too long"));
}

#[test]
fn only_a_quota_with_no_scope_counts_claims() {
    let quota = |hard: &str, scopes: &str| {
        one(&format!(
            "{{apiVersion: v1, kind: ResourceQuota, metadata: {{name: q}}, spec: {{hard: {{{hard}}}, scopes: [{scopes}]}}}}"
        ))
    };
    let (workload, none) = (deployment("train", 1, "", CLAIM), "requests.example.com/gpu: 0");
    assert!(said(&[workload.clone(), quota(none, "")]).starts_with("W_POD_REJECTED"));
    assert_eq!(said(&[workload, quota(none, "NotTerminating")]), "");
    let volume = "volumes: [{name: d, ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 10Gi}}}}}}]";
    assert!(
        said(&[deployment("web", 1, "", volume), quota("requests.storage: 1Gi", "")])
            .contains("10Gi of requests.storage")
    );
}

#[test]
fn a_quotas_sum_is_whole_though_it_takes_more_steps_than_a_review_has() {
    let request = json!({"firstAvailable": vec![json!({"deviceClassName": "gpu"}); 8]});
    let mut objects: Vec<_> =
        (0..100).map(|number| deployment(&format!("app-{number}"), 1, "", CLAIM)).collect();
    objects.push(template(&json!({"requests": vec![request; 32]})));
    for (most, is_exceeded) in [(100, false), (99, true)] {
        let hard = json!({"count/resourceclaims.resource.k8s.io": most});
        let quota = json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "q"}, "spec": {"hard": hard}});
        let said = said(&[&objects[..], &[quota]].concat());
        assert_eq!(said.contains("W_POD_REJECTED"), is_exceeded, "{said}");
    }
}

#[test]
fn a_selector_that_fails_on_a_later_node_is_named_though_the_first_has_room() {
    let slice = |node: &str, attributes: &str| {
        one(&format!(
            "{{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {{name: {node}}}, spec: {{driver: x, nodeName: {node},
              pool: {{name: {node}, resourceSliceCount: 1}}, devices: [{{name: card, attributes: {{{attributes}}}}}]}}}}"
        ))
    };
    let selectors = json!([{"cel": {"expression": "device.attributes['x'].cooled"}}]);
    let cooled =
        template(&json!({"requests": [{"exactly": {"deviceClassName": "gpu", "selectors": selectors}}]}));
    let objects =
        [deployment("train", 1, "", CLAIM), slice("a", "cooled: {bool: true}"), slice("b", ""), cooled];
    assert!(is_not_checked(&objects, "which some device lacks"));
}
