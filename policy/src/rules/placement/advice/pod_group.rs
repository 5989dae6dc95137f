//! One of Kubernetes' own gangs that the pods wait for in vain.

use placegate_model::objects::PodGroup;
use placegate_model::{Coverage, Kind, PodSet};

use super::others::among;
use crate::findings::{Code, Finding, counted};
use crate::rules::case::Case;

pub(super) fn judge(case: &Case) -> Option<Finding> {
    let (view, pods) = (case.context.view, case.pods);
    let name = &pods.pod.spec.scheduling_group.as_ref()?.pod_group_name;
    // A server that has no PodGroups drops the field, and schedules the pods one by one.
    (view.coverage(Kind::PodGroup, pods.namespace()) != Coverage::Unknown).then_some(())?;
    let (cause, help) = match view.peek::<PodGroup>(pods.namespace(), name) {
        None => (case.missing::<PodGroup>(name)?, "Create the PodGroup, or correct podGroupName."),
        Some(group) => {
            let least = group.min_count.filter(|_| !pods.is_pod())?;
            let joins = |set: &&PodSet| {
                set.pod.spec.scheduling_group.as_ref().is_some_and(|own| own.pod_group_name == *name)
            };
            let others = among(case, view.workloads(pods.namespace()));
            let sets = others.iter().map(|other| other.set).chain(&pods.workload.pod_sets);
            let made = sets.filter(joins).map(|set| set.count).fold(0, u32::saturating_add);
            ((1..least).contains(&made) && case.minds_a_missing(Kind::Deployment)).then_some(())?;
            (
                format!(
                    "PodGroup {name} starts no pod until it has {least}, and the known workloads make only {}",
                    counted(made, "pod")
                ),
                "Lower the PodGroup's minCount, or run more pods in it.",
            )
        }
    };
    let path = pods.pod_path("spec.schedulingGroup.podGroupName");
    Some(Finding::new(Code::PlacementUnavailable, path, format!("{cause}, so pods stay Pending"), help))
}
