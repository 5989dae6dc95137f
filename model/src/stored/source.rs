//! Where a stored workload is read from. Decoded it takes several times its text, so a server keeps only a few so.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use elsa::FrozenVec;
use internment::ArcIntern;
use placegate_k8s::Census;
use serde_json::Value;
use smol_str::SmolStr;

use super::packed::Packed;
use crate::keep::keep_pod_spec;
use crate::kind::Kind;
use crate::workload::Workload;

/// Gives an object again, from wherever its reader holds it.
pub(crate) type Reload = Arc<dyn Fn() -> Value + Send + Sync>;

/// The pods of a workload come in bursts, and each asks for it.
static RECENT: Mutex<VecDeque<Arc<Shared>>> = Mutex::new(VecDeque::new());
const MOST_RECENT: usize = 64;
const LONGEST_RECENT_TEXT: usize = 8 << 10;

pub(super) struct Source {
    namespace: ArcIntern<SmolStr>,
    place: Place,
}

enum Place {
    /// The kept fields.
    Text(Packed, Mutex<Weak<Shared>>),
    /// A command holds the object anyway, and ends soon.
    Elsewhere(Reload, OnceLock<Option<Box<Workload<'static>>>>),
}

/// Boxed, since a weak reference keeps this much allocated.
struct Shared(Box<Workload<'static>>);

/// Holds the workloads that one review has decoded, until it ends.
#[derive(Default)]
pub struct Decoded(FrozenVec<Arc<Shared>>);

impl Source {
    pub(super) fn new(kind: Kind, object: &Value, namespace: &str, reload: Option<Reload>) -> Self {
        let place = match reload {
            Some(reload) => Place::Elsewhere(reload, OnceLock::new()),
            None => Place::Text(Packed::of(&kind.keep(object, keep_pod_spec)), Mutex::default()),
        };
        Self { namespace: ArcIntern::new(namespace.into()), place }
    }

    pub(super) fn held_by<'a>(&'a self, kind: Kind, holder: &'a Decoded) -> Option<&'a Workload<'static>> {
        let (text, mut known) = match &self.place {
            Place::Elsewhere(_, read) => {
                return read.get_or_init(|| self.read(kind).map(Box::new)).as_deref();
            }
            Place::Text(text, known) => (text, known.lock().unwrap_or_else(PoisonError::into_inner)),
        };
        let shared = known.upgrade().or_else(|| {
            let shared = Arc::new(Shared(Box::new(self.read(kind)?)));
            *known = Arc::downgrade(&shared);
            if text.len() <= LONGEST_RECENT_TEXT {
                let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
                recent.truncate(MOST_RECENT - 1);
                recent.push_front(Arc::clone(&shared));
            }
            Some(shared)
        });
        Some(&holder.0.push_get(shared?).0)
    }

    pub(super) fn read(&self, kind: Kind) -> Option<Workload<'static>> {
        let object = match &self.place {
            Place::Text(..) => self.object()?,
            Place::Elsewhere(..) => kind.keep(&self.object()?, keep_pod_spec),
        };
        Some(Workload::read(kind, &object, &self.namespace, &|_, _| None).ok()?.into_owned())
    }

    pub(super) fn look_at<T>(&self, kind: Kind, look: impl FnOnce(&Workload) -> T) -> Option<T> {
        Some(look(&Workload::read(kind, &self.object()?, &self.namespace, &|_, _| None).ok()?))
    }

    fn object(&self) -> Option<Value> {
        match &self.place {
            Place::Text(text, _) => serde_json::from_slice(&text.unpacked()).ok(),
            Place::Elsewhere(reload, _) => Some(reload()),
        }
    }

    pub(super) fn weight_when_read(&self) -> usize {
        if let Place::Text(text, _) = &self.place { Census::of_text(&text.unpacked()).weight() } else { 0 }
    }
}

/// Most updates to a workload are to its status, and change nothing here.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (&self.place, &other.place) {
            (Place::Text(own, _), Place::Text(others, _)) => own == others,
            (Place::Elsewhere(own, _), Place::Elsewhere(others, _)) => Arc::ptr_eq(own, others),
            _ => false,
        }
    }
}

impl fmt::Debug for Decoded {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Decoded").finish_non_exhaustive()
    }
}
