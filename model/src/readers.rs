//! What each kind's reader says of it. This is where a row of the table meets its file.

use placegate_k8s::{FieldError, Labels, Meta, OwnerReference, Selector, path, read_at};
use serde_json::{Value, json};

use crate::adapter::{Adapter, Blueprints, Input, owner_of};
use crate::keep::{keep_metadata, keep_object, place_at};
use crate::kind::{Kind, Kinds};
use crate::lookup::{Lookup, Target};
use crate::object::{Object, Watch, Webhook};
use crate::table::with_kinds;
use crate::workload::{DEPLOYMENT_REVISION_KEY, Lifetime, Strategy, Switch, Workload};
use crate::{adapters, objects};

enum Reader {
    Object {
        watch: Watch,
        webhooks: &'static [Webhook],
        kept: &'static str,
        keep_more: fn(&Value, &mut Value),
    },
    Workload(&'static dyn Adapter),
}

impl Reader {
    fn of<T: Object>() -> Self {
        Self::Object { watch: T::WATCH, webhooks: T::WEBHOOKS, kept: T::KEPT, keep_more: T::keep_more }
    }
}

macro_rules! define_readers {
    (
        objects { $($object:ident: $group:tt $version:tt $name:tt $plural:tt $namespaced:tt $served:tt => $slim:ident,)* }
        workloads { $($workload:ident: $_group:tt $_version:tt $_name:tt $_plural:tt $_namespaced:tt $_served:tt => $module:ident::$adapter:ident,)* }
    ) => {
        fn reader(kind: Kind) -> Reader {
            match kind {
                $(Kind::$object => Reader::of::<objects::$slim>(),)*
                $(Kind::$workload => Reader::Workload(&adapters::$module::$adapter),)*
                Kind::Declared(declaration) => Reader::Workload(declaration.as_ref()),
            }
        }
    };
}

with_kinds!(define_readers);

impl Kind {
    pub(crate) fn adapter(self) -> Option<&'static dyn Adapter> {
        match reader(self) {
            Reader::Workload(adapter) => Some(adapter),
            Reader::Object { .. } => None,
        }
    }

    /// Whether it is a pod, or makes pods.
    pub fn is_workload(self) -> bool {
        self.adapter().is_some()
    }

    pub fn watch(self) -> Watch {
        match reader(self) {
            Reader::Object { watch, .. } => watch,
            Reader::Workload(_) if self == Self::Pod => objects::RunningPod::WATCH,
            Reader::Workload(adapter) => adapter.watch(),
        }
    }

    /// What the server follows of this kind, and the command line lists.
    pub fn watched(self) -> Vec<Lookup> {
        match self.watch() {
            Watch::All | Watch::Fields(_) => vec![Lookup::everywhere(self)],
            Watch::Names(names) => {
                let named =
                    |name: &&str| Lookup { target: Target::Name((*name).into()), ..Lookup::everywhere(self) };
                names.iter().map(named).collect()
            }
            Watch::OnDemand => Vec::new(),
        }
    }

