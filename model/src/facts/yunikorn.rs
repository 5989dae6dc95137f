//! Follows one installation of YuniKorn: each application is placed when its first pod shows, and stays there.

use jiff::Timestamp;
use placegate_yunikorn::{CONFIG_MAP_NAMES, LiveQueues, Load};

use super::applications::{ApplicationRecord, Applications, Placer};
use super::queue_totals::Account;
use super::store::Facts;
use crate::fact::Fact;
use crate::kind::Kind;
use crate::objects::{ConfigMap, RunningPod};

impl Facts {
    /// Places the known pods' applications anew, the oldest first, as the YuniKorn in this namespace would. Later ones
    /// are placed as they come.
    pub fn follow_yunikorn(&mut self, namespace: &str) {
        self.yunikorn = Some(namespace.into());
        self.applications = Applications::default();
        self.applications.has_unique_ids = self.queue_configs().settings(namespace).unique_ids;
        let table = self.tables.get(&Kind::Pod).cloned().unwrap_or_default();
        let mut pods: Vec<_> = table.iter().collect();
        pods.sort_by_key(|fact| fact.get().and_then(RunningPod::created).unwrap_or(i64::MAX));
        for pod in pods {
            self.update_application([None, Some(pod)], None);
        }
    }

    pub fn followed_yunikorn(&self) -> Option<&str> {
        self.yunikorn.as_deref()
    }

    pub fn live_queues(&self) -> &LiveQueues {
        &self.applications.queues
    }

    /// What the pods that YuniKorn has taken add up to.
    pub fn queue_totals(&self) -> impl Iterator<Item = (&Account, Load)> {
        self.applications.totals.iter()
    }

    /// The application of a pod that is among the facts, with its id.
    pub fn application_of(
        &self,
        namespace: &str,
        name: &str,
        pod: &RunningPod,
    ) -> Option<(&str, &ApplicationRecord)> {
        let id = self.applications.id_of(namespace, name, pod)?;
        self.applications.get(&id).map(|record| (&*record.id, record))
    }

    pub(super) fn update_application(&mut self, states: [Option<&Fact>; 2], now: Option<Timestamp>) {
        let is_for_yunikorn = |fact: &&Fact| fact.get::<RunningPod>().is_some_and(|pod| pod.is_for_yunikorn);
        let Some(pod) = states.into_iter().flatten().find(is_for_yunikorn) else { return };
        let mut applications = std::mem::take(&mut self.applications);
        applications.update(states, self.placer(pod.namespace()), now);
        self.applications = applications;
    }

    /// What must stay as it is for the placements so far to stand.
    pub(super) fn ground_of_placements(&self) -> Option<(bool, bool)> {
        let (home, configs) = (self.yunikorn.as_deref()?, self.queue_configs());
        Some((configs.tree(home).is_some_and(|tree| tree.is_ok()), configs.settings(home).unique_ids))
    }

    fn placer(&self, namespace: &str) -> Option<Placer<'_>> {
        let home = self.yunikorn.as_deref()?;
        let maps = CONFIG_MAP_NAMES.iter().filter_map(|name| self.get::<ConfigMap>(home, name));
        Some(Placer {
            tree: self.queue_configs().tree(home)?.ok()?,
            written: maps.map(|map| map.written.unwrap_or(i64::MAX)).max(),
            namespace: self.get("", namespace),
        })
    }
}
