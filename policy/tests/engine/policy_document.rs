//! Reading a policy.

use placegate_policy::{Policy, custom_resource_definition, json_schema};
use serde_json::{Value, json};

use crate::support::{World, create, documents, summary, update};

const HEAD: &str = "apiVersion: placegate.io/v1\nkind: SchedulingPolicy\nmetadata: {name: default}\nspec:\n";

fn parse(spec: &str) -> Result<Policy, placegate_policy::PolicyError> {
    Policy::parse(format!("{HEAD}  {spec}\n").as_bytes())
}

#[test]
fn a_fault_is_reported_with_its_line_and_cause() {
    for (spec, line, cause) in [
        ("mode: warn\n  mode: audit", 6, "mode"),
        ("mode: warn\n  rulez: {}", 6, "spec.rulez: unknown field"),
        ("startDeadline: {seconds: '300'}", 5, "expected a whole number"),
        ("mode: strict", 5, "spec.mode: unknown variant"),
        ("rules: {acmee: warn}", 5, "unknown variant `acmee`"),
        ("rules: {acme: on}", 5, "spec.rules.acme: true is not a mode"),
        ("exceptions:\n    - {rule: acme}", 6, "missing field `reason`"),
        ("exceptions:\n    - {rule: acme, reason: ' '}", 6, "exceptions[0].reason: say why"),
        ("exceptions:\n    - {rule: acme, reason: r, until: 2027-02-30}", 6, "not a date"),
        ("startDeadline: {seconds: 10}", 5, "more than 10"),
        ("priority:\n    - className: a\n    - className: Not_A_Name", 7, "priority[1].className"),
        (
            "priority: [{className: a, match: {podSelector: {matchLabel: {a: b}}}}]",
            5,
            "unknown field `matchLabel`",
        ),
        (
            "priority: [{className: a, match: {podSelector: {matchExpressions: [{key: a, operator: In}]}}}]",
            5,
            "at least one value",
        ),
        (
            "priority: [{className: a, match: {podSelector: {matchExpressions: [{key: a, operator: Exists, values: [b]}]}}}]",
            5,
            "take no values",
        ),
        ("acme: {holders: [{names: []}]}", 5, "holders[0].names: an empty list"),
        ("acme: {holders: [{kinds: [Deploymnet]}]}", 5, "not a workload kind"),
        ("yunikorn: {members: [{match: {namespaces: []}}]}", 5, "members[0].match.namespaces"),
        ("placement: {nodePools: [{name: a}, {name: a}]}", 5, "nodePools[1].name: another"),
        ("placement: {nodePools: [{name: a, allocatable: {memory: 1GB}}]}", 5, "not a quantity"),
        ("placement: {nodePools: [{name: a, taints: [{key: a, effect: Never}]}]}", 5, "taints[0].effect"),
        (
            "placement: {nodePools: [{name: a, taints: [{key: a, effect: NoSchedule, vale: b}]}]}",
            5,
            "unknown field `vale`",
        ),
        ("placement: {addressPools: [{name: a, nodeSelector: {}}]}", 5, "at least one label"),
        (
            "placement: {addressPools: [{name: a, nodeSelector: {site: at home}}]}",
            5,
            "not a legal label value",
        ),
        ("placement: {addressPools: [{name: a, nodeSelector: {A.b/c: d}}]}", 5, "not a legal label key"),
        ("placement: {datasets: [{name: a, node: n1, path: srv}]}", 5, "absolute path"),
        (
            "placement: {datasets: [{name: a, node: n1, path: /srv}, {name: b, node: n2, path: /srv/}]}",
            5,
            "another dataset",
        ),
        ("placement: {pins: [{node: 'edge 1'}]}", 5, "pins[0].node"),
        ("placement: [auto]", 5, "spec.placement"),
        ("mode: warn\n---\na: b", 7, "a second"),
    ] {
        let error = parse(spec).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{spec}: {error}");
    }
}

