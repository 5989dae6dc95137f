//! What a case can ask of the engine.

use std::collections::BTreeSet;

use placegate_policy::{Boundaries, Cause, FieldError, Finding, Landing, Lookup, Request, Verdict};
use serde_json::{Value, json};

use super::setting::Setting;
use crate::support::{create, namespace_of, now};

pub(super) enum Answer {
    Json(Value),
    Lines(Vec<String>),
}

use Answer::{Json, Lines};

type Question = fn(&Setting) -> Answer;

pub(super) const QUESTIONS: [(&str, Question); 18] = [
    ("findings", |it| Lines(verdict(it).findings.iter().map(worded).collect())),
    ("warnedAtMutation", |it| {
        Lines(it.world.gate().mutate(&it.request()).unwrap().findings.iter().map(worded).collect())
    }),
    ("notChecked", not_checked),
    ("verdict", outcome),
    ("reads", reads),
    ("admitted", |it| Json(it.world.gate().check(&it.request()).unwrap().object.into_owned())),
    ("changes", changes),
    ("explained", explained),
    ("causes", |it| causes(it.world.gate().causes_of_pod(&it.request()))),
    ("workloadCauses", |it| causes(it.world.gate().causes_of_workload(&it.request()))),
    ("startupCauses", |it| causes(it.world.gate().causes_at_startup(&it.request()))),
    ("reach", |it| described(it.world.gate().reach(&it.request()).unwrap().1)),
    ("controls", controls),
    ("landings", landings),
    ("queues", queues),
    ("misplaced", |it| described(it.world.gate().misplaced_pods(now()).unwrap().into_iter().flatten())),
    ("boundaries", boundaries),
    ("summary", summary),
];

fn verdict(it: &Setting) -> Verdict {
    match &it.given.failing[..] {
        [] => it.world.check(&it.request()),
        kinds => it
            .world
            .check_while_failing(&it.request(), |lookup| kinds.iter().any(|kind| kind == lookup.kind.name())),
    }
}

/// `E_PARKED at spec.replicas [Warning, Mode]: the message. The help.`
fn worded(Finding { code, path, severity, leniency, message, help, .. }: &Finding) -> String {
    let why = leniency.map(|leniency| format!(", {leniency:?}")).unwrap_or_default();
    format!("{code} at {path} [{severity:?}{why}]: {message}. {help}")
}

fn described<T: std::fmt::Debug>(all: impl IntoIterator<Item = T>) -> Answer {
    Lines(all.into_iter().map(|one| format!("{one:?}").replace('"', "")).collect())
}

fn not_checked(it: &Setting) -> Answer {
    let gaps = verdict(it).not_checked.into_iter().map(|gap| {
        let told = if gap.tells_requester { " [told]" } else { "" };
        format!("{}: {}; {}{told}", gap.rule, gap.reason, gap.remedy.unwrap_or("no remedy"))
    });
    Lines(gaps.collect())
}

fn outcome(it: &Setting) -> Answer {
    let verdict = verdict(it);
    Json(json!({
        "allowed": verdict.allowed(), "examined": verdict.examined, "passedOver": verdict.passed_over,
        "lenient": verdict.has_lenient_mode, "wouldRefuse": verdict.findings.iter().any(Finding::would_refuse),
        "patched": !verdict.patch.is_empty(),
    }))
}

fn reads(it: &Setting) -> Answer {
    let lookups: BTreeSet<_> = verdict(it).lookups().map(Lookup::to_string).collect();
    Lines(lookups.into_iter().collect())
}

/// Of the object itself, and of the pods that it would make.
fn changes(it: &Setting) -> Answer {
    let of_pods = it.world.gate().explain(&it.request()).unwrap().into_iter().flat_map(|set| set.changes);
    let all = verdict(it).changes.into_iter().chain(of_pods.filter(|_| it.request().object["kind"] != "Pod"));
    Lines(
        all.map(|one| format!("{} sets {} to {}: {}", one.rule, one.path, json!(one.value), one.reason))
            .collect(),
    )
}

fn explained(it: &Setting) -> Answer {
    let sets = it.world.gate().explain(&it.request()).unwrap().into_iter().map(|set| {
        json!({
            "podSet": set.pod_set, "constraints": set.constraints, "nodes": set.nodes, "queue": set.queue,
            "eligible": set.eligible_nodes().collect::<Value>(), "pod": set.pod,
        })
    });
    Json(sets.collect())
}

fn causes(found: Result<(Verdict, Vec<Cause>), FieldError>) -> Answer {
    let line = |(index, cause): (usize, Cause)| {
        format!("{}. {}: {}. {}", index + 1, cause.code, cause.message, cause.help)
    };
    Lines(found.unwrap().1.into_iter().enumerate().map(line).collect())
}

fn controls(it: &Setting) -> Answer {
    let (gate, request) = (it.world.gate(), it.request());
    let Lines(mut lines) = described(gate.controls(&request).unwrap()) else { unreachable!() };
    lines.extend(gate.is_outdated(&request).then(|| "outdated".to_owned()));
    Lines(lines)
}

/// Evicts every pod of the drained nodes, and then replaces each in the order of the facts.
fn landings(it: &Setting) -> Answer {
    let (gate, nodes) = (it.world.gate(), it.given.drain.iter().map(String::as_str).collect::<BTreeSet<_>>());
    let is_evicted =
        |pod: &&Value| pod["kind"] == "Pod" && nodes.iter().any(|node| pod["spec"]["nodeName"] == *node);
    let name = |pod: &Value| pod["metadata"]["name"].as_str().unwrap().to_owned();
    let mut lines = gate.drain(&nodes, |drain| {
        it.facts.iter().filter(is_evicted).for_each(|pod| drain.evict(namespace_of(pod), &name(pod)));
        let replace = |pod: &Value| {
            let mut next = pod.clone();
            next["spec"].as_object_mut().unwrap().remove("nodeName");
            let request = Request { operation: placegate_policy::Operation::Stored, ..create(&next) };
            let landing: Landing = drain.replace(&request, it.given.pick).unwrap();
            format!("{} {landing:?}", name(pod)).replace('"', "")
        };
        it.facts.iter().filter(is_evicted).map(replace).collect::<Vec<_>>()
    });
    lines.extend(gate.volumes_only_on(&nodes).iter().map(|(name, _)| format!("volume {name} stays")));
    Lines(lines)
}

fn queues(it: &Setting) -> Answer {
    let gate = it.world.gate();
    let leaves = gate.queues(it.request().namespace, it.user.as_ref(), now()).unwrap();
    Json(json!({"leaves": leaves, "loads": gate.queue_loads(now())}))
}

fn boundaries(it: &Setting) -> Answer {
    let Boundaries { pods, pod_updates, workloads, parkable_workloads } =
        Boundaries::of(&it.world.policy, &it.world.facts);
    Lines(vec![
        format!("pods: {pods}"),
        format!("podUpdates: {pod_updates}"),
        format!("workloads: {workloads}"),
        format!("parkable: {parkable_workloads}"),
    ])
}

fn summary(it: &Setting) -> Answer {
    let policy = &it.world.policy;
    let exceptions = policy.exceptions().map(|one| {
        json!([one.rule, one.reason, one.until.map(|(written, at)| [written.to_owned(), at.to_string()])])
    });
    Json(json!({
        "modes": policy.rule_modes().collect::<Value>(), "pins": policy.pins().collect::<Vec<_>>(),
        "exceptions": exceptions.collect::<Value>(), "builtIn": policy.is_built_in(), "yunikorn": policy.yunikorn_namespace(),
    }))
}
