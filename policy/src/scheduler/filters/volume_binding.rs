//! `VolumeBinding` and `VolumeZone`: where a pod's volumes tie it to.

use placegate_k8s::{ClaimSpec, ClaimTemplate, NodeSelectorTerm, Operator, Requirement};
use placegate_model::objects::{Claim, CsiDriver, Node, StorageClass, Volume, ZONE_KEYS};
use placegate_model::{Coverage, Kind};

use crate::facts::View;
use crate::pods::Pods;
use crate::scheduler::constraint::Constraint;

const FIELD: &str = "spec.volumes";

/// How the names end of provisioners whose volumes are attached to one node, for facts that do not describe the driver.
const DISKS: [&str; 16] = [
    "kubernetes.io/aws-ebs",
    "kubernetes.io/azure-disk",
    "kubernetes.io/cinder",
    "kubernetes.io/gce-pd",
    "kubernetes.io/vsphere-volume",
    "cinder.csi.openstack.org",
    "csi.hetzner.cloud",
    "csi.vsphere.vmware.com",
    "disk.csi.azure.com",
    "dobs.csi.digitalocean.com",
    "driver.longhorn.io",
    "ebs.csi.aws.com",
    "ebs.csi.eks.amazonaws.com",
    "linodebs.csi.linode.com",
    "pd.csi.storage.gke.io",
    "rbd.csi.ceph.com",
];

/// What the pod's volumes ask of a node.
pub(crate) fn constraints(view: View, pods: Pods) -> Vec<Constraint> {
    let (namespace, mut constraints) = (pods.namespace(), Vec::new());
    for name in pods.pod.spec.claim_names() {
        if let Some(claim) = view.require::<Claim>(namespace, name) {
            constraints.extend(of_claim(view, name, &claim.spec));
        }
    }
    for volume in &pods.pod.spec.volumes {
        if let Some(ephemeral) = &volume.ephemeral {
            constraints.extend(of_claim(
                view,
                &volume.name,
                &ephemeral.volume_claim_template.effective_spec(),
            ));
        }
    }
    for template in &pods.claim_templates {
        // Claims that exist already may be anywhere, and are judged one by one.
        if view.peek::<Claim>(namespace, &claim_name(template, pods, 0)).is_none() {
            constraints.extend(of_claim(view, &template.metadata.name, &template.effective_spec()));
        }
    }
    constraints
}

fn of_claim(view: View, name: &str, claim: &ClaimSpec) -> Vec<Constraint> {
    if !claim.volume_name.is_empty() {
        return view
            .require("", &claim.volume_name)
            .map(|volume| of_volume(name, volume))
            .unwrap_or_default();
    }
    let Some((class_name, class)) = class_of(view, claim) else { return Vec::new() };
    // Only a volume that is made where the pod goes lets the topologies bind the pod.
    if !class.binds_late || class.provisioner.is_none() || class.allowed_topologies.is_empty() {
        return Vec::new();
    }
    // The scheduler binds a free volume, wherever it is, before it has one made.
    let is_free = |(_, volume): (_, &Volume)| !volume.is_bound() && volume.storage_class_name == class_name;
    if view.peek::<StorageClass>("", class_name).is_none() || view.each("").any(is_free) {
        return Vec::new();
    }
    let terms =
        class.allowed_topologies.iter().map(|labels| NodeSelectorTerm::of_labels(labels.clone())).collect();
    let source = format!("claim {name} of StorageClass {class_name}");
    Constraint::of_terms(terms, FIELD).into_iter().map(|part| part.because_of(&source)).collect()
}

/// The class of a claim, if it is known. Of several default classes the newest counts, which the facts do not tell.
pub(crate) fn class_of<'a>(view: View<'a>, claim: &ClaimSpec) -> Option<(&'a str, &'a StorageClass)> {
    let is_wanted = |(name, class): &(&str, &StorageClass)| match &claim.storage_class_name {
        Some(wanted) => wanted == name,
        None => class.is_default,
    };
    let classes: Vec<_> = view.apart(|| view.each("").filter(is_wanted).collect());
    if let [only] = classes[..] { Some(only) } else { None }
}

pub(crate) fn of_volume(claim: &str, volume: &Volume) -> Vec<Constraint> {
    let mut constraints = Vec::new();
    let terms = volume.node_affinity.as_ref().map(|affinity| &affinity.node_selector_terms);
    // The scheduler holds a volume's terms against labels only, so one with only fields matches every node.
    let has_only_fields = |term: &NodeSelectorTerm| term.match_expressions.is_empty() && !term.is_empty();
    if let Some(terms) = terms.filter(|terms| !terms.iter().any(has_only_fields)) {
        let terms = terms.iter().map(|term| as_scheduled(term, volume));
        constraints = Constraint::of_terms(terms.collect(), FIELD);
    }
    if !volume.zone_labels.is_empty() {
        let zones = volume
            .zone_labels
            .iter()
            .map(|(key, zones)| Requirement::of(key, Operator::In, zones.split("__")));
        let in_no_zone = ZONE_KEYS.map(|key| Requirement::exists(key).negated());
        let terms = vec![
            NodeSelectorTerm::of_labels(zones.collect()),
            NodeSelectorTerm::of_labels(in_no_zone.into()),
        ];
        constraints.extend(Constraint::of_terms(terms, FIELD));
    }
    let source = format!("the volume of claim {claim}");
    constraints.into_iter().map(|constraint| constraint.because_of(&source)).collect()
}

