//! One object, reduced to what rules read of it.

use std::cmp::Ordering;
use std::sync::Arc;

use internment::ArcIntern;
use placegate_k8s::{FieldError, read_at};
use serde_json::Value;
use smol_str::SmolStr;

use crate::kind::Kind;
use crate::object::Object;
use crate::objects::{self, Autoscaler, RunningPod};
use crate::stored::{Reload, StoredWorkload};
use crate::table::with_kinds;

/// An object that is ready to go into [`Facts`](crate::Facts). Its table and every index point to this one copy.
#[derive(Clone, Debug)]
pub struct Fact(pub(crate) Arc<Record>);

/// A cluster has one for each pod and each old ReplicaSet, so it is kept small.
#[derive(Debug, PartialEq)]
pub(crate) struct Record {
    /// The kind and the namespace, which is empty for a cluster-wide kind.
    home: ArcIntern<(Kind, SmolStr)>,
    name: SmolStr,
    /// `None` for an object that no rule cares about.
    pub(crate) slim: Option<Slim>,
    pub(crate) whole: Option<Arc<Value>>,
    /// What it takes of its namespace's share of a cache, in bytes. Nothing outside a server's cache counts.
    pub(crate) weight: usize,
}

/// The slim form of one kind, by which it can be asked for.
pub trait FactType: Sized + 'static {
    const KIND: Kind;

    fn within(slim: &Slim) -> Option<&Self>;
}

macro_rules! fact_type {
    ($kind:ident, $slim:ident) => {
        impl FactType for objects::$slim {
            const KIND: Kind = Kind::$kind;

            fn within(slim: &Slim) -> Option<&Self> {
                if let Slim::$kind(inner) = slim { Some(inner) } else { None }
            }
        }
    };
}

macro_rules! define_slim {
    (objects { $($kind:ident: $group:tt $version:tt $name:tt $plural:tt $namespaced:tt $served:tt => $slim:ident,)* } workloads $workloads:tt) => {
        #[derive(Debug, PartialEq)]
        pub enum Slim {
            $($kind(Arc<objects::$slim>),)*
            Pod(RunningPod),
            Workload(StoredWorkload),
            /// It exists, and there is no room to keep more than that.
            LeftOut,
        }

        $(fact_type!($kind, $slim);)*

        /// Reads an object that makes no other pods.
        fn read_object(kind: Kind, object: &Value) -> Result<Option<Slim>, FieldError> {
            Ok(match kind {
                $(Kind::$kind => <objects::$slim>::read(object)?.map(Arc::new).map(Slim::$kind),)*
                Kind::Pod => RunningPod::read(object)?.map(Slim::Pod),
                _ => None,
            })
        }
    };
}

with_kinds!(define_slim);
fact_type!(Pod, RunningPod);

impl Fact {
    /// Reads the fields that rules need. `namespace` is where one that names none lives.
    pub fn slim(kind: Kind, object: &Value, namespace: &str) -> Result<Self, FieldError> {
        Record::read(kind, object, namespace, None).map(Self::from)
    }

    /// As [`slim`](Self::slim), for a caller that holds the object anyway, and gives it again through `reload`.
    pub fn reloadable(
        kind: Kind,
        object: &Value,
        namespace: &str,
        reload: impl Fn() -> Value + Send + Sync + 'static,
    ) -> Result<Self, FieldError> {
        Record::read(kind, object, namespace, Some(Arc::new(reload))).map(Self::from)
    }

    /// Reads an object, and keeps it whole where a rule may need that.
    pub fn whole(kind: Kind, object: &Arc<Value>, namespace: &str) -> Result<Self, FieldError> {
        let held = Arc::clone(object);
        let record = Record::read(kind, object, namespace, Some(Arc::new(move || Value::clone(&held))))?;
        Ok(Record { whole: Self::is_ever_needed_whole(kind).then(|| Arc::clone(object)), ..record }.into())
    }

    /// Whether a rule may need more of such an object than its slim form holds.
    pub fn is_ever_needed_whole(kind: Kind) -> bool {
        kind.is_workload() || kind == Kind::ConfigMap
    }

    pub fn kind(&self) -> Kind {
        self.0.home.0
    }

    pub(crate) fn namespace(&self) -> &str {
        &self.0.home.1
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// By kind, namespace and name.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let homes =
            if self.0.home == other.0.home { Ordering::Equal } else { self.0.home.cmp(&other.0.home) };
        homes.then_with(|| self.name().cmp(other.name()))
    }

    /// The slim form, if the object is of that kind and matters.
    pub fn get<T: FactType>(&self) -> Option<&T> {
        T::within(self.0.slim.as_ref()?)
    }

    pub(crate) fn workload(&self) -> Option<&StoredWorkload> {
        if let Some(Slim::Workload(stored)) = &self.0.slim { Some(stored) } else { None }
    }

    /// The object, if it is an autoscaler of either kind.
    pub fn autoscaler(&self) -> Option<&Autoscaler> {
        match self.0.slim.as_ref()? {
            Slim::HorizontalPodAutoscaler(autoscaler) => Some(&autoscaler.0),
            Slim::ScaledObject(autoscaler) => Some(&autoscaler.0),
            _ => None,
        }
    }
}

impl PartialEq for Fact {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl From<Record> for Fact {
    fn from(record: Record) -> Self {
        Self(Arc::new(record))
    }
}

impl Record {
    pub(crate) fn new(kind: Kind, namespace: &str, name: &str, slim: Option<Slim>) -> Self {
        Self {
            home: ArcIntern::new((kind, namespace.into())),
            name: name.into(),
            slim,
            whole: None,
            weight: 0,
        }
    }

    pub(crate) fn read(
        kind: Kind,
        object: &Value,
        namespace: &str,
        reload: Option<Reload>,
    ) -> Result<Self, FieldError> {
        let name: SmolStr = read_at(object, "metadata.name")?;
        let own_namespace = object["metadata"]["namespace"].as_str().filter(|own| !own.is_empty());
        let namespace = if kind.api().namespaced { own_namespace.unwrap_or(namespace) } else { "" };
        let slim = match kind.adapter().filter(|_| kind != Kind::Pod) {
            None => read_object(kind, object)?,
            Some(adapter) => {
                Some(Slim::Workload(StoredWorkload::new((kind, adapter), object, namespace, reload)?))
            }
        };
        Ok(Self::new(kind, namespace, &name, slim))
    }
}
