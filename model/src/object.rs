//! What the reader of a kind states, if that kind is no workload.

use placegate_k8s::FieldError;
use serde_json::Value;

/// The slim form in which the objects of one kind are kept.
pub(crate) trait Object: Sized {
    /// The paths of the fields that [`read`](Self::read) needs, besides the metadata. A snapshot keeps just these.
    const KEPT: &str;
    const WATCH: Watch = Watch::All;
    /// The webhooks that the chart registers it for.
    const WEBHOOKS: &[Webhook] = &[];

    /// `None` for an object that no rule cares about.
    fn read(object: &Value) -> Result<Option<Self>, FieldError>;

    /// Adds to a snapshot's copy what a path cannot describe.
    fn keep_more(_object: &Value, _kept: &mut Value) {}
}

/// Which objects of a kind the server follows, and the command line lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    All,
    /// Those that match this field selector.
    Fields(&'static str),
    /// Those of these names, in any namespace. Any other is read when a rule asks for it.
    Names(&'static [&'static str]),
    /// None. Each is read when a rule asks for it.
    OnDemand,
}

/// When the API server calls the gate for a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Webhook {
    /// Its own fields may be patched.
    Mutate,
    Validate,
    /// It has a `scale` subresource.
    Scale,
    /// It can only be warned of, so the webhook fails open.
    Advise,
}

impl Webhook {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Mutate => "mutate",
            Self::Validate => "validate",
            Self::Scale => "scale",
            Self::Advise => "advise",
        }
    }
}

/// When someone last wrote an object, in seconds since 1970.
pub(crate) fn last_written(object: &Value) -> Option<i64> {
    let times =
        placegate_k8s::items(&object["metadata"]["managedFields"]).filter_map(|entry| entry["time"].as_str());
    times.filter_map(|time| time.parse().ok()).map(jiff::Timestamp::as_second).max()
}
