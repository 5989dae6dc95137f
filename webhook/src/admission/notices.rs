//! The Events that a decision calls for. A controller shows its warnings to no one, and an operator's refusals reach
//! only its own log.

use placegate_k8s::{api_group, controller_reference, items};
use placegate_model::Kinds;
use placegate_policy::{Finding, Leniency, Severity, Verdict};
use serde_json::Value;

use super::review::{Review, Verb};
use super::warnings::one_line;
use crate::events::{Claim, Notice};

pub(super) fn of<'a>(
    kinds: &'a Kinds,
    review: &'a Review,
    verdict: &'a Verdict,
) -> impl Iterator<Item = Notice> + 'a {
    let is_real = !review.is_dry_run() && !review.namespace().is_empty();
    verdict
        .findings
        .iter()
        .filter(move |_| is_real)
        .filter_map(move |finding| notice(kinds, review, verdict, finding))
}

fn notice(kinds: &Kinds, review: &Review, verdict: &Verdict, finding: &Finding) -> Option<Notice> {
    let (object, metadata) = (&review.object, &review.object["metadata"]);
    let title = format!("{} {}", object["kind"].as_str()?, review.name());
    let (about, message) = match finding.severity {
        Severity::Warning if verdict.allowed() && metadata["uid"].is_string() => {
            (itself(kinds, review)?, finding.to_string())
        }
        // A controller's pod is judged before the API server gives it a name and a UID.
        Severity::Warning if verdict.allowed() => (owner(kinds, review)?, format!("{title}: {finding}")),
        Severity::Error if is_from_a_controller(review) => {
            (owner(kinds, review)?, format!("{title} was refused: {finding}"))
        }
        _ => return None,
    };
    let stem = metadata["generateName"].as_str().filter(|_| verdict.allowed()).unwrap_or(&about.name);
    // An earlier warning of the same code must not keep a break-glass from being recorded.
    let breaker = (finding.leniency == Some(Leniency::BreakGlass)).then_some(&review.user_info.username);
    let by = breaker.map(|user| format!("Break-glass by {user}: ")).unwrap_or_default();
    Some(Notice {
        subject: format!("{by}{}/{stem}/{}", about.kind.kind, verdict.allowed()),
        about,
        code: finding.code,
        message: one_line(&format!("{by}{message}")),
    })
}

/// By its resource, so that a `Scale` leads to its workload.
fn itself(kinds: &Kinds, review: &Review) -> Option<Claim> {
    let kind = kinds
        .all()
        .map(placegate_model::Kind::api)
        .find(|api| (api.group, api.plural) == review.resource())?;
    Claim::new(kind, review.namespace(), &review.object["metadata"])?.holding(&review.object)
}

fn owner(kinds: &Kinds, review: &Review) -> Option<Claim> {
    let first = || items(&review.object["metadata"]["ownerReferences"]).next();
    let owner: &Value = controller_reference(&review.object).or_else(first)?;
    let kind = kinds.named(api_group(owner["apiVersion"].as_str()?), owner["kind"].as_str()?)?;
    Claim::new(kind.api(), review.namespace(), owner)
}

/// People edit what a controller has made, but they do not create objects that have an owner.
fn is_from_a_controller(review: &Review) -> bool {
    matches!(review.operation, Verb::Create) || review.user_info.username.starts_with("system:")
}