/// For a volume that moved to a CSI driver, the scheduler renames the zone and region keys to the driver's own. Those
/// are not known here, so such a key proves nothing.
fn as_scheduled(term: &NodeSelectorTerm, volume: &Volume) -> NodeSelectorTerm {
    let mut labels = term.match_expressions.clone();
    for label in labels.iter_mut().filter(|_| volume.is_migrated) {
        if label.key.starts_with("failure-domain.beta.kubernetes.io/")
            || ZONE_KEYS.contains(&label.key.as_str())
        {
            label.operator = Operator::Unknown;
        }
    }
    NodeSelectorTerm::of_labels(labels)
}

/// An unbound claim whose class makes no volumes.
pub(crate) struct WaitingClaim<'a> {
    pub(crate) name: &'a str,
    /// What each free volume that fits it asks of a node.
    choices: Vec<Vec<Constraint>>,
}

impl WaitingClaim<'_> {
    pub(crate) fn can_bind_on(&self, node: &Node) -> bool {
        self.choices.iter().any(|choice| choice.iter().all(|constraint| constraint.passes(node)))
    }
}

/// Those of the pod that have few volumes to choose from. Another can be made at any time, so only advice rests on this.
pub(crate) fn waiting_claims<'a>(view: View, pods: Pods<'a>) -> Vec<WaitingClaim<'a>> {
    const FEW: usize = 16;
    let waiting = |name: &'a str| {
        let claim = &view.peek::<Claim>(pods.namespace(), name)?.spec;
        let (class, _) = class_of(view, claim).filter(|(_, class)| class.provisioner.is_none())?;
        claim.volume_name.is_empty().then_some(())?;
        let fitting = view
            .each::<Volume>("")
            .filter(|(_, volume)| volume.could_serve((pods.namespace(), name), claim, class));
        let choices: Vec<_> = fitting.take(FEW + 1).map(|(_, volume)| of_volume(name, volume)).collect();
        (1..=FEW).contains(&choices.len()).then_some(WaitingClaim { name, choices })
    };
    view.apart(|| pods.set.pod.spec.claim_names().filter_map(waiting).collect())
}

/// What the volumes that already hold the workload's data ask of a node.
pub(crate) fn of_bound_volumes(view: View, pods: Pods) -> Vec<Constraint> {
    /// A pin is about one node, so the first claims of a large set tell enough.
    const MOST_ORDINALS: u32 = 64;
    let mut names: Vec<String> = pods.pod.spec.claim_names().map(Into::into).collect();
    for template in &pods.claim_templates {
        names.extend(
            (0..pods.count.clamp(1, MOST_ORDINALS)).map(|ordinal| claim_name(template, pods, ordinal)),
        );
    }
    let bound = |name: &String| {
        let claim = view.peek::<Claim>(pods.namespace(), name)?;
        Some(of_volume(name, view.peek("", &claim.spec.volume_name)?))
    };
    view.apart(|| names.iter().filter_map(bound).flatten().collect())
}

/// The claim that one of the pods gets from a template. `position` counts from zero.
pub(crate) fn claim_name(template: &ClaimTemplate, pods: Pods, position: u32) -> String {
    let ordinal = u64::from(pods.first_ordinal) + u64::from(position);
    format!("{}-{}-{ordinal}", template.metadata.name, pods.workload.meta.name)
}

/// A ReadWriteOnce claim of the pod whose volume is attached to a node, and so cannot be used from a second one.
pub(crate) fn single_attachment<'a>(view: View, pods: Pods<'a>) -> Option<&'a str> {
    let is_disk = |name: &str| DISKS.iter().any(|disk| name.ends_with(disk));
    let driver = |name: &str| view.peek::<CsiDriver>("", name).map(|driver| driver.attaches);
    let is_attached = |claim: &ClaimSpec| match view.peek::<Volume>("", &claim.volume_name) {
        // A driver that has no CSIDriver object attaches.
        Some(Volume { csi_driver: Some(name), .. }) => {
            driver(name).unwrap_or(view.coverage(Kind::CsiDriver, "") == Coverage::All || is_disk(name))
        }
        Some(volume) => volume.is_disk,
        None => class_of(view, claim)
            .and_then(|(_, class)| class.provisioner.as_ref())
            .is_some_and(|name| driver(name).unwrap_or(is_disk(name))),
    };
    let is_single = |name: &&str| {
        view.peek::<Claim>(pods.namespace(), name)
            .is_some_and(|claim| claim.spec.is_for_one_node() && is_attached(&claim.spec))
    };
    view.apart(|| pods.set.pod.spec.claim_names().find(is_single))
}
