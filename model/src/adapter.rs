//! What the reader of a workload kind states.

use placegate_k8s::{FieldError, Meta, OwnerReference, Selector};
use serde_json::Value;

use crate::kind::Kind;
use crate::object::{Watch, Webhook};
use crate::workload::{Borrowed, Workload};

/// The object to read, and a way to others of its namespace.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a, 'o> {
    pub(crate) object: &'a Value,
    /// Gives an object whole, if it is known.
    pub(crate) other: &'o dyn Fn(Kind, &str) -> Option<&'a Value>,
    pub(crate) blueprints: Blueprints<'a, 'o>,
}

/// Gives the known objects of a kind from which a controller makes this namespace's pods, by name: runtimes, or the
/// ConfigMap with Knative's settings.
pub type Blueprints<'a, 'o> = &'o dyn Fn(Kind) -> Vec<(&'a str, &'a Value)>;

/// Says what the controller of one kind would do with an object.
pub(crate) trait Adapter {
    /// The paths of the fields that it reads, besides the metadata and the templates. A snapshot keeps just these.
    fn kept(&self, object: &Value) -> String;

    /// Fills in the pod sets, and whatever else sets this kind apart from a service that never replaces its pods.
    fn read<'a>(&self, input: Input<'a, '_>, workload: &mut Workload<'a>) -> Result<(), FieldError>;

    /// The webhooks that the chart registers it for.
    fn webhooks(&self) -> &'static [Webhook] {
        &[Webhook::Validate]
    }

    fn watch(&self) -> Watch {
        Watch::All
    }

    /// Whether an operator runs it, which may give its pods things that the object does not show.
    fn has_operator(&self) -> bool {
        false
    }

    /// The kinds that its controller makes for it.
    fn makes(&self) -> &'static [Kind] {
        &[Kind::Pod]
    }

    /// The service account of its namespace that makes some of its pods, as a Spark driver's makes the executors.
    fn pod_maker(&self, _object: &Value) -> Option<String> {
        None
    }

    /// What its controller selects its pods by.
    fn selector(&self, _object: &Value) -> Result<Option<Selector>, FieldError> {
        Ok(None)
    }

    /// The kinds whose template it can run in place of its own.
    fn borrows_from(&self) -> &'static [Kind] {
        &[]
    }

    /// The workload whose template it runs.
    fn borrowed(&self, _object: &Value) -> Option<Borrowed> {
        None
    }

    /// For a kind that makes workloads through another that is none: a reference to it, from such a workload.
    fn indirect_owner(&self, _made: &Meta) -> Option<OwnerReference> {
        None
    }

    /// For a kind that gives each revision a selector of its own: what selects the pods of them all.
    fn selector_of_revisions(&self, _name: &str) -> Option<Selector> {
        None
    }

    /// Whether an object of this kind will never run again.
    fn has_ended(&self, _object: &Value) -> bool {
        false
    }
}

/// The workload that an object says it was made for.
pub(crate) fn owner_of(meta: &Meta) -> Option<OwnerReference> {
    meta.owner_references.first()?;
    let indirect = Kind::BUILT_IN.iter().find_map(|kind| kind.adapter()?.indirect_owner(meta));
    indirect.or_else(|| meta.controller().cloned())
}
