//! A workload that stands in the cluster: a link in a chain of owners, and a neighbour of others.

mod packed;
mod source;

use std::fmt;
use std::num::NonZero;

use internment::ArcIntern;
use placegate_k8s::{FieldError, Meta, OwnerReference, Selector, read_at};
use serde_json::Value;

pub use self::source::Decoded;
pub(crate) use self::source::Reload;
use self::source::Source;
use crate::adapter::{Adapter, owner_of};
use crate::heading::{digest_of_uid, digests_of};
use crate::kind::{Kind, Kinds};
use crate::workload::{Borrowed, REVISION_LABELS, Workload, parking_reason};

/// Most are old ReplicaSets, so this is kept small.
#[derive(PartialEq)]
pub struct StoredWorkload {
    /// Its digest. A snapshot and a manifest have none.
    uid: Option<NonZero<u64>>,
    lineage: ArcIntern<Lineage>,
    pub borrowed: Option<Box<Borrowed>>,
    /// `None` once it has ended, and if a controller made it from another workload, whose template is kept.
    authored: Option<Box<Authored>>,
}

/// What the revisions of a workload have in common. It is held once for them all.
#[derive(PartialEq, Eq, Hash)]
struct Lineage {
    kind: Kind,
    owner: Option<OwnerReference>,
    selector: Option<Selector>,
    pod_maker: Option<Box<str>>,
}

#[derive(PartialEq)]
struct Authored {
    source: Source,
    /// The digests of its [`Tie`](crate::Tie)s.
    ties: Box<[u64]>,
    has_parked_annotation: bool,
}

impl StoredWorkload {
    pub(crate) fn new(
        (kind, adapter): (Kind, &dyn Adapter),
        object: &Value,
        namespace: &str,
        reload: Option<Reload>,
    ) -> Result<Self, FieldError> {
        let meta: Meta = read_at(object, "metadata")?;
        let owner = owner_of(&meta);
        let is_made = owner.as_ref().is_some_and(|owner| Kinds::default().maker(owner, kind).is_some());
        let has_ended = adapter.has_ended(object) || !object["metadata"]["deletionTimestamp"].is_null();
        let authored = || Authored {
            source: Source::new(kind, object, namespace, reload),
            ties: Workload::read(kind, object, namespace, &|_, _| None)
                .map(|workload| digests_of(&workload))
                .unwrap_or_default(),
            has_parked_annotation: parking_reason(&meta).is_some(),
        };
        let mut selector =
            if adapter.makes().contains(&Kind::Pod) { adapter.selector(object)? } else { None };
        if let Some(Selector(requirements)) = &mut selector {
            requirements.retain(|requirement| !REVISION_LABELS.contains(&requirement.key.as_str()));
            requirements.shrink_to_fit();
        }
        Ok(Self {
            uid: digest_of_uid(&meta.uid),
            lineage: ArcIntern::new(Lineage {
                kind,
                owner,
                selector,
                pod_maker: adapter.pod_maker(object).map(Into::into),
            }),
            borrowed: adapter.borrowed(object).map(Box::new),
            authored: (!is_made && !has_ended).then(authored).map(Box::new),
        })
    }

    pub fn kind(&self) -> Kind {
        self.lineage.kind
    }

    /// Facts from files may carry no UID, and nor does a reference that was worked out from a label.
    pub fn may_be_meant_by(&self, reference: &OwnerReference) -> bool {
        self.uid.zip(digest_of_uid(reference.uid())).is_none_or(|(own, meant)| own == meant)
    }

    pub fn owner(&self) -> Option<&OwnerReference> {
        self.lineage.owner.as_ref()
    }

    /// What selects its pods, whatever their revision. It is kept only where its controller makes pods itself.
    pub fn selector(&self) -> Option<&Selector> {
        self.lineage.selector.as_ref()
    }

    /// The service account of its namespace that makes some of its pods.
    pub fn pod_maker(&self) -> Option<&str> {
        self.lineage.pod_maker.as_deref()
    }

    pub(crate) fn ties(&self) -> &[u64] {
        self.authored.as_ref().map_or(&[], |authored| &authored.ties)
    }

    /// Whether the gate is shown its pod template.
    pub fn is_judged(&self) -> bool {
        self.borrowed.as_ref().is_none_or(|borrowed| borrowed.kind.is_some())
    }

    /// Whether it stands for pods of its own: it has not ended, and no controller made it from another workload.
    pub fn is_authored(&self) -> bool {
        self.authored.is_some()
    }

    /// The workload, with the fields that a snapshot keeps. `None` for one that has ended, that cannot be read, or
    /// that a controller made from another.
    pub fn workload<'a>(&'a self, holder: &'a Decoded) -> Option<&'a Workload<'static>> {
        self.authored.as_ref()?.source.held_by(self.kind(), holder)
    }

    /// The same, for one who goes through them all, and must not leave them all in memory.
    pub fn read_without_keeping(&self) -> Option<Workload<'static>> {
        self.authored.as_ref()?.source.read(self.kind())
    }

    /// The same, for less, where one look is enough.
    pub fn look_at<T>(&self, look: impl FnOnce(&Workload) -> T) -> Option<T> {
        self.authored.as_ref()?.source.look_at(self.kind(), look)
    }

    /// Whether a write to its `scale` subresource would start a workload that is parked.
    pub(crate) fn is_parked_at_zero(&self) -> bool {
        self.authored.as_ref().is_some_and(|authored| authored.has_parked_annotation)
            && self.kind().is_scalable()
    }

    /// In bytes, while a review holds its [`workload`](Self::workload).
    pub(crate) fn weight_when_read(&self) -> usize {
        self.authored.as_ref().map_or(0, |authored| authored.source.weight_when_read())
    }
}

impl fmt::Debug for StoredWorkload {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("StoredWorkload").field("kind", &self.kind()).finish_non_exhaustive()
    }
}
