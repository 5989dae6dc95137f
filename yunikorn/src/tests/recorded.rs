use std::collections::HashMap;

use serde::Deserialize;

use crate::User;
use crate::tree::placement::{Application, Rejection, Stop};
use crate::tree::{LoadError, Tree};

#[derive(Deserialize)]
struct Placements {
    configs: HashMap<String, String>,
    cases: Vec<Case>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    config: String,
    namespace: String,
    user: String,
    groups: Vec<String>,
    queue: Option<String>,
    parent_queue: Option<String>,
    placed: Option<String>,
    reason: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Config {
    name: String,
    pub(super) yaml: String,
    valid: bool,
}

pub(super) fn configs() -> Vec<Config> {
    serde_json::from_str(include_str!("../../recorded/yunikorn-configs.json")).unwrap()
}

fn placements() -> Placements {
    serde_json::from_str(include_str!("../../recorded/yunikorn-placement.json")).unwrap()
}

impl Case {
    fn place(&self, tree: &Tree, user: Option<&User>) -> Result<String, Stop> {
        let parent_queue =
            self.parent_queue.as_deref().map_or(crate::ParentQueue::Unset, crate::ParentQueue::Named);
        let queue = self.queue.as_deref().filter(|queue| !queue.is_empty());
        tree.place(&Application { queue, namespace: &self.namespace, parent_queue, user })
            .map(|placed| placed.queue)
    }
}

fn reason(stop: &Stop) -> &'static str {
    match stop {
        Stop::Rejected(Rejection::NoRuleMatched(_)) => "no-rule-matched",
        Stop::Rejected(Rejection::CreateUnderLeaf { .. }) => "create-under-leaf",
        Stop::Rejected(Rejection::ParentRuleGaveLeaf(_)) => "parent-rule-gave-leaf",
        Stop::Rejected(Rejection::IllegalQueueName(_)) => "invalid-queue-name",
        Stop::Rejected(Rejection::IllegalUserName(_)) => "invalid-user-name",
        Stop::Rejected(Rejection::ReservedQueueName) => "reserved-queue-name",
        Stop::Rejected(Rejection::NoDefaultPartition) => "no-default-partition",
        Stop::Rejected(Rejection::OutsideRoot(_)) => "crash",
        Stop::Unknown(_) => "unknown",
    }
}

#[test]
fn places_and_rejects_as_yunikorn_did() {
    let Placements { configs, cases } = placements();
    assert_eq!(cases.len(), 250);
    for case in cases {
        let user = User { name: case.user.clone(), groups: case.groups.clone() };
        let outcome = case.place(&Tree::load(&configs[&case.config]).unwrap(), Some(&user));
        assert_eq!(outcome.as_ref().ok(), case.placed.as_ref(), "{case:?}");
        assert_eq!(outcome.as_ref().err().map(reason), case.reason.as_deref(), "{case:?}");
    }
}

#[test]
fn an_answer_given_without_the_user_holds_for_the_real_one() {
    let Placements { configs, cases } = placements();
    let mut answered = 0;
    for case in cases.iter().filter(|case| case.reason.as_deref() != Some("invalid-user-name")) {
        let outcome = case.place(&Tree::load(&configs[&case.config]).unwrap(), None);
        if !matches!(outcome, Err(Stop::Unknown(_))) {
            answered += 1;
            assert_eq!(outcome.ok(), case.placed, "{case:?}");
        }
    }
    assert!(answered > 50, "only {answered} cases were answered");
}

#[test]
fn accepts_and_refuses_configs_as_yunikorn_did() {
    assert_eq!(configs().len(), 63);
    for Config { name, yaml, valid } in configs() {
        match Tree::load(&yaml) {
            Ok(_) => assert!(valid, "{name} loaded"),
            Err(error) => assert!(!valid && matches!(error, LoadError::Refused(_)), "{name}: {error}"),
        }
    }
}

#[test]
fn tells_configs_that_validate_but_do_not_load() {
    let configs: Vec<Config> =
        serde_json::from_str(include_str!("../../recorded/yunikorn-configs-unusable.json")).unwrap();
    assert_eq!(configs.len(), 11);
    for Config { name, yaml, .. } in configs {
        let loaded = Tree::load(&yaml);
        assert!(matches!(loaded, Err(LoadError::Unusable(_))), "{name}: {loaded:?}");
    }
}
