//! Two replicas under continuous load, through everything that an operator or the calendar does to them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use placegate_testbed::{Client, Cluster, Gate, GateOptions, Run, fleet, placegate, pod, text, wait_until};
use serde_json::{Value, json};

const CLASSES: [&str; 2] = ["data", "standard"];

/// Creates pods without pause, and notes each that failed or was stored without its class.
#[derive(Default)]
struct Load {
    stop: AtomicBool,
    /// Odd while the API server is down or starting, when it fails requests by itself.
    outages: AtomicU32,
    created: AtomicU32,
    faults: Mutex<Vec<String>>,
}

impl Load {
    fn run(&self, client: &Client, worker: &str) {
        for number in (0..u32::MAX).take_while(|_| !self.stop.load(SeqCst)) {
            let before = self.outages.load(SeqCst);
            let reply = client.create(pod(&format!("{worker}-{number}")));
            let in_outage = before % 2 == 1 || before != self.outages.load(SeqCst);
            if CLASSES.contains(&text(&reply.body, "/spec/priorityClassName")) {
                self.created.fetch_add(1, SeqCst);
            } else if reply.succeeded() || !in_outage || is_the_gates_doing(reply.message()) {
                self.faults.lock().expect("no panic").push(reply.body.to_string());
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    fn assert_unharmed_by(&self, event: &str) {
        let target = self.created.load(SeqCst) + 20;
        wait_until("more pods are created", || {
            let faults = self.faults.lock().expect("no panic").clone();
            assert!(
                faults.is_empty(),
                "{} requests suffered from {event}; first: {}",
                faults.len(),
                faults[0]
            );
            self.created.load(SeqCst) >= target
        });
    }
}

/// While the API server restarts requests fail anyway, but not by a refusal, a bad certificate or a bad answer.
fn is_the_gates_doing(message: &str) -> bool {
    let of_a_call = ["x509", "deadline exceeded", "unable to handle", "an error on the server"];
    message.contains("denied the request")
        || message.contains("failed calling webhook") && of_a_call.iter().any(|cause| message.contains(cause))
}

/// Stops the workers even when an assertion fails, since their scope waits for them.
struct StopOnDrop<'a>(&'a Load);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop.store(true, SeqCst);
    }
}

#[test]
fn no_pod_fails_or_misses_its_mutation_through_reloads_rotations_and_restarts() {
    let cluster = Cluster::start();
    cluster.apply_all(&fleet::read("priority-classes.yaml"));
    let options = GateOptions { replicas: 2, flags: &["--drain-seconds=2"], ..GateOptions::default() };
    let mut gate = Gate::start_with(&cluster, options);
    gate.set_policy(numbered_policy(0));

    let load = Load::default();
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(&load);
        for worker in ["first", "second"] {
            scope.spawn(|| load.run(&cluster, worker));
        }
        for number in 1..=50 {
            gate.set_policy(numbered_policy(number));
        }
        load.assert_unharmed_by("policy reloads");

        renew_leaf(&cluster, &gate);
        load.assert_unharmed_by("the leaf's renewal");

        rotate_ca(&cluster);
        load.assert_unharmed_by("the CA's rotation");

        gate.roll();
        load.assert_unharmed_by("the rolling restart");

        load.outages.fetch_add(1, SeqCst);
        cluster.restart_api_server();
        load.outages.fetch_add(1, SeqCst);
        load.assert_unharmed_by("the API server's restart");

        gate.set_policy(numbered_policy(51));
        load.assert_unharmed_by("a reload after that restart");
    });
}

fn numbered_policy(number: usize) -> Value {
    json!({"priority": [{"className": CLASSES[number % 2]}], "startDeadline": {"seconds": 100 + number}})
}

fn stored(cluster: &Cluster, key: &str) -> String {
    let secret = cluster.within("placegate-system").get("Secret", "placegate-tls").ok();
    let bytes = BASE64_STANDARD.decode(text(&secret, &format!("/data/{key}"))).expect("base64");
    String::from_utf8(bytes).expect("PEM")
}

/// Stores a valid leaf that is about to expire, and waits until both replicas serve its successor.
fn renew_leaf(cluster: &Cluster, gate: &Gate) {
    let authority = stored(cluster, "ca.crt");
    let authority_key = rcgen::KeyPair::from_pem(&stored(cluster, "ca.key")).expect("the CA's key");
    let issuer = rcgen::Issuer::from_ca_cert_pem(&authority, authority_key).expect("the CA");
    let names = ["", ".placegate-system", ".placegate-system.svc", ".placegate-system.svc.cluster.local"];
    let mut leaf =
        rcgen::CertificateParams::new(names.map(|rest| format!("placegate{rest}"))).expect("names");
    let now = std::time::UNIX_EPOCH.elapsed().expect("a clock after 1970");
    let soon = now + Duration::from_hours(1);
    leaf.not_after = rcgen::date_time_ymd(1970, 1, 1) + soon;
    let key = rcgen::KeyPair::generate().expect("a key");
    let expiring = leaf.signed_by(&key, &issuer).expect("a leaf").pem();

    let patch = json!({"stringData": {"tls.crt": expiring, "tls.key": key.serialize_pem()}});
    cluster.within("placegate-system").patch("Secret", "placegate-tls", patch).ok();
    wait_until("the leaf is renewed", || stored(cluster, "tls.crt") != expiring);
    wait_until("every replica serves a lasting leaf", || {
        gate.replicas().iter().all(|replica| {
            let leaf = [("certificate", "leaf")];
            replica.metric("placegate_certificate_expiry_timestamp_seconds", &leaf) > soon.as_secs_f64()
        })
    });
    assert_eq!(stored(cluster, "ca.crt"), authority);
}

fn rotate_ca(cluster: &Cluster) {
    let (key, leaf) = (stored(cluster, "ca.key"), stored(cluster, "tls.crt"));
    placegate(&["rotate-ca", "--overlap-seconds=3"]).env("KUBECONFIG", cluster.kubeconfig()).run("").ok();
    wait_until("a new CA has issued the leaf", || {
        stored(cluster, "ca.key") != key && stored(cluster, "tls.crt") != leaf
    });
}
