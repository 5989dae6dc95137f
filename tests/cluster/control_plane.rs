//! What every other test here takes for granted about the test bed.

use placegate_testbed::{Cluster, deployment, text};

#[test]
fn a_cluster_keeps_nothing_of_the_one_before() {
    for _ in 0..3 {
        let cluster = Cluster::start();
        assert_eq!(cluster.list("Node", "").len(), 0);
        assert_eq!(cluster.within("").list("Deployment", "").len(), 0);
        assert_eq!(text(&cluster.get("Namespace", "default").ok(), "/metadata/labels/used"), "");

        cluster.add_node("left-over", &[]);
        cluster.namespace("left-over").create(deployment("web", 1)).ok();
        cluster.patch("Namespace", "default", "metadata: {labels: {used: once}}").ok();
    }
}

#[test]
fn deployments_roll_out_and_are_collected() {
    let cluster = Cluster::with_controllers();
    cluster.add_node("only", &[]);
    cluster.apply(deployment("web", 2)).ok();
    cluster.wait_for_rollout("web");
    cluster.kubectl(&["rollout", "restart", "deployment/web"], "").ok();
    cluster.wait_for_rollout("web");
    assert_eq!(cluster.nodes_of("app=web"), ["only", "only"]);

    cluster.delete("Deployment", "web").ok();
    placegate_testbed::wait_until("the pods are gone", || cluster.list("Pod", "").is_empty());
}
