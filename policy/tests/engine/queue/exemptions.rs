use placegate_policy::{DEFAULT_HOME_NAMESPACE, Operation, Request};
use serde_json::json;

use super::{ID, NOTHING, OPEN, QUEUE, admitted, at_label, owned_by, person, pod, sent, world};
use crate::support::{controller, create, summary};

const BY_NODE_NAME: [&str; 1] = ["E_QUEUE_BYPASS spec.nodeName"];

#[test]
fn neither_yunikorn_nor_the_gate_is_routed_through_yunikorn() {
    let world = world(OPEN).with_policy("yunikorn: {namespace: batch, requireResources: true}");
    for namespace in ["batch", DEFAULT_HOME_NAMESPACE] {
        let pod = pod(&json!({"metadata": {"namespace": namespace}}));
        assert_eq!(admitted(&world, &create(&pod)), pod);
    }
}

#[test]
fn only_a_node_can_make_a_mirror_pod() {
    let annotations = json!({"kubernetes.io/config.mirror": "hash"});
    let mirror = pod(&json!({"metadata": {"annotations": annotations}, "spec": {"nodeName": "a"}}));
    assert_eq!(admitted(&world(OPEN), &sent(&mirror, &person("system:node:a", &[]))), mirror);
    assert_eq!(summary(&world(OPEN).check(&sent(&mirror, &person("ann", &[])))), BY_NODE_NAME);
}

#[test]
fn only_the_daemon_set_controller_can_make_a_daemon_pod() {
    let agent = owned_by("DaemonSet", "agent", pod(&json!({"spec": {"nodeName": "a"}})));
    let stored = admitted(&world(OPEN), &sent(&agent, &controller("daemon-set-controller")));
    assert_eq!(stored["spec"]["schedulerName"], "yunikorn");
    assert_eq!(summary(&world(OPEN).check(&sent(&agent, &person("ann", &[])))), BY_NODE_NAME);
}

#[test]
fn a_daemon_pod_that_yunikorn_would_reject_keeps_the_default_scheduler() {
    let agent = owned_by("DaemonSet", "agent", pod(&json!({})));
    assert_eq!(admitted(&world("parent: true"), &sent(&agent, &controller("daemon-set-controller"))), agent);
}

#[test]
fn only_the_scheduler_can_make_a_placeholder() {
    let world = world("queues: [{name: a, submitacl: ann}]");
    let annotations = json!({"internal.yunikorn.apache.org/placeholder": "true"});
    let metadata = json!({"labels": {QUEUE: "root.a", ID: "gang"}, "annotations": annotations});
    let placeholder = pod(&json!({"metadata": metadata, "spec": {"schedulerName": "yunikorn"}}));
    let scheduler = person("system:serviceaccount:yunikorn:yunikorn-admin", &[]);
    assert_eq!(admitted(&world, &sent(&placeholder, &scheduler)), placeholder);
    let verdict = world.check(&sent(&placeholder, &person("system:serviceaccount:yunikorn-2:admin", &[])));
    assert_eq!(summary(&verdict), [at_label("E_QUEUE_REJECTED", QUEUE)]);
}

#[test]
fn an_audit_does_not_take_a_scheduled_pod_for_a_bypass() {
    let spec = json!({"schedulerName": "yunikorn", "nodeName": "a"});
    let running = pod(&json!({"metadata": {"labels": {ID: "etl"}}, "spec": spec}));
    let verdict = world(OPEN).check(&Request { operation: Operation::Stored, ..create(&running) });
    assert_eq!(summary(&verdict), NOTHING);
}
