//! One object, reduced to what rules read of it.

use std::sync::Arc;

use placegate_k8s::{FieldError, read_at};
use serde_json::Value;

use crate::kind::Kind;
use crate::object::Object;
use crate::objects::{self, Autoscaler, RunningPod};
use crate::stored::{Reload, StoredWorkload};
use crate::table::with_kinds;

/// An object that is ready to go into [`Facts`](crate::Facts).
#[derive(Clone, Debug)]
pub struct Fact {
    pub(crate) kind: Kind,
    /// Empty for a cluster-wide kind.
    pub(crate) namespace: Arc<str>,
    pub(crate) name: Arc<str>,
    /// `None` for an object that no rule cares about.
    pub(crate) slim: Option<Slim>,
    pub(crate) whole: Option<Arc<Value>>,
    /// What it takes of its namespace's share of a cache, in bytes. Nothing outside a server's cache counts.
    pub(crate) weight: usize,
}

/// The slim form of one kind, by which it can be asked for.
pub trait FactType: Sized + 'static {
    const KIND: Kind;

    fn within(slim: &Slim) -> Option<&Arc<Self>>;
}

macro_rules! fact_type {
    ($kind:ident, $slim:ident) => {
        impl FactType for objects::$slim {
            const KIND: Kind = Kind::$kind;

            fn within(slim: &Slim) -> Option<&Arc<Self>> {
                if let Slim::$kind(inner) = slim { Some(inner) } else { None }
            }
        }
    };
}

macro_rules! define_slim {
    (objects { $($kind:ident: $group:tt $version:tt $name:tt $plural:tt $namespaced:tt $served:tt => $slim:ident,)* } workloads $workloads:tt) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Slim {
            $($kind(Arc<objects::$slim>),)*
            Pod(Arc<RunningPod>),
            Workload(Arc<StoredWorkload>),
            /// It exists, and there is no room to keep more than that.
            LeftOut,
        }

        $(fact_type!($kind, $slim);)*

        /// Reads an object that makes no other pods.
        fn read_object(kind: Kind, object: &Value) -> Result<Option<Slim>, FieldError> {
            Ok(match kind {
                $(Kind::$kind => <objects::$slim>::read(object)?.map(Arc::new).map(Slim::$kind),)*
                Kind::Pod => RunningPod::read(object)?.map(Arc::new).map(Slim::Pod),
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
        Self::read(kind, object, namespace, None)
    }

    /// As [`slim`](Self::slim), for a caller that holds the object anyway, and gives it again through `reload`.
    pub fn reloadable(
        kind: Kind,
        object: &Value,
        namespace: &str,
        reload: impl Fn() -> Value + Send + Sync + 'static,
    ) -> Result<Self, FieldError> {
        Self::read(kind, object, namespace, Some(Arc::new(reload)))
    }

    /// Reads an object, and keeps it whole where a rule may need that.
    pub fn whole(kind: Kind, object: &Arc<Value>, namespace: &str) -> Result<Self, FieldError> {
        let held = Arc::clone(object);
        let fact = Self::reloadable(kind, object, namespace, move || Value::clone(&held))?;
        Ok(Self { whole: Self::is_ever_needed_whole(kind).then(|| Arc::clone(object)), ..fact })
    }

    /// Whether a rule may need more of such an object than its slim form holds.
    pub fn is_ever_needed_whole(kind: Kind) -> bool {
        kind.is_workload() || kind == Kind::ConfigMap
    }

    fn read(kind: Kind, object: &Value, namespace: &str, reload: Option<Reload>) -> Result<Self, FieldError> {
        let name: String = read_at(object, "metadata.name")?;
        let own_namespace = object["metadata"]["namespace"].as_str().filter(|own| !own.is_empty());
        let namespace: Arc<str> =
            if kind.api().namespaced { own_namespace.unwrap_or(namespace) } else { "" }.into();
        let slim = match kind.adapter().filter(|_| kind != Kind::Pod) {
            None => read_object(kind, object)?,
            Some(adapter) => Some(Slim::Workload(Arc::new(StoredWorkload::new(
                (kind, adapter),
                object,
                &namespace,
                reload,
            )?))),
        };
        Ok(Self { kind, namespace, name: name.into(), slim, whole: None, weight: 0 })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The slim form, if the object is of that kind and matters.
    pub fn get<T: FactType>(&self) -> Option<&T> {
        T::within(self.slim.as_ref()?).map(Arc::as_ref)
    }

    /// The object, if it is an autoscaler of either kind.
    pub fn autoscaler(&self) -> Option<&Autoscaler> {
        match self.slim.as_ref()? {
            Slim::HorizontalPodAutoscaler(autoscaler) => Some(&autoscaler.0),
            Slim::ScaledObject(autoscaler) => Some(&autoscaler.0),
            _ => None,
        }
    }
}
