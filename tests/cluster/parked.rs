//! Parking, soft placement, and what `status` shows of the policy.

use placegate_testbed::{Cluster, Gate, Run, cron_job, deployment, merged, placegate, wait_until};
use serde_json::{Value, json};

use crate::pins::{status, two_sites, with_spec};

const PARK: &str = "metadata: {annotations: {placegate.io/parked: closed for the summer}}";
const UNPARK: &str = "metadata: {annotations: {placegate.io/parked: null}}";

fn counts(workload: &Value) -> (Option<u64>, Option<&str>) {
    (
        workload["spec"]["replicas"].as_u64(),
        workload["metadata"]["annotations"]["placegate.io/parked-replicas"].as_str(),
    )
}

#[test]
fn a_parked_deployment_stops_stays_stopped_and_comes_back_as_it_was() {
    let cluster = two_sites();
    let _gate = Gate::start(&cluster);
    let running = cluster.create(deployment("forum", 3)).clean();
    cluster.wait_for_rollout("forum");

    let parked = cluster.patch("Deployment", "forum", PARK).clean();
    assert_eq!(counts(&parked), (Some(0), Some("3")));
    assert_eq!(merged(parked["spec"].clone(), json!({"replicas": 3})), running["spec"]);
    wait_until("its pods are gone", || cluster.pods("app=forum").is_empty());
    assert_eq!(
        status(&cluster)["parked"],
        json!([{"workload": "default/Deployment/forum", "reason": "closed for the summer", "replicas": 3}])
    );

    let message = cluster.patch("Deployment", "forum/scale", "spec: {replicas: 1}").refused("E_PARKED");
    assert!(message.contains("closed for the summer"), "{message}");
    cluster
        .patch(
            "Deployment",
            "forum",
            "spec: {template: {metadata: {annotations: {placegate.io/across: node}}}}",
        )
        .ok();
    cluster.patch("Deployment", "forum", "spec: {replicas: 4}").refused("E_PLACEMENT_UNSATISFIABLE");

    assert_eq!(counts(&cluster.patch("Deployment", "forum", UNPARK).ok()), (Some(3), None));
    cluster.wait_for_rollout("forum");
    assert_eq!(cluster.pods("app=forum").len(), 3);
}

#[test]
fn a_rollback_neither_unparks_nor_parks() {
    let cluster = two_sites();
    let _gate = Gate::start(&cluster);
    let revision = |number: &str| {
        wait_until("the controller has seen it", || {
            let stored = cluster.get("Deployment", "forum").ok();
            stored["metadata"]["annotations"]["deployment.kubernetes.io/revision"] == number
                && stored["status"]["observedGeneration"] == stored["metadata"]["generation"]
        });
    };
    let undo = || {
        cluster.kubectl(&["rollout", "undo", "deployment/forum"], "").ok();
        cluster.get("Deployment", "forum").ok()
    };
    cluster.create(deployment("forum", 2)).ok();
    revision("1");
    cluster.patch("Deployment", "forum", "spec: {template: {metadata: {annotations: {version: b}}}}").ok();
    revision("2");
    cluster.patch("Deployment", "forum", PARK).ok();
    revision("2");

    let undone = undo();
    assert_eq!(undone["spec"]["template"]["metadata"]["annotations"], Value::Null);
    assert_eq!(counts(&undone), (Some(0), Some("2")));
    revision("3");
    // From here on, both ReplicaSets carry the annotations.
    cluster.patch("Deployment", "forum", "spec: {replicas: 3}").ok();
    revision("3");
    assert_eq!(counts(&undo()), (Some(0), Some("3")));
    revision("4");
    assert_eq!(counts(&cluster.patch("Deployment", "forum", UNPARK).ok()), (Some(3), None));
    assert_eq!(counts(&undo()), (Some(3), None));
}

#[test]
fn applying_a_parked_manifest_again_keeps_it_parked() {
    let cluster = Cluster::start();
    let _gate = Gate::start(&cluster);
    for (name, flags) in [("client", ["apply", "--overwrite"]), ("server", ["apply", "--server-side"])] {
        let apply = |manifest: Value| {
            cluster
                .kubectl(&[&flags[..], &["--validate=false", "-f", "-"]].concat(), &manifest.to_string())
                .ok();
            cluster.get("Deployment", name).ok()
        };
        for replicas in [2, 2, 5] {
            let stored = apply(merged(deployment(name, replicas), PARK));
            assert_eq!(counts(&stored), (Some(0), Some(replicas.to_string().as_str())), "{name}");
        }
        assert_eq!(counts(&apply(deployment(name, 5))), (Some(5), None), "{name}");
    }
}

