//! The causes of many workloads at once, for `fleet`. Each object is read once, however many are asked about.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use placegate_k8s::controller_reference;
use placegate_offline::inventory::Object;
use placegate_offline::judge::Purpose;
use placegate_policy::{Cause, Code, FieldError, Kind};
use rayon::prelude::*;
use serde_json::Value;

use super::events::Events;
use super::subject::Subject;
use super::{Evidence, kueue, text, workload};
use crate::fleet::{Fleet, Group};

/// Objects, by the namespace, kind and name of what they were made for.
type Made<'a> = HashMap<[String; 3], Vec<&'a Object>>;

/// What `why` says of each, or else what keeps its next pod from a node. Also gives what could not be read.
pub(crate) fn causes_of_each(fleet: &Fleet, groups: &[&Group]) -> (Vec<Vec<Cause>>, BTreeSet<String>) {
    let (mut witnesses, mut gaps) = (BTreeMap::new(), BTreeSet::new());
    for group in groups {
        witnesses.entry(group.namespace).or_insert_with(|| {
            let Some(reader) = fleet.batch.inventory.reader() else { return Default::default() };
            let (events, unread) = Events::read(reader, group.namespace);
            gaps.extend(unread);
            (events, kueue::Held::read(reader, group.namespace))
        });
    }
    let made = made_in(fleet, |namespace| witnesses.contains_key(namespace));
    let of_one = |group: &&Group| {
        let (namespace, (events, held_by_kueue)) = (group.namespace, &witnesses[group.namespace]);
        let evidence = Evidence {
            judge: fleet.batch.judge(Purpose::Audit),
            namespace,
            events,
            held_by_kueue,
            gaps: RefCell::default(),
        };
        causes(&evidence, &subject(group, &made)).unwrap_or_else(|fault| {
            vec![Cause::new(Code::Unexplained, format!("it cannot be read: {fault}"), "Correct that field.")]
        })
    };
    (groups.par_iter().map(of_one).collect(), gaps)
}

fn causes(evidence: &Evidence, subject: &Subject) -> Result<Vec<Cause>, FieldError> {
    let mut causes = workload::causes(evidence, subject, workload::wanted(evidence, subject)?)?;
    if causes.is_empty() {
        causes = evidence.ask(&subject.object, |gate, request| gate.causes_of_workload(request))?;
        causes
            .retain(|cause| matches!(cause.code, Code::PlacementUnsatisfiable | Code::PlacementUnavailable));
    }
    Ok(causes)
}

/// A pod stands under its own controller, since one that has ended is no member. Any other object stands under its author.
fn made_in(fleet: &Fleet, is_wanted: impl Fn(&str) -> bool + Sync) -> Made<'_> {
    let is_pod = |object: &Object| object.identity.known_kind() == Some(Kind::Pod);
    let key =
        |object: &Object, kind: &str, name: &str| [&object.identity.namespace, kind, name].map(str::to_owned);
    let pods: Vec<_> = fleet
        .batch
        .inventory
        .objects()
        .filter(|object| is_pod(object) && is_wanted(&object.identity.namespace))
        .collect();
    let owned = pods.into_par_iter().filter_map(|pod| {
        let owner = controller_reference(&pod.to_value())?.clone();
        Some((key(pod, text(&owner, "/kind"), text(&owner, "/name")), &**pod))
    });
    let parts =
        fleet.members.iter().filter(|member| member.controls.by_controller && !is_pod(&member.object)).map(
            |member| {
                let (kind, name) = fleet.workload_of(member);
                (key(&member.object, kind, name), &*member.object)
            },
        );
    let mut made = Made::new();
    for (owner, object) in owned.collect::<Vec<_>>().into_iter().chain(parts) {
        made.entry(owner).or_default().push(object);
    }
    made
}

fn subject(group: &Group, made: &Made) -> Subject {
    let kind = group.kind.to_owned();
    if let (true, [(pod, _)]) = (kind == Kind::Pod.name(), &group.pods[..]) {
        let object = pod.object.to_value();
        return Subject { kind, pods: vec![object.clone()], object, parts: Vec::new() };
    }
    let under = |kind: &str, name: &str| {
        made.get(&[group.namespace, kind, name].map(str::to_owned)).into_iter().flatten()
    };
    let of_parts = under(&kind, group.name).flat_map(|part| under(&part.identity.kind, &part.identity.name));
    let made: Vec<Value> = under(&kind, group.name).chain(of_parts).map(|object| object.to_value()).collect();
    Subject::of(kind, group.workload.map(|workload| workload.object.to_value()).unwrap_or_default(), made)
}
