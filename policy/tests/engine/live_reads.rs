//! The loop that confirms a verdict by reading, and what a server does with the result.

use std::cell::RefCell;
use std::sync::Arc;

use placegate_policy::{
    Answer, Code, Fact, Facts, Finding, Gate, Inquiry, Kind, Leniency, Lookup, Severity, Verdict,
};
use serde_json::{Value, json};

use crate::support::{World, create, deployment, node, one, summary};

/// The verdict, and the reads that were made for it.
fn inquire(world: &World, object: &Value, read: impl Fn(&Lookup) -> Answer) -> (Verdict, Vec<String>) {
    let judge = |facts: &Facts| Ok((Gate { facts, ..world.gate() }.check(&create(object))?.verdict, ()));
    let reads = RefCell::new(Vec::new());
    let inquiry = Inquiry::begin(&world.facts, judge).unwrap();
    let outcome = inquiry.run(|lookup, _| {
        reads.borrow_mut().push(lookup.to_string());
        read(lookup)
    });
    (outcome.unwrap().0, reads.into_inner())
}

fn gaps(verdict: &Verdict) -> Vec<String> {
    verdict.not_checked.iter().map(|gap| format!("{}: {}", gap.rule, gap.reason)).collect()
}

fn one_node() -> World {
    World::of(&[node("a", "")])
}

fn needing_a_gpu() -> Value {
    deployment("train", 1, "nvidia.com/gpu: 1", "")
}

#[test]
fn a_refusal_falls_if_a_read_or_a_watch_shows_a_node_that_the_cache_lacked() {
    let nodes = [node("a", ""), node("b", "nvidia.com/gpu: 1")];
    let found = Answer::Found(nodes.iter().map(|node| Fact::slim(Kind::Node, node, "").unwrap()).collect());
    let caught_up = Answer::CaughtUp(Arc::new(World::of(&nodes).facts));
    for (answer, is_allowed) in [(Answer::NothingNew, false), (found, true), (caught_up, true)] {
        let of_nodes =
            |lookup: &Lookup| if lookup.kind == Kind::Node { answer.clone() } else { Answer::NothingNew };
        let (verdict, reads) = inquire(&one_node(), &needing_a_gpu(), of_nodes);
        assert_eq!((verdict.allowed(), verdict.findings.is_empty()), (is_allowed, is_allowed), "{answer:?}");
        assert_eq!(reads.iter().filter(|read| *read == "the nodes").count(), 1, "{reads:?}");
    }
}

#[test]
fn a_read_that_fails_is_made_once_and_named_with_its_own_cause() {
    let workload = deployment("web", 1, "", "runtimeClassName: sandbox, nodeSelector: {disk: ssd}");
    let (verdict, reads) = inquire(&one_node(), &workload, |lookup| Answer::Failed(format!("{lookup} hung")));
    assert!(verdict.allowed());
    assert!(reads.len() > 1 && reads.contains(&"RuntimeClass sandbox".to_owned()), "{reads:?}");
    for read in &reads {
        assert_eq!(reads.iter().filter(|other| *other == read).count(), 1, "{reads:?}");
    }
    // Once the read has failed, the class is no longer only "not known".
    let of_class: Vec<_> = gaps(&verdict).into_iter().filter(|gap| gap.contains("sandbox")).collect();
    assert_eq!(of_class, ["placement: RuntimeClass sandbox could not be read: RuntimeClass sandbox hung"]);
}

#[test]
fn a_chain_of_reads_that_never_ends_is_given_up_and_named() {
    let world = one_node();
    let rounds = RefCell::new(0);
    // Each answer makes the pod name another class.
    let judge = |facts: &Facts| {
        let object = deployment("web", 1, "", &format!("runtimeClassName: class-{}", rounds.borrow()));
        Ok((Gate { facts, ..world.gate() }.check(&create(&object))?.verdict, ()))
    };
    let read = |lookup: &Lookup, _: &Facts| {
        let Some(name) = lookup.name().filter(|_| lookup.kind == Kind::RuntimeClass) else {
            return Answer::NothingNew;
        };
        *rounds.borrow_mut() += 1;
        assert!(*rounds.borrow() < 100);
        Answer::Found(vec![Fact::slim(Kind::RuntimeClass, &json!({"metadata": {"name": name}}), "").unwrap()])
    };
    let (verdict, ()) = Inquiry::begin(&world.facts, judge).unwrap().run(read).unwrap();
    let gap = "placement: RuntimeClass class-6 could not be read: too many other reads came first".to_owned();
    assert!(gaps(&verdict).contains(&gap), "{:?}", gaps(&verdict));
}

#[test]
fn a_policy_in_doubt_refuses_nothing_but_an_invalid_policy() {
    let invalid = one(
        "{apiVersion: placegate.io/v1, kind: SchedulingPolicy, metadata: {name: default}, spec: {mode: no}}",
    );
    for (object, is_allowed) in [(needing_a_gpu(), true), (invalid, false)] {
        let mut verdict = one_node().check(&create(&object));
        assert!(!verdict.allowed());
        verdict.doubt_the_policy("it is down");
        assert_eq!(verdict.allowed(), is_allowed);
        assert!(gaps(&verdict).iter().any(|gap| gap.starts_with("policy: ") && gap.ends_with("it is down")));
    }
}

#[test]
fn a_trial_is_told_of_a_refusal_and_admitted() {
    let mut verdict = one_node().check(&create(&needing_a_gpu()));
    verdict.admit_for_a_trial();
    assert!(verdict.allowed());
    assert_eq!(verdict.findings[0].leniency, Some(Leniency::Trial), "{:?}", summary(&verdict));
}

#[test]
fn what_a_command_finds_in_a_manifest_is_held_to_the_policy_too() {
    let severities = |spec: &str| -> Vec<_> {
        let finding =
            Finding::in_manifest(Code::CannotStart, "spec".into(), "it cannot".into(), "Mend it.".into());
        let screened = one_node().with_policy(spec).gate().screen(&create(&needing_a_gpu()), vec![finding]);
        screened.iter().map(|finding| finding.severity).collect()
    };
    assert_eq!(severities("{}"), [Severity::Warning]);
    assert_eq!(severities("refuse: [W_CANNOT_START]"), [Severity::Error]);
    assert_eq!(severities("rules: {startup: 'off'}"), []);
    assert_eq!(severities("exceptions: [{rule: startup, reason: known, match: {names: [train]}}]"), []);
}
