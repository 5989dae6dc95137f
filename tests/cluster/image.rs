//! The built image, run by podman as the chart's Deployment would run it. `make test-image` runs this.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use placegate_testbed::{Cluster, Installation, Manifest, Process, Run, cron_job, fleet, free_port, text};
use serde_json::Value;

/// Killing podman leaves its container running, so that is removed by name.
struct Container(String);

impl Drop for Container {
    fn drop(&mut self) {
        Command::new("podman").args(["rm", "--force", "--ignore", "--time=0", &self.0]).run("");
    }
}

#[test]
fn the_image_serves_a_real_api_server_with_the_charts_arguments() {
    let cluster = Cluster::start();
    cluster.apply_all(&fleet::FACTS.map(fleet::read).join("---\n"));
    let port = free_port();
    let installation = Installation::apply(&cluster, &Installation::default_manifests(), port);
    let specification = &installation.deployment["spec"]["template"]["spec"]["containers"][0];

    let container = Container(format!("placegate-test-{}-{port}", std::process::id()));
    let mut podman = Command::new("podman");
    podman.args(["run", "--rm", "--pull=never", "--timeout=600", "--network=host", "--name", &container.0]);
    podman.args(["--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"]);
    // podman's default limits are above what a nested container may set.
    podman.args(["--ulimit=nofile=1024:1024", "--ulimit=nproc=1024:1024", "--http-proxy=false"]);
    podman.args(as_in_a_pod(&cluster, &installation.kubeconfig));
    podman.arg(text(specification, "/image")).args(arguments(specification, port));
    let mut process = Process::spawn(&mut podman, cluster.scratch().path("podman.log"));

    let probe = cluster.dry_run();
    process.wait_until("the container admits a CronJob", || probe.create(cron_job("probe")).succeeded());
    assert_eq!(cluster.create(cron_job("nightly")).clean()["spec"]["startingDeadlineSeconds"], 300);
    cluster.create(fleet::read("bad/no-room.yaml")).refused("E_PLACEMENT_UNSATISFIABLE");

    let user =
        Command::new("podman").args(["inspect", "--format={{.Config.User}}", &container.0]).run("").ok();
    let uid: u32 = user.trim().split(':').next().and_then(|uid| uid.parse().ok()).expect("a numeric user");
    assert_ne!(uid, 0);

    Command::new("podman").args(["kill", "--signal=TERM", &container.0]).run("").ok();
    assert!(process.wait().success());
}

/// The chart's arguments. The container shares the host's network, so it listens on loopback instead.
fn arguments(container: &Value, port: u16) -> Vec<String> {
    let authored: Vec<String> =
        serde_json::from_value(container["args"].clone()).expect("a list of arguments");
    let on_loopback = |argument: String| match argument.split_once('=') {
        Some(("--listen", _)) => format!("--listen=127.0.0.1:{port}"),
        Some(("--ops-listen", _)) => format!("--ops-listen=127.0.0.1:{}", free_port()),
        _ => argument,
    };
    authored.into_iter().map(on_loopback).collect()
}

/// podman flags for what a kubelet provides: the API server's address and the ServiceAccount's files.
fn as_in_a_pod(cluster: &Cluster, kubeconfig: &str) -> [String; 3] {
    let config = fs::read_to_string(kubeconfig).expect("the kubeconfig is readable").to_value();
    let authority = BASE64_STANDARD.decode(text(&config, "/clusters/0/cluster/certificate-authority-data"));
    let folder = cluster.scratch().path("account");
    fs::create_dir(&folder).expect("a folder");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).expect("a mode");
    for (name, contents) in [
        ("ca.crt", authority.expect("base64").as_slice()),
        ("token", text(&config, "/users/0/user/token").as_bytes()),
        ("namespace", b"placegate-system"),
    ] {
        let path = format!("{folder}/{name}");
        fs::write(&path, contents).expect("a file");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).expect("a mode");
    }
    let (_, port) = text(&config, "/clusters/0/cluster/server").rsplit_once(':').expect("a port");
    [
        "--env=KUBERNETES_SERVICE_HOST=127.0.0.1".to_owned(),
        format!("--env=KUBERNETES_SERVICE_PORT={port}"),
        format!("--volume={folder}:/var/run/secrets/kubernetes.io/serviceaccount:ro,z"),
    ]
}
