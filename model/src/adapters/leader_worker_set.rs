//! LeaderWorkerSets: replicas that are each a group of pods.

use placegate_k8s::{FieldError, Meta, OwnerReference, path, read_at};
use serde_json::Value;

use crate::adapter::{Adapter, Input};
use crate::kind::Kind;
use crate::workload::{PodSet, Runs, Workload};

const NAME_LABEL: &str = "leaderworkerset.sigs.k8s.io/name";
const LEADER: &str = "spec.leaderWorkerTemplate.leaderTemplate";
const WORKER: &str = "spec.leaderWorkerTemplate.workerTemplate";
const REPLICAS: &str = "spec.replicas";
const SIZE: &str = "spec.leaderWorkerTemplate.size";

pub(crate) struct LeaderWorkerSet;

impl Adapter for LeaderWorkerSet {
    fn kept(&self, _: &Value) -> String {
        format!("{SIZE} {REPLICAS}")
    }

    /// The pod sets are those of one group, since each group is of use without the others.
    fn read<'a>(
        &self,
        Input { object, .. }: Input<'a, '_>,
        workload: &mut Workload<'a>,
    ) -> Result<(), FieldError> {
        let mut workers = read_at::<Option<u32>>(object, SIZE)?.unwrap_or(1);
        let has_leader = !path::get(object, LEADER).is_null();
        if has_leader {
            workload.pod_sets.push(PodSet::at(object, LEADER)?.named("leader"));
            workers = workers.saturating_sub(1);
        }
        if workers > 0 {
            let mut set = PodSet::at(object, WORKER)?.named("worker");
            (set.count, set.count_path) = (workers, SIZE.to_owned());
            workload.pod_sets.push(set);
        }
        let groups = read_at::<Option<u32>>(object, REPLICAS)?.unwrap_or(1);
        for set in &mut workload.pod_sets {
            set.in_all = Some((set.count.saturating_mul(groups), REPLICAS.to_owned()));
            set.runs = Runs::Together;
            set.add_label(NAME_LABEL, workload.meta.name_or_stem(), "metadata.name");
        }
        Ok(())
    }

    fn has_operator(&self) -> bool {
        true
    }

    fn makes(&self) -> &'static [Kind] {
        &[Kind::StatefulSet]
    }

    /// A group's leader pod owns the StatefulSet of its workers.
    fn indirect_owner(&self, made: &Meta) -> Option<OwnerReference> {
        made.controller().filter(|owner| owner.kind() == Kind::Pod.name())?;
        Some(Kind::LeaderWorkerSet.reference_to(made.labels.value(NAME_LABEL)?))
    }
}
