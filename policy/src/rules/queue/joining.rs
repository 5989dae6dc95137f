//! YuniKorn keys applications by id alone, and a pod joins one with no placement and no ACL.

use placegate_model::{Kind, Workload};
use placegate_yunikorn::carriers::{QUEUE, USER, full_path};
use placegate_yunikorn::{Placement, User};
use serde_json::json;

use super::membership::member_of;
use super::scheduler::{Held, Scheduler};
use crate::identity::Author;
use crate::pods::Pods;

/// How a pod stands to the application that has its id.
pub(super) enum Standing {
    /// It is not placed again.
    Joins,
    /// It must be able to reach that application's queue by itself.
    OnItsOwn,
    /// Where the application is, and so why the pod may not join it.
    Conflict(String),
}

/// `is_authored` tells whether the pod's author chose the id.
pub(super) fn standing(scheduler: Scheduler, pods: Pods, held: &Held, is_authored: bool) -> Standing {
    let record = held.record;
    if *record.namespace() != *pods.namespace() {
        return Standing::Conflict(format!("in {}", scheduler.context.mention_namespace(record.namespace())));
    }
    // The gate lets workloads share a derived id, but that gives none of them the rights of another.
    let may_join = is_authored || (pods.is_pod() && pods.author.by_controller);
    if !may_join || record.has_ended() || !is_fellow(scheduler, pods, held) {
        return Standing::OnItsOwn;
    }
    if let Some(named) = pods.marks().value(QUEUE).filter(|named| !leads_to(scheduler, named, held)) {
        let theirs = held.queue.as_deref().or(held.named).unwrap_or("that the placement rules gave it");
        return Standing::Conflict(format!(
            "in the queue {theirs} (pod {}), not {named}",
            record.first_name()
        ));
    }
    if comes_from_another_person(scheduler, pods, &held.user) {
        return Standing::Conflict(format!(
            "under the user {} (pod {})",
            held.user.name,
            record.first_name()
        ));
    }
    Standing::Joins
}

/// Whether the first pod has the same member. A workload's own pods are no reason to pass its template.
fn is_fellow(scheduler: Scheduler, pods: Pods, held: &Held) -> bool {
    let record = held.record;
    if pods.is_pod() && (scheduler.section.members.is_empty() || is_sibling(pods, held)) {
        return true;
    }
    let object = json!({"metadata": {"name": record.first_name(), "labels": record.first().labels}});
    let Ok(mut first) = Workload::read(Kind::Pod, &object, pods.namespace(), &|_, _| None) else {
        return false;
    };
    first.owner.clone_from(&record.first().owner);
    let author = Author::of_stored(scheduler.context, &first);
    if !pods.is_pod() && (author.kind, &author.name) == (pods.author.kind, &pods.author.name) {
        return false;
    }
    let position = |pods| member_of(scheduler, pods).found().map(|(position, _)| position);
    Pods::each_of(&first, &author).all(|first| position(first) == position(pods))
}

fn is_sibling(pods: Pods, held: &Held) -> bool {
    pods.author.by_controller && pods.workload.owner == held.record.first().owner
}

fn leads_to(scheduler: Scheduler, named: &str, held: &Held) -> bool {
    let path = Some(full_path(named));
    if path == held.queue || path == held.named.map(full_path) {
        return true;
    }
    let placed = scheduler.place(held.record.namespace(), Some(named), Some(&held.user));
    matches!(placed, Some(Ok(Placement { queue, detour: None })) if Some(&queue) == held.queue.as_ref())
}

fn comes_from_another_person(scheduler: Scheduler, pods: Pods, owner: &User) -> bool {
    let context = scheduler.context;
    let claimed = pods.marks().first(USER).map(|claim| claim.as_user().name);
    if *owner == User::nobody() || claimed.as_ref() == Some(&owner.name) || pods.author.by_controller {
        return false;
    }
    let requester = match (context.request.user, claimed) {
        (Some(requester), _) if !context.request.is_stored() => requester.clone(),
        (_, Some(username)) => crate::request::User { username, groups: Vec::new() },
        (_, None) => return false,
    };
    requester.username != owner.name
        && !requester.is_service_account_of(pods.namespace())
        && !crate::identity::trust::is_trusted(context.policy, &requester)
        && !scheduler.settings.may_act_for_others(&requester.username, &requester.groups)
}