#[test]
fn a_parked_cron_job_is_suspended_and_resumes_only_if_it_ran_before() {
    let cluster = Cluster::start();
    let _gate = Gate::start(&cluster);
    for (name, was_suspended) in [("running", false), ("suspended", true)] {
        cluster.create(merged(cron_job(name), json!({"spec": {"suspend": was_suspended}}))).clean();
        assert_eq!(cluster.patch("CronJob", name, PARK).clean()["spec"]["suspend"], true);
        assert_eq!(cluster.patch("CronJob", name, UNPARK).clean()["spec"]["suspend"], was_suspended);
    }
}

#[test]
fn preferences_are_refused_only_once_soft_placement_is_turned_on() {
    let cluster = Cluster::start();
    let gate = Gate::start(&cluster);
    let soft = || {
        with_spec(
            "web",
            2,
            "{topologySpreadConstraints: [{maxSkew: 1, topologyKey: site, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}]}",
        )
    };
    cluster.dry_run().create(soft()).clean();
    gate.set_policy("rules: {soft-placement: enforce}");
    cluster.create(soft()).refused("E_SOFT_PLACEMENT");
}

#[test]
fn status_shows_the_policy_in_force_and_every_exception() {
    let cluster = Cluster::start();
    let gate = Gate::start(&cluster);
    assert_eq!(status(&cluster)["policy"]["source"], "default");
    let exception = |reason: &str, days: i64| {
        let until = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * days);
        json!({"rule": "acme", "reason": reason, "until": until.strftime("%F").to_string()})
    };
    gate.set_policy(json!({"rules": {"rollout": false}, "exceptions": [exception("over", -2), exception("soon\u{1b}[2J", 5), exception("later", 90)]}));

    let shown = status(&cluster);
    assert_eq!(
        shown["policy"]["digest"],
        cluster.get("SchedulingPolicy", "default").ok()["status"]["digest"]
    );
    assert_eq!(shown["policy"]["rules"]["rollout"], "off");
    let lapsed: Vec<_> =
        shown["exceptions"].as_array().unwrap().iter().map(|exception| &exception["lapsed"]).collect();
    assert_eq!(lapsed, [true, false, false]);
    let tables = placegate(&["status"]).env("KUBECONFIG", cluster.kubeconfig()).run("").ok();
    assert!(
        tables.contains("Cordons: none") && tables.contains("soon\\u{1b}[2J") && tables.contains("later"),
        "{tables}"
    );
}

#[test]
fn parking_is_refused_where_scaling_to_zero_deletes_the_claims() {
    let cluster = two_sites();
    let claims = "{kind: StatefulSet, spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, \
        volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}";
    let start = |name: &str| {
        cluster.create(merged(deployment(name, 1), claims)).ok();
        wait_until("it has its pod", || !cluster.pods(&format!("app={name}")).is_empty());
    };
    let claim = |name: &str| cluster.get("PersistentVolumeClaim", &format!("data-{name}-0"));
    start("control");
    cluster.patch("StatefulSet", "control", "spec: {replicas: 0}").ok();
    wait_until("its claim is given to the pod, to go with it", || {
        let claim = claim("control");
        claim.status == 404 || claim.body["metadata"]["ownerReferences"][0]["kind"] == "Pod"
    });

    let _gate = Gate::start(&cluster);
    start("db");
    let message = cluster.patch("StatefulSet", "db", PARK).refused("E_PARKING_UNSAFE");
    assert!(message.contains("whenScaled"), "{message}");
    cluster
        .patch("StatefulSet", "db", "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}}")
        .ok();
    assert_eq!(counts(&cluster.patch("StatefulSet", "db", PARK).ok()), (Some(0), Some("1")));
    wait_until("its pod is gone", || cluster.pods("app=db").is_empty());
    let kept = claim("db").ok()["metadata"].take();
    assert!(kept["deletionTimestamp"].is_null() && kept["ownerReferences"].is_null(), "{kept}");
}

#[test]
fn keda_wakes_a_workload_beyond_its_room_unless_it_is_parked() {
    let cluster = two_sites();
    let _gate = Gate::start(&cluster);
    let across = "spec: {template: {metadata: {annotations: {placegate.io/across: node}}}}";
    cluster.create(merged(with_spec("worker", 0, "{nodeSelector: {site: home}}"), across)).ok();
    let keda = cluster.as_user("system:serviceaccount:keda:keda-operator", &["system:masters"]);
    cluster.patch("Deployment", "worker/scale", "spec: {replicas: 3}").refused("E_PLACEMENT_UNSATISFIABLE");
    keda.patch("Deployment", "worker/scale", "spec: {replicas: 3}").warned("E_PLACEMENT_UNSATISFIABLE");
    wait_until("two of the three run", || {
        cluster.nodes_of("app=worker").ends_with(&["a".into(), "b".into()])
    });

    cluster.patch("Deployment", "worker", PARK).ok();
    keda.patch("Deployment", "worker/scale", "spec: {replicas: 1}").refused("E_PARKED");
}