#[test]
fn what_is_no_policy_is_refused() {
    for (text, cause) in [
        ("", "holds no SchedulingPolicy"),
        ("kind: Pod", "expected SchedulingPolicy"),
        (&HEAD.replace("v1", "v2"), "expected placegate.io/v1"),
    ] {
        let error = Policy::parse(text.as_bytes()).unwrap_err();
        assert!(error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn rules_that_need_a_section_or_a_choice_are_off_without_it() {
    let off = |spec| {
        parse(spec)
            .unwrap()
            .rule_modes()
            .filter(|(_, mode)| *mode == "off")
            .map(|(rule, _)| rule)
            .collect::<Vec<_>>()
    };
    assert_eq!(off(""), ["queue", "priority", "soft-placement"]);
    assert_eq!(
        off("yunikorn:\n  priority: [{className: a}]\n  rules: {soft-placement: warn, acme: off}"),
        ["acme"]
    );
}

#[test]
fn the_digest_follows_the_content_and_not_the_layout() {
    let digest = |spec| parse(spec).unwrap().digest().to_owned();
    assert_eq!(digest("mode: warn\n  acme: {}"), digest("{acme: {}, mode: 'warn'} # for now"));
    assert_ne!(digest("mode: warn"), digest("mode: audit"));
    assert_eq!(digest(""), Policy::default().digest());
}

#[test]
fn a_bad_policy_is_refused_with_every_fault_unless_its_spec_is_unchanged() {
    let policy = documents(&format!("{HEAD}  priority: [{{className: A}}]\n  startDeadline: {{seconds: 1}}"))
        .remove(0);
    let world = World::default().with_policy("exemptNamespaces: ['*']");
    let faults =
        ["E_POLICY_INVALID spec.startDeadline.seconds", "E_POLICY_INVALID spec.priority[0].className"];
    assert_eq!(summary(&world.check(&create(&policy))), faults);
    assert!(world.check(&update(&policy, &policy)).allowed());
}

#[test]
fn a_file_that_was_cut_short_replaces_only_the_built_in_policy() {
    let (cut_short, written) = (documents(HEAD).remove(0), parse("mode: warn").unwrap());
    assert!(parse("").unwrap().lacks_spec() && !parse("{}").unwrap().lacks_spec());
    assert!(Policy::succeeding(None, &cut_short).is_ok());
    assert!(Policy::succeeding(Some(&Policy::default()), &cut_short).unwrap().is_built_in());
    assert_eq!(Policy::succeeding(Some(&written), &cut_short).unwrap_err()[0].path, "spec");
}

#[test]
fn a_restart_takes_the_last_good_policy_from_the_status() {
    let spec = json!({"mode": "audit"});
    let stored = json!({"spec": {"mode": "strict"}, "status": {"lastGood": spec}});
    assert_eq!(Policy::last_good(&stored).unwrap().written_spec(), spec);
    assert!(Policy::last_good(&json!({"spec": spec})).is_none());
}

#[test]
fn the_policy_that_only_warns_is_the_one_that_says_so() {
    let (made, written) = (Policy::only_warning(), parse("mode: warn").unwrap());
    assert!(made.rule_modes().eq(written.rule_modes()));
    assert_eq!(made.digest(), written.digest());
}

#[test]
fn an_editor_refuses_a_misspelt_field_and_the_api_server_keeps_it_for_the_gate() {
    const KEEPS: &str = "x-kubernetes-preserve-unknown-fields";
    let entry = "/properties/spec/properties/priority/items";
    let for_editors = json_schema().pointer(entry).unwrap().clone();
    assert_eq!((&for_editors["additionalProperties"], &for_editors[KEEPS]), (&json!(false), &Value::Null));

    let schema = custom_resource_definition()["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
    let for_the_server = schema.pointer(entry).unwrap();
    assert_eq!(
        (&for_the_server["additionalProperties"], &for_the_server[KEEPS]),
        (&Value::Null, &json!(true))
    );
    // A server-side apply that empties a map leaves null, and a default would be stored.
    for map in ["/properties/spec/properties/placement", "/properties/status/properties/audit"] {
        assert_eq!(schema.pointer(map).unwrap()["nullable"], true, "{map}");
    }
    assert_eq!(schema["properties"]["spec"]["properties"]["priority"]["nullable"], Value::Null);
    assert!(!schema.to_string().contains("\"default\":"));
}
