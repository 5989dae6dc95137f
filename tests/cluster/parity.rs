//! `check` on a snapshot agrees with `--dry-run=server`, for every fixture.

use std::collections::BTreeSet;

use placegate_policy::{Code, Kind, Policy};
use placegate_testbed::{
    Cluster, Gate, Reply, Run, cron_job, documents, eventually, merged, placegate, text,
};
use serde_json::{Value, json};

use crate::stage::{self, ADMINS, Fixture, STAGEHAND, enter_namespace, remove, store};

const AUTHOR: &str = "author";
/// What the server logs as not checked for a new workload, and the warning that `check` gives in its place.
const HELD_BACK: [(&str, &str); 5] = [
    ("a missing PersistentVolumeClaim,", "W_CLAIM_UNUSABLE"),
    ("a missing ResourceClaim,", "W_DEVICE_UNAVAILABLE"),
    ("a missing ResourceClaimTemplate,", "W_DEVICE_UNAVAILABLE"),
    ("a missing workload,", "W_NEIGHBOUR_CONFLICT"),
    ("a missing PodGroup,", "W_PLACEMENT_UNAVAILABLE"),
];

#[test]
fn check_on_a_snapshot_agrees_with_a_server_dry_run_for_every_fixture() {
    let cluster = Cluster::start();
    let (mut gate, stagehand) = stage::set(&cluster);
    let (mut compared, mut disagreements) = (0, Vec::new());
    for Fixture { file, companions, subject } in stage::fixtures(&cluster) {
        println!("{}", file.display());
        // A gate that starts afterwards has nothing stale in its cache.
        gate.while_stopped(|| {
            // It would keep the last fixture's policy in force.
            drop(cluster.within("placegate-system").delete("ConfigMap", "placegate-last-policy"));
            for companion in &companions {
                store(&stagehand, companion);
            }
        });
        enter_namespace(&stagehand, &subject);
        if let Err(difference) = compare(&cluster, &gate, &subject) {
            disagreements.push(format!("{}: {difference}", file.display()));
        }
        companions.iter().rev().for_each(|companion| remove(&stagehand, companion));
        compared += 1;
    }
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    assert!(compared > 0);
}

fn dry_run(cluster: &Cluster, user: &str, object: &Value) -> Reply {
    let client = cluster.as_user(user, &[ADMINS]).dry_run();
    if object["metadata"]["name"].is_string() { client.apply(object) } else { client.create(object) }
}

fn compare(cluster: &Cluster, gate: &Gate, subject: &Value) -> Result<(), String> {
    let snapshot = placegate(&["snapshot"]).env("KUBECONFIG", cluster.kubeconfig()).run("").ok();
    let facts = cluster.scratch().write("snapshot.yaml", &snapshot);
    // A snapshot leaves out most pods, and the server has them.
    let pods: Value =
        cluster.within("").pods("").iter().map(|pod| merged(pod, "{apiVersion: v1, kind: Pod}")).collect();
    let pods = cluster
        .scratch()
        .write("pods.json", &json!({"apiVersion": "v1", "kind": "List", "items": pods}).to_string());
    let check = |output| {
        let arguments = [
            "check",
            "-",
            "--facts",
            &facts,
            "--facts",
            &pods,
            "--as",
            AUTHOR,
            "--as-group",
            ADMINS,
            "--output",
            output,
        ];
        placegate(&arguments).run(&subject.to_string())
    };
    let (offline, server) = (check("json"), dry_run(cluster, AUTHOR, subject));
    let told = format!("{}\n{}", server.message(), server.warnings.join("\n"));
    let log = gate.log();
    let held_back = HELD_BACK.into_iter().filter(|(gap, _)| log.contains(gap)).map(|(_, code)| code);
    let codes = Code::ALL.iter().map(|code| code.as_str());
    let by_server: BTreeSet<_> =
        codes.filter(|code| told.contains(&format!("{code}:"))).chain(held_back).collect();
    let report = offline.json();
    let findings = report["results"][0]["findings"].as_array().into_iter().flatten();
    let by_check: BTreeSet<_> = findings
        .filter(|finding| finding["severity"] != "info")
        // The gate leaves this rule to commands. Its errors still count, since the API server must reject those.
        .filter(|finding| finding["rule"] != "startup" || finding["severity"] == "error")
        .map(|finding| text(finding, "/code"))
        .collect();
    if (server.succeeded(), by_server) != (offline.code == Some(0), by_check) {
        return Err(format!("the server said {} {told}\nand check said {report}", server.status));
    }
    if !server.succeeded() || !Policy::default().kinds().of(subject).is_some_and(Kind::is_workload) {
        return Ok(());
    }
    // Past the gate, `check`'s object gets the server's defaults and nothing else.
    let patched_by_check = dry_run(cluster, STAGEHAND, &documents(&check("yaml").ok())[0]).ok();
    let difference = json_patch::diff(&derivable(&patched_by_check), &derivable(&server.body));
    if difference.is_empty() { Ok(()) } else { Err(format!("the server's object differs by {difference}")) }
}

/// The parts that the gate may patch, less the UID that a Job's labels repeat.
fn derivable(object: &Value) -> Value {
    let parts = json!([object["metadata"]["labels"], object["metadata"]["annotations"], object["spec"]]);
    serde_json::from_str(&parts.to_string().replace(text(object, "/metadata/uid"), "")).unwrap()
}

#[test]
fn a_dry_run_leaves_no_event_and_no_object() {
    let cluster = Cluster::start();
    let gate = Gate::start(&cluster);
    let hasty = |name| merged(cron_job(name), "spec: {startingDeadlineSeconds: 5}");
    cluster.dry_run().create(hasty("tried")).warned("W_DEADLINE_TOO_SHORT");
    // Events are written in order, so one for the dry run would be there before this one's.
    cluster.create(hasty("stored")).warned("W_DEADLINE_TOO_SHORT");
    let events = eventually("there is an Event", || Some(gate.events()).filter(|all| !all.is_empty()));
    let subjects: BTreeSet<_> = events.iter().map(|event| text(event, "/involvedObject/name")).collect();
    assert_eq!(subjects, BTreeSet::from(["stored"]));
    assert_eq!(cluster.get("CronJob", "tried").status, 404);
}
