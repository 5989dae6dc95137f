use std::collections::BTreeSet;

use placegate_analysis::drain::{Forecast, Forecasts};
use placegate_analysis::fleet::Fleet;
use serde_json::{Value, json};

use crate::{app, fleet, nodes, yaml};

/// Each pod of node `a`, with its outcome and its new node.
fn drain_of_a(fleet: &Fleet) -> Value {
    let forecast = Forecast::of(fleet, BTreeSet::from(["a"]), None).unwrap();
    forecast.pods.iter().map(|pod| json!([pod.name, pod.outcome, pod.to])).collect()
}

#[test]
fn each_pod_gets_its_own_outcome_and_the_gravest_comes_first() {
    let mut bare = app("bare", 0, "{}", &["a"]).split_off(1);
    bare[0]["metadata"]["ownerReferences"] = json!([]);
    let fleet = fleet(&[
        nodes(&[("a", "home"), ("b", "cloud")]),
        app("resident", 3, "{}", &["b"]),
        app("small", 1, "{}", &["a"]),
        app("large", 2, "{}", &["a"]),
        app("local", 1, "{site: home}", &["a"]),
        bare,
    ]);
    let expected =
        "[[bare-0, lost, null], [local-0, stranded, null], [large-0, no-room, null], [small-0, moves, b]]";
    assert_eq!(drain_of_a(&fleet), yaml(expected));
}

#[test]
fn a_budget_blocks_the_second_eviction_only_while_the_first_pod_has_no_node() {
    let budget = yaml(
        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: shop}, \
         spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}",
    );
    for (site, expected) in [
        ("home", "[[web-0, moves, b], [web-1, moves, b]]"),
        ("cloud", "[[web-1, blocked, null], [web-0, stranded, null]]"),
    ] {
        let web = app("web", 1, "{site: home}", &["a", "a"]);
        let fleet = fleet(&[nodes(&[("a", "home"), ("b", site)]), web, vec![budget.clone()]]);
        assert_eq!(drain_of_a(&fleet), yaml(expected));
    }
}

#[test]
fn each_site_is_drained_whole_and_the_dearest_comes_first() {
    let fleet = fleet(&[
        nodes(&[("a", "home"), ("b", "home"), ("c", "cloud")]),
        app("local", 1, "{site: home}", &["a"]),
        app("web", 1, "{}", &["c"]),
    ]);
    let drains = Forecasts::of(&fleet, "site", None).unwrap().losses;
    let costs: Value =
        drains.iter().map(|drain| json!([drain.domain, drain.loss.down, drain.is_free()])).collect();
    assert_eq!(costs, yaml("[[home, [shop/ReplicaSet/local], false], [cloud, [], true]]"));
    assert!(Forecasts::of(&fleet, "rack", None).is_err());
}

#[test]
fn workloads_that_compete_for_the_last_room_may_each_be_left_out() {
    let uncertain = |parts: &[Vec<Value>]| -> Value {
        let fleet = fleet(parts);
        let forecast = Forecast::of(&fleet, BTreeSet::from(["a"]), None).unwrap();
        forecast.uncertain.iter().map(|one| json!([one.workload, one.least, one.most])).collect()
    };
    let two = nodes(&[("a", "home"), ("b", "home")]);
    let (api, web) = (app("api", 3, "{}", &["a"]), app("web", 1, "{}", &["a"]));
    assert_eq!(uncertain(&[two.clone(), api.clone(), web.clone()]), json!([]));
    assert_eq!(
        uncertain(&[two, api, web, app("resident", 1, "{}", &["b"])]),
        yaml("[[ReplicaSet/api, 0, 1], [ReplicaSet/web, 0, 1]]")
    );
    // In the likeliest play both move, but the one that could go anywhere may take the other's only node.
    let three = nodes(&[("a", "home"), ("b", "home"), ("c", "cloud")]);
    let (local, roaming) = (app("local", 2, "{site: home}", &["a"]), app("roaming", 2, "{}", &["a"]));
    assert_eq!(
        uncertain(&[three, local, roaming, app("resident", 1, "{}", &["b"])]),
        yaml("[[ReplicaSet/local, 0, 1]]")
    );
}
