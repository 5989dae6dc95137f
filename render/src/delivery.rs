//! How an object gets to the cluster: by whom, in which turn, and whether it goes when Git drops it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::catalog::Reference;
use crate::flux;
use crate::job::{Build, Job};
use crate::object::Object;

/// What is applied in one go: a Flux Kustomization, a Helm release or an Application.
pub(crate) struct Unit {
    deployer: Arc<Object>,
    tool: Option<Tool>,
    parent: Option<usize>,
    /// The units that its `dependsOn` names.
    depends_on: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Flux,
    Helm,
    Argo,
}

impl Unit {
    pub(crate) fn all(builds: &[(Job, Build)]) -> Arc<[Self]> {
        let unit = |(job, _): &(Job, Build)| {
            let deployer = job.entry.object.clone();
            let tool = match deployer.kind() {
                "Kustomization" if job.root.is_none() => Some(Tool::Flux),
                "HelmRelease" | "HelmChart" | "Chart" => Some(Tool::Helm),
                "Application" => Some(Tool::Argo),
                _ => None,
            };
            let named = deployer.root().get("spec").get("dependsOn").elements();
            let references = named.map(|field| Reference { kind: deployer.kind(), ..Reference::at(&field) });
            let find = |reference: Reference| {
                builds.iter().position(|(other, _)| reference.matches(&other.entry.object))
            };
            Self { depends_on: references.filter_map(find).collect(), tool, parent: job.parent, deployer }
        };
        builds.iter().map(unit).collect()
    }
}

/// The objects that have one turn in one unit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(usize, usize, (i64, i64));

/// How one object gets to the cluster.
#[derive(Clone)]
pub struct Delivery {
    units: Arc<[Unit]>,
    unit: usize,
    /// Within its unit, a lower one goes first.
    turn: (i64, i64),
    /// Whether it is applied at all. If not, what the cluster has under its name stays as it is.
    pub is_applied: bool,
    /// Whether it is deleted once Git no longer has it.
    pub is_pruned: bool,
    /// Whether it is deleted and made again where an update is rejected.
    pub is_forced: bool,
}

impl Delivery {
    pub(crate) fn new(units: &Arc<[Unit]>, unit: usize, object: &Object) -> Self {
        let Unit { tool, deployer, .. } = &units[unit];
        let note = |key: &str| object.value["metadata"]["annotations"][key].as_str();
        let number = |key| note(key).and_then(|text| text.trim().parse().ok());
        let hook =
            note("argocd.argoproj.io/hook").filter(|_| *tool == Some(Tool::Argo)).or(note("helm.sh/hook"));
        let phase = hook.map_or(0, |hook| match hook.to_lowercase() {
            hook if hook.contains("pre") && !hook.contains("delete") => -1,
            hook if hook == "sync" => 0,
            _ => 1,
        });
        let weight = number("helm.sh/hook-weight");
        let is_custom = object
            .api_version()
            .split_once('/')
            .is_some_and(|(group, _)| group.contains('.') && !group.ends_with(".k8s.io"));
        let turn = match tool {
            Some(Tool::Flux) => (flux::stage(object), 0),
            Some(Tool::Argo) => (phase, number("argocd.argoproj.io/sync-wave").or(weight).unwrap_or(0)),
            Some(Tool::Helm) if hook.is_some() => (phase, weight.unwrap_or(0)),
            // Helm applies the kinds that it does not know last, and stops at the first that fails.
            Some(Tool::Helm) => (0, is_custom.into()),
            None => (0, 0),
        };
        let is_kept = match tool {
            Some(Tool::Flux) => {
                deployer.value["spec"]["prune"] == false || flux::is_marked(object, "prune", "disabled")
            }
            Some(Tool::Argo) => {
                note("argocd.argoproj.io/sync-options").is_some_and(|options| options.contains("Prune=false"))
            }
            _ => note("helm.sh/resource-policy") == Some("keep"),
        };
        let is_applied = *tool != Some(Tool::Flux) || !flux::is_skipped(object);
        let spec = &deployer.value["spec"];
        let options = placegate_k8s::items(&spec["syncPolicy"]["syncOptions"]);
        let is_forced = spec["force"] == true || options.into_iter().any(|option| option == "Force=true");
        Self { units: units.clone(), unit, turn, is_applied, is_pruned: is_applied && !is_kept, is_forced }
    }

    /// The kind and the name of what is built to get it, as an [`Omission`](crate::Omission) has them.
    pub fn deployer(&self) -> (&str, String) {
        let deployer = &self.units[self.unit].deployer;
        (deployer.kind(), deployer.title())
    }

    /// Whether Flux, Argo CD or Helm applies it, whose order is known.
    pub fn is_ordered(&self) -> bool {
        self.units[self.unit].tool.is_some()
    }

    /// The same for all objects that the gate is asked about at one time.
    pub fn batch(&self) -> Turn {
        Turn(self.units.as_ptr().addr(), self.unit, self.turn)
    }

    /// If this cannot be in the cluster before the gate has admitted `user`: why, and how to change that.
    /// `is_new` tells whether an object that asks for a build is known to differ from the cluster's.
    pub fn waits_for(&self, user: &Self, is_new: impl Fn(&Object) -> bool) -> Option<String> {
        let (kind, name) = user.deployer();
        let tool = self.units[user.unit].tool.filter(|_| Arc::ptr_eq(&self.units, &user.units))?;
        let is_later = self.turn > user.turn || self.turn == user.turn && tool == Tool::Flux;
        if self.unit == user.unit && !is_later || !self.follows(user, &is_new) {
            return None;
        }
        Some(match tool {
            Tool::Flux => format!(
                "Flux dry-runs all of {kind} {name} against the cluster as it is, so it would apply none of it. \
                 Put what must come first in a Kustomization of its own, and name that in this one's dependsOn; \
                 or merge it first."
            ),
            Tool::Argo => format!(
                "Argo CD stops {kind} {name} at the first wave that fails. Give what must come first a lower \
                 argocd.argoproj.io/sync-wave, in the same or an earlier hook; or merge it first."
            ),
            Tool::Helm => format!(
                "Helm stops {kind} {name} at the first object that fails. Make what must come first an earlier hook, \
                 or put it in a release that this one names in dependsOn; or merge it first."
            ),
        })
    }

    /// Whether it is in the unit of `user`, or in one that depends on that or is changed by it.
    fn follows(&self, user: &Self, is_new: &impl Fn(&Object) -> bool) -> bool {
        let (mut open, mut seen) = (vec![self.unit], HashSet::new());
        while let Some(number) = open.pop() {
            let unit = &self.units[number];
            if seen.insert(number) {
                let is_held_up =
                    |parent: &usize| self.units[*parent].tool == Some(Tool::Flux) && is_new(&unit.deployer);
                open.extend(unit.depends_on.iter().copied().chain(unit.parent.filter(is_held_up)));
            }
        }
        seen.contains(&user.unit)
    }
}
