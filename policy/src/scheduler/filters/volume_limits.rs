//! `NodeVolumeLimits`: whether a node runs a volume's CSI driver, and may attach one more of its volumes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use placegate_k8s::{ClaimSpec, Release};
use placegate_model::objects::{Claim, CsiDriver, CsiNode, Node, Volume};
use placegate_model::{Coverage, Kind};

use super::volume_binding::class_of;
use crate::facts::View;
use crate::scheduler::demand::Demand;
use crate::scheduler::obstacle::Obstacle;
use crate::scheduler::state::{Resident, Staying};

const HONOURS_BARRED_NODES: Release = Release(37);

pub(crate) struct VolumeLimits<'a> {
    view: View<'a>,
    by_driver: BTreeMap<&'a str, Wanted<'a>>,
}

#[derive(Default)]
struct Wanted<'a> {
    /// The namespace and name of each claim that all the pods share.
    shared: BTreeSet<(&'a str, Cow<'a, str>)>,
    /// How many volumes each pod has to itself.
    each: u32,
}

impl<'a> VolumeLimits<'a> {
    /// `None` if the pod has no CSI volume, or nothing is known of the nodes' drivers.
    pub(super) fn prepare(demand: &Demand<'a>) -> Option<Self> {
        let (view, set, namespace) = (demand.context.view.quiet(), demand.pods.set, demand.pods.namespace());
        (!demand.skips_scheduler() && view.coverage(Kind::CsiNode, "") == Coverage::All).then_some(())?;
        let mut by_driver = BTreeMap::<_, Wanted>::new();
        for name in set.pod.spec.claim_names() {
            if let Some(driver) = driver_of_claim(view, namespace, name) {
                by_driver.entry(driver).or_default().shared.insert((namespace, name.into()));
            }
        }
        let ephemeral = set
            .pod
            .spec
            .volumes
            .iter()
            .filter_map(|volume| Some(&volume.ephemeral.as_ref()?.volume_claim_template));
        for driver in ephemeral
            .chain(&set.claim_templates)
            .filter_map(|template| driver_of(view, &template.effective_spec()))
        {
            by_driver.entry(driver).or_default().each += 1;
        }
        (!by_driver.is_empty()).then_some(Self { view, by_driver })
    }

    pub(super) fn copies(&self, node: &Node, staying: Staying<'_, 'a>) -> Result<u32, Obstacle<'a>> {
        let (view, mut copies) = (self.view, u32::MAX);
        for (&driver, wanted) in &self.by_driver {
            let most =
                match view.glance::<CsiNode>("", &node.name).and_then(|known| known.drivers.get(driver)) {
                    Some(&Some(most)) => most,
                    None if self.bars_other_nodes(driver) => return Err(Obstacle::NoDriver { driver }),
                    _ => continue,
                };
            let claims = staying.residents().flat_map(|Resident { namespace, name, pod, .. }| {
                let own = pod.ephemeral_volumes.iter().map(move |volume| format!("{name}-{volume}").into());
                pod.claims.iter().map(Cow::from).chain(own).map(move |claim| (namespace, claim))
            });
            let attached: BTreeSet<_> = claims
                .filter(|(namespace, name)| driver_of_claim(view, namespace, name) == Some(driver))
                .collect();
            if wanted.each == 0 && wanted.shared.is_subset(&attached) {
                continue;
            }
            let taken = attached.union(&wanted.shared).count().try_into().unwrap_or(u32::MAX);
            let left = most
                .checked_sub(taken)
                .filter(|left| *left >= wanted.each)
                .ok_or(Obstacle::VolumeLimit { driver, most })?;
            copies = copies.min(left.checked_div(wanted.each).unwrap_or(u32::MAX));
        }
        Ok(copies)
    }

    fn bars_other_nodes(&self, driver: &str) -> bool {
        self.view.release().is_none_or(|release| release >= HONOURS_BARRED_NODES)
            && self.view.glance::<CsiDriver>("", driver).is_some_and(|driver| driver.bars_other_nodes)
    }
}

fn driver_of_claim<'a>(view: View<'a>, namespace: &str, name: &str) -> Option<&'a str> {
    driver_of(view, &view.glance::<Claim>(namespace, name)?.spec)
}

fn driver_of<'a>(view: View<'a>, claim: &ClaimSpec) -> Option<&'a str> {
    match view.glance::<Volume>("", &claim.volume_name) {
        Some(volume) => volume.csi_driver.as_deref(),
        None => class_of(view, claim)?.1.provisioner.as_deref(),
    }
}
