//! What would happen to each pod if some nodes were drained.

mod budgets;
mod chance;
mod each;
mod evictee;
pub(crate) mod loss;
mod outcome;
mod plan;

use std::collections::BTreeSet;

use placegate_offline::judge::Purpose;
use serde::Serialize;

pub use self::chance::Uncertain;
pub use self::each::{Drain, Forecasts};
pub use self::loss::Loss;
pub use self::outcome::{Outcome, PodRow};
use self::plan::Plan;
use crate::fleet::Fleet;

/// These fields are the JSON output.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Forecast<'a> {
    pub nodes: BTreeSet<&'a str>,
    pub pods: Vec<PodRow>,
    pub uncertain: Vec<Uncertain>,
    pub volumes: Vec<VolumeRow<'a>>,
    pub not_checked: Vec<String>,
}

/// A PersistentVolume that only the drained nodes can reach.
#[derive(Serialize)]
pub struct VolumeRow<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    pub claim: &'a str,
}

impl<'a> Forecast<'a> {
    /// With `only`, the pods of other namespaces take room and are not shown.
    pub fn of(fleet: &'a Fleet, nodes: BTreeSet<&'a str>, only: Option<&str>) -> anyhow::Result<Self> {
        let is_shown = |namespace: &str| only.is_none_or(|only| only == namespace);
        let plan = Plan::of(fleet, &nodes)?;
        let played = plan.play(None, fleet.observer());
        let (mut uncertain, mut pods) = (chance::of(&plan, &played), played.pods);
        pods.retain(|pod| is_shown(&pod.namespace));
        uncertain.retain(|one| is_shown(&one.namespace));
        let judge = fleet.batch.judge(Purpose::Audit);
        let volumes =
            judge.gate(judge.facts).volumes_only_on(&nodes).into_iter().filter_map(|(name, volume)| {
                let (namespace, claim) =
                    volume.claim.as_ref().filter(|(namespace, _)| is_shown(namespace))?;
                Some(VolumeRow { name, namespace, claim })
            });
        Ok(Self { volumes: volumes.collect(), nodes, pods, uncertain, not_checked: fleet.not_checked() })
    }
}
