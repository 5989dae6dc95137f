//! The rules. To add one, write its module and put one line in the list below.

mod acme;
mod parked;
mod placement;
mod priority;
mod queue;
mod revision_scope;
mod rollout;
mod soft_placement;
mod start_deadline;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::context::{Context, Occasion};
use crate::edit::Edits;
use crate::finding::Report;
use crate::verdict::Explanation;
use crate::workload::Workload;

macro_rules! rules {
    ($($name:literal => $module:ident::$variant:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
        pub(crate) enum RuleName {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl RuleName {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(crate) fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn rule(self) -> &'static dyn Rule {
                match self {
                    $(Self::$variant => &$module::$variant,)*
                }
            }
        }
    };
}

rules! {
    "queue" => queue::Queue,
    "revision-scope" => revision_scope::RevisionScope,
    "start-deadline" => start_deadline::StartDeadline,
    "priority" => priority::Priority,
    "acme" => acme::Acme,
    "placement" => placement::Placement,
    "rollout" => rollout::Rollout,
    "parked" => parked::Parked,
    "soft-placement" => soft_placement::SoftPlacement,
}

/// A rule states what it derives and what it finds. The gate does the rest for all rules alike: modes,
/// exceptions, leniency to trusted controllers, and the comparison of an update with the old object.
pub(crate) trait Rule {
    /// Derives the workload's own fields, on create and update. Pointers start at the workload.
    fn derive_workload(&self, _context: &Context, _workload: &Workload, _edits: &mut Edits) {}

    /// Derives fields of the pod. Pointers start at the pod. Only a real pod is ever patched, on create; for
    /// a template the edits just shape the pod that is judged.
    fn derive_pod(&self, _context: &Context, _workload: &Workload, _edits: &mut Edits) {}

    /// Judges a workload or a new pod. The pod already has this rule's edits, and those of every enforced rule.
    fn judge(&self, context: &Context, workload: &Workload, report: &mut Report);

    /// Whether `judge` runs when the request is about something else than the workload itself.
    fn judges_on(&self, _occasion: Occasion) -> bool {
        false
    }

    /// Judges a change to a live pod, for which `judge` does not run.
    fn judge_pod_update(&self, _context: &Context, _old: &Workload, _new: &Workload, _report: &mut Report) {}

    /// Judges an object that is no workload, in any scope. Tells whether it is one that this rule reads.
    fn judge_object(&self, _context: &Context, _object: &Value, _report: &mut Report) -> bool {
        false
    }

    /// Adds this rule's part to `placegate explain`. It runs even when the rule is off.
    fn explain(&self, _context: &Context, _workload: &Workload, _explanation: &mut Explanation) {}
}
