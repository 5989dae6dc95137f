use placegate_policy::{Request, User};
use serde_json::{Value, json};

use super::{
    NOTHING, OPEN, QUEUE, USER_INFO, admitted, at_label, config_map, deployment, gaps, labelled, merged,
    owned_by, person, pod, sent, stamped, world,
};
use crate::support::{World, controller, create, summary, update};

const GUARDED: &str = "queues: [{name: default, submitacl: '*'}, {name: ml, submitacl: ' ml'}]";

fn forged(prefix: &str) -> [String; 1] {
    [format!("E_QUEUE_BYPASS {prefix}metadata.annotations[{USER_INFO:?}]")]
}

#[test]
fn in_a_cluster_acls_see_the_stamp_or_else_nobody() {
    let (world, ann, pod) = (world(GUARDED), person("ann", &["ml"]), labelled(&json!({QUEUE: "root.ml"})));
    let verdict = world.check(&sent(&pod, &ann));
    assert_eq!(summary(&verdict), [at_label("E_QUEUE_MISMATCH", QUEUE)]);
    assert!(verdict.findings[0].message.ends_with("no ACL on root.ml or above admits the user nobody"));
    let pod = stamped(pod, &json!({"user": "ann", "groups": ["ml"]}));
    assert_eq!(summary(&world.check(&sent(&pod, &ann))), NOTHING);
}

#[test]
fn offline_acls_see_the_stamp_or_else_the_given_user_or_are_not_checked() {
    let (world, pod) = (world(GUARDED), labelled(&json!({QUEUE: "root.ml"})));
    let check = |pod: &Value, user: Option<&User>| world.check(&Request { user, ..create(pod) });
    let mismatch = [at_label("E_QUEUE_MISMATCH", QUEUE)];
    assert!(check(&pod, None).allowed() && gaps(&check(&pod, None)).contains("--as"));
    assert_eq!(summary(&check(&pod, Some(&person("ann", &["ml"])))), NOTHING);
    assert_eq!(summary(&check(&pod, Some(&person("bob", &["web"])))), mismatch);
    assert_eq!(summary(&check(&stamped(pod, &json!({"user": "bob"})), None)), mismatch);
}

#[test]
fn the_gate_never_writes_the_user() {
    let stored = admitted(&world(OPEN), &sent(&pod(&json!({})), &person("ann", &["ml"])));
    assert_eq!(stored["metadata"]["annotations"], Value::Null);
}

#[test]
fn a_requester_can_name_only_itself_and_its_own_groups() {
    let found = |pod: Value| summary(&world(OPEN).check(&sent(&pod, &person("ann", &["web", "ops"]))));
    let claiming = |text: &str| found(pod(&json!({"metadata": {"annotations": {USER_INFO: text}}})));
    assert_eq!(claiming(r#"{"user": "ann", "groups": ["web"]}"#), NOTHING);
    for text in [
        r#"{"user": "bob"}"#,
        r#"{"user": "ann", "groups": ["ml"]}"#,
        r#"{"user": "ann", "USER": "bob"}"#,
        r#"{"user": "ann", "groupſ": ["ml"]}"#,
        "ann",
    ] {
        assert_eq!(claiming(text), forged(""), "{text}");
    }
    let label = "yunikorn.apache.org/username";
    assert_eq!(found(labelled(&json!({label: "bob"}))), [at_label("E_QUEUE_BYPASS", label)]);
}

#[test]
fn an_update_may_keep_another_users_stamp_but_not_change_it() {
    let bob = person("bob", &[]);
    let base = pod(&json!({"spec": {"schedulerName": "yunikorn"}}));
    let [ann, eve] = ["ann", "eve"].map(|name| stamped(base.clone(), &json!({"user": name})));
    let found = |old: &Value, new: &Value| {
        summary(&world(OPEN).check(&Request { user: Some(&bob), ..update(old, new) }))
    };
    assert_eq!(found(&ann, &ann), NOTHING);
    assert_eq!(found(&ann, &eve), forged(""));
    assert_eq!(found(&deployment(&ann), &deployment(&ann)), NOTHING);
    assert_eq!(found(&deployment(&ann), &deployment(&eve)), forged("spec.template."));

    let pinned = merged(deployment(&ann), &json!({"spec": {"template": {"spec": {"nodeName": "a"}}}}));
    assert_eq!(found(&pinned, &deployment(&eve)), forged("spec.template."));
}

#[test]
fn controllers_and_yunikorns_external_users_pass_a_stamp_on() {
    let settings = json!({"data": {"admissionController.accessControl.externalGroups": "^a$, ^pipelines$"}});
    let world = World::of(&[merged(config_map("", OPEN), &settings)]).with_policy("yunikorn: {}");
    let made = owned_by("ReplicaSet", "web", stamped(pod(&json!({})), &json!({"user": "ann"})));
    for requester in [controller("replicaset-controller"), person("airflow", &["pipelines"])] {
        assert_eq!(summary(&world.check(&sent(&made, &requester))), NOTHING);
    }
    assert_eq!(summary(&world.check(&sent(&made, &person("bob", &["web"])))), forged(""));
}
