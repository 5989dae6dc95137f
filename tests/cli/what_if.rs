//! `--against-policy` and `--without-node`.

use placegate_testbed::{Manifest, deployment, merged, node, policy};
use serde_json::json;

use crate::{PROXY, Project, assert_contains, findings, stream};

#[test]
fn against_a_policy_only_changed_verdicts_are_reported() {
    let project = Project::new()
        .with("all.yaml", stream(&[PROXY.to_value(), deployment("web", 1)]))
        .with("off.yaml", stream(&[policy("rules: {acme: 'off'}")]))
        .with("on.yaml", stream(&[policy("{}")]));
    let stricter = project.run("check all.yaml --policy on.yaml --against-policy off.yaml -o json");
    assert_eq!(
        (stricter.code, findings(&stricter)),
        (Some(1), vec!["proxy error E_ACME_REPLICAS spec.replicas".to_owned()])
    );
    assert_eq!(stricter.json()["results"][0]["before"], json!({"allowed": true, "findings": []}));
    assert!(stricter.json()["results"][1].is_null());

    let looser = project.run("check all.yaml --policy off.yaml --against-policy on.yaml").ok();
    assert_contains(&looser, "Deployment edge/proxy: refused (E_ACME_REPLICAS) -> admitted\n");
    let same = project.run("check all.yaml --policy on.yaml --against-policy on.yaml").ok();
    assert_contains(&same, "2 objects judged: 0 verdicts changed");
}

fn two_sites() -> Project {
    let at = |site: &str| {
        merged(deployment(site, 1), json!({"spec": {"template": {"spec": {"nodeSelector": {"site": site}}}}}))
    };
    let workloads = [at("home"), at("cloud"), at("moon"), deployment("anywhere", 1)];
    let nodes =
        [node("a", &[("site", "home")]), node("b", &[("site", "cloud")]), node("c", &[("site", "cloud")])];
    Project::new()
        .with("workloads.yaml", stream(&workloads))
        .with("cluster.yaml", stream(&[&workloads[..], &nodes].concat()))
}

#[test]
fn without_a_node_only_newly_stranded_workloads_are_reported() {
    let run =
        |nodes: &str| two_sites().run(&format!("check workloads.yaml --facts cluster.yaml -o json {nodes}"));
    for (nodes, stranded) in [("--without-node a", "home"), ("--without-node b --without-node c", "cloud")] {
        let output = run(nodes);
        let found = findings(&output);
        assert_eq!((output.code, found.len()), (Some(1), 1), "{found:?}");
        assert!(found[0].starts_with(&format!(
            "{stranded} error E_PLACEMENT_UNSATISFIABLE spec.template.spec.nodeSelector"
        )));
    }
    assert_eq!(run("--without-node b").ok().to_value()["results"], json!([]));
}

#[test]
fn losing_an_unknown_node_or_all_nodes_is_an_error() {
    for (nodes, cause) in [("d", "no node named d"), ("a --without-node b --without-node c", "no other node")]
    {
        let output =
            two_sites().run(&format!("check workloads.yaml --facts cluster.yaml --without-node {nodes}"));
        assert_eq!(output.code, Some(2));
        assert_contains(&output.stderr, cause);
    }
}
