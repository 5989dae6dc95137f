//! A restore creates Pods, ReplicaSets and Jobs before their owners, and with no reference to them.
//!
//! Such an object counts as the workload that its name and labels point to. That gives nothing away: whoever may create
//! it in the namespace could have taken that workload's name too.

use placegate_model::{DEPLOYMENT_REVISION_KEY, Kind, ROLLOUT_REVISION_KEY};

use crate::identity::Author;
use crate::pods::Pods;

/// A CronJob names each Job after itself and the minute since 1970.
const DIGITS_OF_A_MINUTE: usize = 8;

impl Pods<'_> {
    /// The workloads that may have made these pods' author, nearest first.
    pub(crate) fn former_owners(self) -> Vec<Author> {
        let is_ownerless = self.author.by_controller || self.workload.meta.owner_references.is_empty();
        let meta = &self.workload.meta;
        let name = match self.author.kind {
            // The API server cuts a long stem short in the name.
            Kind::Pod if self.revision_key().is_some() && meta.generate_name.ends_with('-') => {
                &meta.generate_name
            }
            Kind::Pod => &meta.name,
            _ => &self.author.name,
        };
        let first = if is_ownerless { self.maker_of(self.author.kind, name) } else { self.started_from() };
        let chain = std::iter::successors(first, |(kind, name)| self.maker_of(*kind, name));
        chain.map(|(kind, name)| Author { kind, name: name.to_owned(), ..self.author.clone() }).collect()
    }

    /// `kubectl create job --from` names the CronJob as the owner, in a person's name.
    fn started_from(&self) -> Option<(Kind, &str)> {
        let owner = self
            .workload
            .owner
            .as_ref()
            .filter(|owner| self.author.kind == Kind::Job && owner.kind() == Kind::CronJob.name())?;
        Some((Kind::CronJob, owner.name()))
    }

    fn maker_of(self, kind: Kind, name: &str) -> Option<(Kind, &str)> {
        let (labels, (stem, suffix)) = (self.labels(), name.rsplit_once('-')?);
        let has_hash = |key: &str, suffix: &str| labels.value(key) == Some(suffix);
        let maker = match kind {
            Kind::Pod if self.revision_key().is_some() => Kind::ReplicaSet,
            Kind::Pod if labels.value("statefulset.kubernetes.io/pod-name") == Some(name) => {
                Kind::StatefulSet
            }
            Kind::Pod if labels.contains("pod-template-generation") => Kind::DaemonSet,
            // The pod of an indexed Job has its index before the suffix.
            Kind::Pod => {
                let job = labels.value("batch.kubernetes.io/job-name").filter(|job| stem.starts_with(job))?;
                return Some((Kind::Job, &name[..job.len()]));
            }
            Kind::ReplicaSet if has_hash(DEPLOYMENT_REVISION_KEY, suffix) => Kind::Deployment,
            Kind::ReplicaSet if has_hash(ROLLOUT_REVISION_KEY, suffix) => Kind::Rollout,
            Kind::Job if suffix.len() == DIGITS_OF_A_MINUTE && suffix.parse::<u32>().is_ok() => Kind::CronJob,
            _ => return None,
        };
        Some((maker, stem))
    }
}
