//! PodDisruptionBudgets, as the eviction API applies them while pods go and come back.

use std::collections::BTreeMap;

use placegate_k8s::items;
use placegate_model::Tie;
use placegate_model::objects::{DisruptionBudget, RunningPod};
use placegate_offline::inventory::Inventory;
use placegate_policy::{Kind, counted};

struct Budget {
    expected: u32,
    ready: u32,
    /// Why its controller cannot count its pods, and so allows no eviction.
    failure: Option<String>,
}

pub(super) struct Budgets<'a> {
    inventory: &'a Inventory,
    /// By namespace and name. Each is counted when it first loses a pod.
    counted: BTreeMap<(&'a str, &'a str), Budget>,
}

impl<'a> Budgets<'a> {
    pub(super) fn new(inventory: &'a Inventory) -> Self {
        Self { inventory, counted: BTreeMap::new() }
    }

    /// Why the API server would refuse to evict the pod now.
    pub(super) fn refusal(&mut self, namespace: &'a str, pod: &'a RunningPod) -> Option<String> {
        let own = self.inventory.facts().budgets_selecting(namespace, &pod.labels);
        let &(name, spec) = own.first()?;
        if let Some((second, _)) = own.get(1) {
            return Some(format!(
                "PodDisruptionBudgets {name} and {second} both select it, which forbids any eviction"
            ));
        }
        let Budget { expected, ready, failure } = self.named(namespace, name, spec);
        if let Some(failure) = failure.as_ref().filter(|_| pod.is_ready || !spec.always_evicts_unready) {
            return Some(format!("PodDisruptionBudget {name} allows no eviction: {failure}"));
        }
        // A pod that is not ready may go as long as the budget is met without it.
        let is_allowed = spec.allowed_of(*expected, *ready + u32::from(!pod.is_ready)) > 0
            || !pod.is_ready && spec.always_evicts_unready;
        let ((_, setting), all) = (spec.setting(), counted(*expected, "pod"));
        (!is_allowed)
            .then(|| format!("PodDisruptionBudget {name} has {setting}, with {ready} of {all} ready"))
    }

    /// Records that a pod has gone, or that its replacement runs. That is taken to be as ready as the pod was.
    pub(super) fn count(&mut self, namespace: &'a str, pod: &'a RunningPod, change: i32) {
        let own = self.inventory.facts().budgets_selecting(namespace, &pod.labels);
        for (name, spec) in own.into_iter().filter(|_| pod.is_ready) {
            let budget = self.named(namespace, name, spec);
            budget.ready = budget.ready.saturating_add_signed(change);
        }
    }

    fn named(&mut self, namespace: &'a str, name: &'a str, spec: &DisruptionBudget) -> &mut Budget {
        self.counted.entry((namespace, name)).or_insert_with(|| read(self.inventory, namespace, name, spec))
    }
}

fn read(inventory: &Inventory, namespace: &str, name: &str, spec: &DisruptionBudget) -> Budget {
    let (mut selected, mut ready) = (0, 0);
    let ties = spec.selector.iter().flat_map(Tie::selected_by);
    for (.., pod) in ties.flat_map(|tie| inventory.facts().pods_tied_by(namespace, tie)) {
        if !pod.is_terminating && spec.selects(&pod.labels) {
            (selected, ready) = (selected + 1, ready + u32::from(pod.is_ready));
        }
    }
    let stored = inventory.named(Kind::DisruptionBudget, namespace, name).map(|stored| stored.to_value());
    let status = &stored.unwrap_or_default()["status"];
    // Its controller knows how many replicas each owner wants, whatever the owner's kind.
    let expected = status["expectedPods"].as_u64().and_then(|count| count.try_into().ok());
    let failure = match items(&status["conditions"]).find(|condition| condition["reason"] == "SyncFailed") {
        Some(condition) => condition["message"].as_str().map(str::to_owned),
        None if expected == Some(0) && status["currentHealthy"].as_u64() > Some(0) => {
            Some("only minAvailable with a whole number works for pods that have no controller".to_owned())
        }
        None => None,
    };
    Budget { expected: expected.filter(|count| *count > 0).unwrap_or(selected), ready, failure }
}
