//! The admission controller's settings.

use crate::{OptOut, Settings};
use placegate_k8s::Labels;

/// Settings by the last part of each key.
fn settings(entries: &[(&str, &str)]) -> Settings {
    Settings::read(|key| {
        assert!(crate::reads_setting(key), "a snapshot would drop {key}");
        entries.iter().find(|(name, _)| key.rsplit('.').next() == Some(name)).map(|(_, value)| *value)
    })
}

#[test]
fn only_system_users_that_are_written_and_trusted_may_act_for_others() {
    let may = |entries: &[_], user| settings(entries).may_act_for_others(user, &[]);
    let spark = ("systemUsers", "^a$, ^system:serviceaccount:spark:");
    assert!(may(&[spark], "system:serviceaccount:spark:operator"));
    assert!(!may(&[spark, ("trustControllers", "false")], "system:serviceaccount:spark:operator"));
    assert!(!may(&[("systemUsers", "^a$,(")], "a"));
    assert!(!may(&[], "system:serviceaccount:kube-system:helm"));
}

#[test]
fn a_namespaces_annotation_outranks_the_lists() {
    let enable = "yunikorn.apache.org/namespace.enableYuniKorn";
    let annotated = |value: &str| Labels::from_iter([(enable, value)]);
    let lists = settings(&[("processNamespaces", "^team-"), ("bypassNamespaces", "-ops$")]);
    let reason = |namespace| lists.opt_out(namespace, &Labels::default()).map(|reason| reason.to_string());
    assert_eq!(reason("team-a"), None);
    assert!(reason("web").unwrap().ends_with("processNamespaces"));
    assert!(reason("team-ops").unwrap().ends_with("bypassNamespaces"));
    assert_eq!(lists.opt_out("web", &annotated("true")), None);
    assert_eq!(lists.opt_out("team-a", &annotated("True")), Some(OptOut::Annotation(enable)));
}
