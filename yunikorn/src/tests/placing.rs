use super::{place, tree, user};
use crate::User;
use crate::amounts::Amounts;
use crate::tree::Tree;
use crate::tree::placement::{Detour, Stop, Unknown};
use placegate_k8s::{Labels, Quantity};

const TEAMS: &str =
    "queues: [{name: default, submitacl: '*'}, {name: ml, submitacl: ' ml'}, {name: org, parent: true}]";

#[test]
fn a_fall_through_carries_its_cause() {
    let ann = user("ann", &["dev"]);
    let detour = |rules, queue| place(&tree(rules, TEAMS), queue, Some(&ann)).unwrap().detour;
    assert_eq!(detour("", "root.default"), None);
    assert_eq!(detour("", "root.nope"), Some(Detour::Missing("root.nope".into())));
    assert_eq!(detour("", "org"), Some(Detour::Parent("root.org".into())));
    assert!(matches!(detour("", "root.ml"), Some(Detour::Denied { queue, .. }) if queue == "root.ml"));
    assert_eq!(detour("{name: provided, filter: {users: [bob]}}", "root.ml"), Some(Detour::Filtered));
    assert_eq!(detour("{name: user}", "root.ml"), Some(Detour::Ignored));
    let overridden = Detour::Overridden { number: 1, name: "fixed" };
    assert_eq!(detour("{name: fixed, value: root.default}, {name: provided}", "root.ml"), Some(overridden));
}

#[test]
fn only_a_placement_that_depends_on_the_user_is_unknown_without_one() {
    let tree = tree("", TEAMS);
    assert_eq!(place(&tree, "root.ml", None), Err(Stop::Unknown(Unknown::User)));
    assert_eq!(place(&tree, "root.nope", None).unwrap().queue, "root.default");
}

#[test]
fn groups_from_a_resolver_are_unknown() {
    let text = "partitions: [{usergroupresolver: {type: ldap}, queues: [{name: ml, submitacl: ' ml'}]}]";
    let tree = Tree::load(text).unwrap();
    assert_eq!(place(&tree, "ml", Some(&user("ann", &[]))), Err(Stop::Unknown(Unknown::User)));
    assert_eq!(place(&tree, "ml", Some(&user("ann", &["ml"]))).unwrap().queue, "root.ml");
}

/// The bound that a request for so many cores breaks, if any.
fn broken(tree: &Tree, path: &str, cores: i64, user: Option<&User>, annotations: &Labels) -> Option<String> {
    let request = Amounts::of_pod(&[("cpu".to_owned(), Quantity::from_units(cores))].into_iter().collect());
    tree.overruns(path, &request, user, &tree.allotment(path).under(Some(annotations)))
        .first()
        .map(|overrun| overrun.bound.to_string())
}

#[test]
fn the_tightest_maximum_on_the_path_binds_and_equal_fits() {
    let tree = tree("", "queues: [{name: a, resources: {max: {vcore: 4}}, queues: [{name: b}]}]");
    let broken = |cores| broken(&tree, "root.a.b", cores, None, &Labels::default());
    assert_eq!(broken(4), None);
    assert_eq!(broken(5).unwrap(), "the maximum of root.a");
}

#[test]
fn a_zero_binds_only_beside_a_positive_amount() {
    let leaves =
        "{name: a, resources: {max: {vcore: 0}}}, {name: b, resources: {max: {vcore: 0, memory: 1}}}";
    let tree = tree("", &format!("queues: [{leaves}]"));
    assert_eq!(broken(&tree, "root.a", 1, None, &Labels::default()), None);
    assert!(broken(&tree, "root.b", 1, None, &Labels::default()).is_some());
}

#[test]
fn templates_and_namespace_quotas_shape_dynamic_leaves_only() {
    let tree = tree(
        "",
        "childtemplate: {resources: {max: {vcore: 2}}}, queues: [{name: a}, {name: p, parent: true}]",
    );
    let quota = annotated("quota", r#"{"cpu": "8"}"#);
    assert!(broken(&tree, "root.p.new", 3, None, &Labels::default()).unwrap().contains("template"));
    assert_eq!(broken(&tree, "root.p.new", 8, None, &quota), None);
    assert_eq!(broken(&tree, "root.p.new", 9, None, &quota).unwrap(), "the namespace's quota");
    assert_eq!(broken(&tree, "root.a", 9, None, &quota), None);
}

#[test]
fn a_user_is_held_to_its_own_limit_or_the_wildcard_and_to_one_group() {
    let limits = "{users: [ann], maxresources: {vcore: 8}}, {users: ['*'], maxresources: {vcore: 4}}, \
                  {groups: [big], maxresources: {vcore: 9}}, {groups: [small], maxresources: {vcore: 1}}";
    let tree =
        tree("", &format!("queues: [{{name: a, limits: [{limits}]}}, {{name: B, limits: [{limits}]}}]"));
    let broken = |path, user: Option<User>| broken(&tree, path, 5, user.as_ref(), &Labels::default());
    assert_eq!(broken("root.a", Some(user("ann", &["small", "big"]))), None);
    assert_eq!(
        broken("root.a", Some(user("ann", &["small"]))).unwrap(),
        "the limit for group small on root.a"
    );
    assert_eq!(broken("root.a", Some(user("bob", &[]))).unwrap(), "the limit for user * on root.a");
    assert_eq!(broken("root.a", None), None);
    assert_eq!(broken("root.b", Some(user("bob", &[]))), None);
}

#[test]
fn configured_leaves_inherit_fair_sorting_and_dynamic_ones_do_not() {
    let fifo = "{name: b, properties: {application.sort.policy: fifo}}";
    let tree =
        tree("", &format!("properties: {{application.sort.policy: fair}}, queues: [{{name: a}}, {fifo}]"));
    assert_eq!(
        ["root.a", "root.b", "root.new"].map(|path| tree.takes_gangs(path, &tree.allotment(path))),
        [false, true, true]
    );
}

fn annotated(name: &str, value: &str) -> Labels {
    Labels::from_iter([(format!("yunikorn.apache.org/namespace.{name}").as_str(), value)])
}

#[test]
fn a_void_quota_leaves_the_template_and_a_lone_guarantee_clears_it() {
    let tree = tree("", "childtemplate: {resources: {max: {vcore: 2}}}");
    let broken = |name, value| broken(&tree, "root.new", 3, None, &annotated(name, value));
    for void in [r#"{"cpu": 8}"#, r#"{"cpu": "8", "memory": "lots"}"#, r#"{"cpu": "0"}"#] {
        assert!(broken("quota", void).unwrap().contains("template"), "{void}");
    }
    assert_eq!(broken("guaranteed", r#"{"cpu": "1"}"#), None);
    assert_eq!(broken("max.cpu", "2500m").unwrap(), "the namespace's quota");
}

#[test]
fn a_path_with_a_capital_root_becomes_one_odd_name() {
    let placed = place(&tree("{name: provided, create: true}", "submitacl: '*'"), "ROOT.ml", None).unwrap();
    assert_eq!((placed.queue.as_str(), placed.detour), ("root.root_dot_ml", Some(Detour::NotAPath)));
}
