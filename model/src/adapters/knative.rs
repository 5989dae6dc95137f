//! Knative Services, and their Revisions.

mod sidecar;

use std::collections::BTreeSet;

use placegate_k8s::{FieldError, Meta, Operator, OwnerReference, Requirement, Selector, items, key_path};
use serde_json::Value;

pub(super) use self::sidecar::add_sidecar;
use crate::adapter::{Adapter, Input};
use crate::kind::Kind;
use crate::object::Watch;
use crate::workload::{DEPLOYMENT_REVISION_KEY, Maximum, PodSet, Strategy, Workload};

const SERVICE_LABEL: &str = "serving.knative.dev/service";
const MINIMUM: [&str; 2] = ["autoscaling.knative.dev/min-scale", "autoscaling.knative.dev/minScale"];
const INITIAL: [&str; 2] = ["autoscaling.knative.dev/initial-scale", "autoscaling.knative.dev/initialScale"];
const MAXIMUM: [&str; 2] = ["autoscaling.knative.dev/max-scale", "autoscaling.knative.dev/maxScale"];

pub(crate) struct KnativeService;

impl Adapter for KnativeService {
    fn kept(&self, _: &Value) -> String {
        "spec.traffic.revisionName".into()
    }

    fn read<'a>(
        &self,
        input @ Input { object, .. }: Input<'a, '_>,
        workload: &mut Workload<'a>,
    ) -> Result<(), FieldError> {
        let mut set = autoscaled(PodSet::at(object, "spec.template")?);
        set.add_label(SERVICE_LABEL, workload.meta.name_or_stem(), "metadata.name");
        add_sidecar(input, &mut set)?;
        let (least, routed) = (scale(&set, MINIMUM).map_or(0, |(_, least)| least), routed_revisions(object));
        workload.strategy = Strategy::Revisions { path: "spec.template.metadata.annotations", least, routed };
        workload.second_copy = (routed > 1).then_some("spec.traffic");
        workload.pod_sets.push(set);
        Ok(())
    }

    fn makes(&self) -> &'static [Kind] {
        &[Kind::Deployment, Kind::KnativeRevision]
    }

    /// A Revision and its Deployment are each labelled with the Service above them.
    fn indirect_owner(&self, made: &Meta) -> Option<OwnerReference> {
        let api = Kind::KnativeService.api();
        made.controller().filter(|owner| {
            ["Configuration", "Revision"].contains(&owner.kind()) && owner.group() == api.group
        })?;
        Some(Kind::KnativeService.reference_to(made.labels.value(SERVICE_LABEL)?))
    }

    fn selector_of_revisions(&self, name: &str) -> Option<Selector> {
        Some(Selector(vec![Requirement::new(SERVICE_LABEL, Operator::In, name)]))
    }
}

/// Knative copies its labels and annotations to its pods, and the role `edit` may change them.
pub(crate) struct KnativeRevision;

impl Adapter for KnativeRevision {
    fn kept(&self, _: &Value) -> String {
        String::new()
    }

    fn read<'a>(&self, input: Input<'a, '_>, workload: &mut Workload<'a>) -> Result<(), FieldError> {
        let mut set = autoscaled(PodSet::at(input.object, "")?);
        add_sidecar(input, &mut set)?;
        workload.pod_sets.push(set);
        Ok(())
    }

    fn watch(&self) -> Watch {
        Watch::OnDemand
    }

    /// Its Deployment counts as the Service's, or else as a workload of its own.
    fn makes(&self) -> &'static [Kind] {
        &[]
    }
}

/// The annotation that is written, under either of its names, and its number.
fn scale(set: &PodSet, keys: [&'static str; 2]) -> Option<(&'static str, u32)> {
    keys.into_iter().find_map(|key| Some((key, set.pod.metadata.annotations.value(key)?.parse().ok()?)))
}

/// A revision is ready only once it has had its initial pods.
fn autoscaled(mut set: PodSet) -> PodSet {
    let path = set.pod_path("metadata.annotations");
    let (key, most) = scale(&set, MAXIMUM).unwrap_or((MAXIMUM[0], 0));
    let count = (most > 0).then_some(most);
    set.maximum =
        Some(Maximum { count, path: key_path(&path, key), annotation: Some(key), scaler: "Knative" });
    let (least, initial) = (scale(&set, MINIMUM).unwrap_or((MINIMUM[0], 0)), scale(&set, INITIAL));
    let (key, count) = initial.filter(|initial| initial.1 > least.1).unwrap_or(least);
    set.count = count.max(u32::from(initial.is_none()));
    (set.count_path, set.revision_key) = (key_path(&path, key), Some(DEPLOYMENT_REVISION_KEY));
    set
}

/// Each revision that has a route scales by itself. A target with no name follows the newest.
fn routed_revisions(object: &Value) -> u32 {
    let newest = object["spec"]["template"]["metadata"]["name"].as_str();
    let revisions: BTreeSet<_> =
        items(&object["spec"]["traffic"]).map(|target| target["revisionName"].as_str().or(newest)).collect();
    revisions.len().max(1).try_into().unwrap_or(u32::MAX)
}
