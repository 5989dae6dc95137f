//! Argo Rollouts.

use placegate_k8s::{FieldError, Selector, items, path, read_at};
use serde_json::Value;

use crate::adapter::{Adapter, Input};
use crate::kind::Kind;
use crate::object::Webhook;
use crate::workload::{Borrowed, PodSet, ROLLOUT_REVISION_KEY, Rolling, Share, Strategy, Switch, Workload};

/// Each keeps the old pods until the new ones serve, whatever `maxSurge` and `maxUnavailable` say.
const OVERLAPPING: [&str; 2] = ["spec.strategy.blueGreen", "spec.strategy.canary.trafficRouting"];

/// Each keeps new pods off the nodes of the old ones.
const ANTI_AFFINITY: [&str; 2] =
    ["spec.strategy.blueGreen.antiAffinity", "spec.strategy.canary.antiAffinity"];

const STEPS: &str = "spec.strategy.canary.steps";

pub(crate) struct Rollout;

impl Adapter for Rollout {
    fn kept(&self, _: &Value) -> String {
        "spec.replicas spec.selector spec.workloadRef spec.strategy.canary.maxSurge \
         spec.strategy.canary.maxUnavailable spec.strategy.blueGreen.previewReplicaCount \
         spec.strategy.canary.trafficRouting.maxTrafficWeight spec.strategy.canary.dynamicStableScale \
         spec.strategy.canary.antiAffinity spec.strategy.blueGreen.antiAffinity \
         spec.strategy.canary.steps.setWeight spec.strategy.canary.steps.experiment.templates.specRef"
            .into()
    }

    fn read<'a>(&self, input: Input<'a, '_>, workload: &mut Workload<'a>) -> Result<(), FieldError> {
        let object = input.object;
        workload.borrowed = self.borrowed(object);
        let mut source = object;
        if let Some(borrowed) = &mut workload.borrowed
            && let Some(lender) = borrowed.kind.and_then(|kind| (input.other)(kind, &borrowed.name))
        {
            (source, borrowed.meta) = (lender, Some(read_at(lender, "metadata")?));
        }
        let mut set = PodSet::at(source, "spec.template")?.counted_by(object, "spec.replicas")?;
        set.selector = self.selector(object)?.or(self.selector(source)?);
        set.revision_key = Some(ROLLOUT_REVISION_KEY);
        workload.switch = Some(Switch::Replicas { path: "spec.replicas", count: set.count });
        workload.strategy = read_strategy(object);
        let is_required =
            |at: &&str| path::get(object, at)["requiredDuringSchedulingIgnoredDuringExecution"].is_object();
        workload.revisions_apart = ANTI_AFFINITY.into_iter().find(is_required);
        let starts_pods = |step: &Value| items(&step["experiment"]["templates"]).next().is_some();
        workload.second_copy = items(path::get(object, STEPS)).any(starts_pods).then_some(STEPS);
        workload.pod_sets.push(set);
        Ok(())
    }

    fn webhooks(&self) -> &'static [Webhook] {
        &[Webhook::Mutate, Webhook::Validate, Webhook::Scale]
    }

    fn makes(&self) -> &'static [Kind] {
        &[Kind::ReplicaSet]
    }

    fn selector(&self, object: &Value) -> Result<Option<Selector>, FieldError> {
        read_at(object, "spec.selector")
    }

    fn borrows_from(&self) -> &'static [Kind] {
        &[Kind::Deployment, Kind::ReplicaSet]
    }

    fn borrowed(&self, object: &Value) -> Option<Borrowed> {
        let reference = object["spec"].get("workloadRef").filter(|reference| reference.is_object())?;
        Some(Borrowed {
            name: reference["name"].as_str().unwrap_or_default().to_owned(),
            kind: self.borrows_from().iter().copied().find(|kind| reference["kind"] == kind.name()),
            leaves_it_running: reference["scaleDown"].as_str().is_none_or(|when| when == "never"),
            stop_path: "spec.workloadRef.scaleDown",
            meta: None,
        })
    }
}

fn read_strategy(object: &Value) -> Strategy {
    if let Some(path) = OVERLAPPING.into_iter().find(|at| !path::get(object, at).is_null()) {
        return Strategy::Overlapping { path, weights: weights(&object["spec"]["strategy"]["canary"]) };
    }
    Rolling::read(object, "spec.strategy.canary", [Share::Percent(25); 2])
        .map_or(Strategy::Manual, Strategy::Rolling)
}

/// With `dynamicStableScale`, the old pods shrink after each rise in weight. Otherwise they stay to the end.
fn weights(canary: &Value) -> Vec<u32> {
    let number = |value: &Value| u32::try_from(value.as_u64()?).ok();
    let whole =
        number(&canary["trafficRouting"]["maxTrafficWeight"]).filter(|whole| *whole > 0).unwrap_or(100);
    let steps = items(&canary["steps"]).filter(|_| canary["dynamicStableScale"] == true);
    let written = steps.filter_map(|step| Some(number(&step["setWeight"])?.min(whole)));
    [0].into_iter().chain(written).chain([whole]).collect()
}