    pub(crate) fn webhooks(self) -> &'static [Webhook] {
        match reader(self) {
            Reader::Object { webhooks, .. } => webhooks,
            Reader::Workload(adapter) => adapter.webhooks(),
        }
    }

    /// Whether an operator runs it, which may give its pods things that the object does not show.
    pub fn has_operator(self) -> bool {
        self.adapter().is_some_and(Adapter::has_operator)
    }

    /// Whether it is a workload that is never read, and is known only from the references of its pods.
    pub fn is_opaque(self) -> bool {
        self.is_workload() && self.watch() == Watch::OnDemand
    }

    /// A reference that is worked out from a label, and so has no UID.
    pub(crate) fn reference_to(self, name: &str) -> OwnerReference {
        OwnerReference::to_controller(&self.api().api_version(), self.name(), name, "")
    }

    /// Whether it has a `scale` subresource, at which an autoscaler can aim.
    pub fn is_scalable(self) -> bool {
        self.webhooks().contains(&Webhook::Scale)
    }

    /// Whether its controller ties each pod to a node itself, and loops if anyone else does.
    pub fn runs_on_each_node(self) -> bool {
        self == Self::DaemonSet
    }

    /// Whether it can run the template of a workload of that kind.
    pub fn borrows_from(self, lender: Self) -> bool {
        self.adapter().is_some_and(|adapter| adapter.borrows_from().contains(&lender))
    }

    /// Whether an object of this kind will never run again.
    pub fn has_ended(self, object: &Value) -> bool {
        self.adapter().is_some_and(|adapter| adapter.has_ended(object))
    }

    /// For a kind that gives each revision a selector of its own: what selects the pods of them all.
    pub fn selector_of_revisions(self, name: &str) -> Option<Selector> {
        self.adapter()?.selector_of_revisions(name)
    }

    /// For whoever may list pods but not their owners: a Deployment names each ReplicaSet after itself and the hash.
    pub fn implied_owner<'n>(self, name: &'n str, pod_labels: &Labels) -> Option<(Self, &'n str)> {
        let hash = pod_labels.value(DEPLOYMENT_REVISION_KEY).filter(|_| self == Self::ReplicaSet)?;
        Some((Self::Deployment, name.strip_suffix(hash)?.strip_suffix('-')?))
    }

    /// The fields of an object that rules read. `keep_pod_spec` does the same for each pod spec in it.
    pub fn keep(self, object: &Value, keep_pod_spec: impl Fn(&Value) -> Value) -> Value {
        let adapter = match reader(self) {
            Reader::Workload(adapter) => adapter,
            Reader::Object { kept, keep_more, .. } => {
                let mut kept = keep_object(object, kept);
                keep_more(object, &mut kept);
                return kept;
            }
        };
        let mut kept = keep_object(object, &adapter.kept(object));
        let pod_sets = Workload::read(self, object, "", &|_, _| None).map(|read| read.pod_sets);
        for set in pod_sets.iter().flatten().filter(|set| set.is_written) {
            let template = path::get(object, &set.path);
            if set.path.is_empty() {
                kept["spec"] = keep_pod_spec(&template["spec"]);
            } else if template.is_object() {
                *place_at(&mut kept, &set.path) = json!({"metadata": keep_metadata(&template["metadata"]), "spec": keep_pod_spec(&template["spec"])});
            }
        }
        kept
    }
}

impl Kinds {
    /// The kind of an owner, if its controller really makes objects of the kind `made`. These pairs hold no loop, so
    /// following them ends.
    pub fn maker(&self, owner: &OwnerReference, made: Kind) -> Option<Kind> {
        let kind = self.named(owner.group(), owner.kind())?;
        kind.adapter()?.makes().contains(&made).then_some(kind)
    }
}

impl<'a> Workload<'a> {
    /// Reads an object of a workload kind. `other` gives another object of its namespace whole, if that is known.
    pub fn read(
        kind: Kind,
        object: &'a Value,
        namespace: &str,
        other: &dyn Fn(Kind, &str) -> Option<&'a Value>,
    ) -> Result<Self, FieldError> {
        Self::read_with(kind, object, namespace, other, &|_| Vec::new())
    }

    /// The same, with the runtimes and settings that its controller would use.
    pub fn read_with(
        kind: Kind,
        object: &'a Value,
        namespace: &str,
        other: &dyn Fn(Kind, &str) -> Option<&'a Value>,
        blueprints: Blueprints<'a, '_>,
    ) -> Result<Self, FieldError> {
        let adapter = kind.adapter().ok_or_else(|| FieldError::new("kind", "it makes no pods"))?;
        let meta: Meta = read_at(object, "metadata")?;
        let mut workload = Self {
            kind,
            namespace: namespace.to_owned(),
            owner: owner_of(&meta),
            meta,
            pod_sets: Vec::new(),
            lifetime: Lifetime::Service,
            strategy: Strategy::Manual,
            revisions_apart: None,
            switch: None,
            borrowed: None,
            hold: None,
            scale_down_deletes: None,
            second_copy: None,
            unread: Vec::new(),
        };
        adapter.read(Input { object, other, blueprints }, &mut workload)?;
        workload.restore_parked_count();
        Ok(workload)
    }

    /// A parked workload is judged as it would run, so that unparking is never the first failure.
    fn restore_parked_count(&mut self) {
        let is_stopped =
            matches!(self.switch, Some(Switch::Replicas { count: 0, .. })) && self.parked().is_some();
        if let (Some(count), [set]) = (self.parked_count().filter(|_| is_stopped), &mut self.pod_sets[..]) {
            set.count = count;
        }
    }
}
