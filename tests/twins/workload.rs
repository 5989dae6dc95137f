//! A workload as its author wrote it.

use placegate_k8s::without_nulls;
use serde_json::{Value, json};

use crate::neighbour;
use crate::operation::Name;
use crate::world::{DATASET, by_hand};

/// Each app's own name, that of its canary, and the node of its local volume.
pub(crate) const APPS: [(Name, Name, Name); 3] =
    [("web", "web-canary", "a"), ("api", "api-canary", "b"), ("db", "db-canary", "c")];

/// The one priority class that preempts.
pub(crate) const URGENT: &str = "urgent";

#[derive(Clone, Debug)]
pub(crate) struct Workload {
    pub(crate) name: Name,
    pub(crate) replicas: u32,
    pub(crate) update: Update,
    pub(crate) apart: Option<Apart>,
    pub(crate) storage: Option<Storage>,
    pub(crate) traits: Vec<Trait>,
    pub(crate) revision: Revision,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Update {
    Default,
    /// `maxSurge` and `maxUnavailable`.
    Rolling(u32, u32),
    Recreate,
    StatefulSet,
}

/// Whom the pods share no node with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Apart {
    /// The pods of the app, which takes in a canary.
    App,
    /// Those of all apps that say this.
    Tier,
    /// Those of the revision, by `placegate.io/across`.
    Across,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    LocalClaim,
    HostPath,
    Dataset,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trait {
    /// Its selector has a `track`, so it can have a canary.
    Tracked,
    SlowToStop,
    SpreadOverSites,
    HostPort,
    Tolerant,
    Critical,
    Urgent,
    /// It must share a site with the cache of another namespace.
    NearCache,
    Parked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Revision {
    pub(crate) number: u32,
    pub(crate) site: Option<Name>,
    pub(crate) millicores: u32,
    pub(crate) turns_ready: bool,
}

/// The twin for which a manifest is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Plain,
    Gated,
}

pub(crate) fn app_of(workload: &str) -> &str {
    workload.trim_end_matches("-canary")
}

impl Workload {
    pub(crate) fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub(crate) fn kind(&self) -> &'static str {
        if self.update == Update::StatefulSet { "StatefulSet" } else { "Deployment" }
    }

    /// It tells a pod's revision, as the container's name tells its workload.
    pub(crate) fn image(&self) -> String {
        let ending = if self.revision.turns_ready { "" } else { "-unready" };
        format!("registry.example/{}:{}{ending}", self.name, self.revision.number)
    }

    pub(crate) fn manifest(&self, side: Side) -> Value {
        let strategy = match self.update {
            Update::Default | Update::StatefulSet => Value::Null,
            Update::Rolling(surge, away) => {
                json!({"rollingUpdate": {"maxSurge": surge, "maxUnavailable": away}})
            }
            Update::Recreate => json!({"type": "Recreate"}),
        };
        let parked = self.is(Trait::Parked).then(|| json!({"placegate.io/parked": "for now"}));
        let replicas = if parked.is_some() && side == Side::Plain { 0 } else { self.replicas };
        without_nulls(&json!({
            "apiVersion": "apps/v1", "kind": self.kind(), "metadata": {"name": self.name, "annotations": parked},
            "spec": {
                "replicas": replicas, "strategy": strategy,
                "selector": {"matchLabels": self.selector()}, "template": self.template(side),
            },
        }))
    }

    pub(crate) fn template(&self, side: Side) -> Value {
        let mut labels = self.selector();
        labels["tier"] = json!((self.apart == Some(Apart::Tier)).then_some("front"));
        let across = (self.apart == Some(Apart::Across)).then(|| json!({"placegate.io/across": "node"}));
        let spread = json!([{
            "topologyKey": "site", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule",
            "labelSelector": {"matchLabels": self.selector()},
        }]);
        let mut spec = json!({
            "containers": [{
                "name": self.name, "image": self.image(),
                "resources": {"requests": {"cpu": format!("{}m", self.revision.millicores)}},
                "ports": self.is(Trait::HostPort).then(|| json!([{"containerPort": 80, "hostPort": 80}])),
                "volumeMounts": self.storage.map(|_| json!([{"name": "data", "mountPath": "/data"}])),
            }],
            "volumes": self.storage.map(|storage| [self.volume(storage)]),
            "topologySpreadConstraints": self.is(Trait::SpreadOverSites).then_some(spread),
            "tolerations": self.is(Trait::Tolerant).then(|| json!([{"key": "special", "operator": "Exists"}])),
            "priorityClassName": self.is(Trait::Critical).then_some("critical").or(self.is(Trait::Urgent).then_some(URGENT)),
            "terminationGracePeriodSeconds": self.is(Trait::SlowToStop).then_some(1),
        });
        if let Some(term) = self.term(side) {
            spec["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"] =
                json!([term]);
        }
        if self.is(Trait::NearCache) {
            spec["affinity"]["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"] = json!([{
                "topologyKey": "site", "namespaces": [neighbour::NAMESPACE],
                "labelSelector": {"matchLabels": {"role": "cache"}},
            }]);
        }
        // A StatefulSet's pod can be copied to the other twin only if its template has the same hash there.
        if side == Side::Plain || self.update == Update::StatefulSet {
            spec["affinity"]["nodeAffinity"] = by_hand::node_affinity(self);
        } else {
            spec["nodeSelector"] = json!(self.revision.site.map(|site| json!({"site": site})));
        }
        without_nulls(&json!({"metadata": {"labels": labels, "annotations": across}, "spec": spec}))
    }

    fn selector(&self) -> Value {
        let app = app_of(self.name);
        let track = if app == self.name { "stable" } else { "canary" };
        without_nulls(&json!({"app": app, "track": self.is(Trait::Tracked).then_some(track)}))
    }

    fn term(&self, side: Side) -> Option<Value> {
        let surges = !matches!(self.update, Update::Recreate | Update::Rolling(0, _));
        let (labels, keys) = match self.apart? {
            Apart::App => (json!({"app": app_of(self.name)}), None),
            Apart::Tier => (json!({"tier": "front"}), None),
            Apart::Across if side == Side::Plain => {
                (self.selector(), surges.then_some(["pod-template-hash"]))
            }
            Apart::Across => return None,
        };
        Some(
            json!({"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": labels}, "matchLabelKeys": keys}),
        )
    }

    fn volume(&self, storage: Storage) -> Value {
        let app = app_of(self.name);
        match storage {
            Storage::LocalClaim => json!({"name": "data", "persistentVolumeClaim": {"claimName": app}}),
            Storage::HostPath => json!({"name": "data", "hostPath": {"path": format!("/opt/{app}")}}),
            Storage::Dataset => json!({"name": "data", "hostPath": {"path": format!("{DATASET}/{app}")}}),
        }
    }
}
