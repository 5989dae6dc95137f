//! `explain`, the small commands, and the definitions for CI.

use std::process::{Command, Stdio};

use placegate_testbed::{
    Manifest, Run, cron_job, merged, node, placegate, placegate_binary, policy, repository,
};
use serde_json::json;

use crate::{PROXY, Project, assert_contains, stream};

fn explain(nodes: usize, format: &str) -> String {
    let job = merged(
        cron_job("backup"),
        "spec: {jobTemplate: {spec: {template: {spec: {nodeSelector: {site: home}}}}}}",
    );
    let mut objects =
        vec![job, policy("priority: [{className: standard}]"), node("home-1", &[("site", "home")])];
    objects.extend((1..nodes).map(|index| node(&format!("cloud-{index}"), &[])));
    Project::new().pipe(&format!("explain - -o {format}"), &stream(&objects)).ok()
}

#[test]
fn explain_shows_nodes_by_constraint_and_patches_with_reasons() {
    let text = explain(2, "text");
    let row = |name| text.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
    assert_contains(row("NODE"), "site=home");
    assert!(
        row("cloud-1").contains("FAILS") && row("cloud-1").ends_with("no") && row("home-1").ends_with("yes")
    );
    assert_contains(&text, " spec.startingDeadlineSeconds: 300\n     start-deadline: ");
    assert_contains(&text, " on each pod, spec.priorityClassName: \"standard\"\n     priority: ");
}

#[test]
fn explain_groups_the_like_nodes_of_a_large_cluster() {
    assert_contains(&explain(100, "text"), "cloud-1 and 98 more");
}

#[test]
fn explain_as_json_adds_nodes_queue_and_pod() {
    let result = &explain(2, "json").to_value()["results"][0];
    assert_eq!([&result["eligibleNodes"], result.get("queue").unwrap()], [&json!(["home-1"]), &json!(null)]);
    assert_eq!(result["pod"]["spec"]["priorityClassName"], "standard");
}

#[test]
fn schema_prints_the_json_schema_or_the_crd() {
    assert!(Project::new().run("schema").json()["properties"]["spec"].is_object());
    assert_eq!(
        Project::new().run("schema --crd").ok().to_value()["metadata"]["name"],
        "schedulingpolicies.placegate.io"
    );
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_contains(&Project::new().run(&format!("completions {shell}")).ok(), "against-policy");
    }
}

#[test]
fn help_gives_examples() {
    for command in ["check", "explain", "audit", "snapshot", "test", "schema", "completions"] {
        assert_contains(&Project::new().run(&format!("{command} --help")).ok(), "Examples:\n");
    }
}

#[test]
fn help_leads_to_explain_and_nothing_to_a_file_of_the_manual() {
    let project = Project::new().with("proxy.yaml", PROXY);
    for line in ["--help", "check -h", "check --help", "explain --help", "audit --help", "why --help"] {
        let help = project.run(line).ok();
        assert_contains(&help, "placegate explain CODE");
        assert!(!help.contains("docs/"), "{line}");
    }
    let sarif = project.run("check proxy.yaml -o sarif").stdout;
    assert_contains(&sarif, "E_ACME_REPLICAS");
    assert!(!sarif.contains("docs/"));
}

#[test]
fn explain_gives_a_codes_meaning_and_cure() {
    let project = Project::new();
    for line in ["explain E_ACME_REPLICAS", "explain e_acme_replicas"] {
        let text = project.run(line).ok();
        for part in ["E_ACME_REPLICAS: A proxy", "challenge", "Cure: Run one replica"] {
            assert_contains(&text, part);
        }
    }
    let json = project.run("explain W_ACME_SURGE --output json").json();
    assert_eq!(json["code"], "W_ACME_SURGE");
    assert_contains(json["meaning"].as_str().unwrap(), "two copies");
    assert_contains(json["cure"].as_str().unwrap(), "maxSurge: 0");
}

#[test]
fn explain_names_the_code_nearest_to_an_unknown_one() {
    let output = Project::new().run("explain E_ACME_REPLICA");
    assert_eq!(output.code, Some(2));
    assert_contains(&output.stderr, "Did you mean E_ACME_REPLICAS?");
}

#[test]
fn explain_takes_a_file_that_is_named_like_a_code() {
    let project = Project::new().with("E_PARKED", PROXY);
    assert_contains(&project.run("explain E_PARKED").stdout, "Deployment edge/proxy: refused");
    let missing = project.run("explain e_shop.yaml");
    assert_eq!(missing.code, Some(2));
    assert_contains(&missing.stderr, "e_shop.yaml");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_status() {
    let project = Project::new().with("proxy.yaml", PROXY);
    for (arguments, code) in
        [(&["check", "."][..], 1), (&["check", ".", "-o", "sarif"], 1), (&["completions", "bash"], 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = placegate(arguments)
            .current_dir(&project.0)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()));
    }
}

fn definition(file: &str) -> serde_json::Value {
    std::fs::read_to_string(repository(file)).unwrap().to_value()
}

fn bash(script: &str, project: &Project) -> Command {
    let path =
        format!("{}:{}", placegate_binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-eo", "pipefail", "-c", script]).env("PATH", path).current_dir(&project.0);
    bash
}

#[test]
fn the_github_action_passes_its_inputs_to_check() {
    let project =
        Project::new().with("my apps/proxy.yaml", PROXY).with("warn.yaml", stream(&[policy("mode: warn")]));
    let action = definition("action.yml");
    let mut step = bash(action["runs"]["steps"][1]["run"].as_str().unwrap(), &project);
    step.envs([("PATHS", "my apps\n"), ("POLICY", ""), ("FACTS", "warn.yaml"), ("NAMESPACE", "default")]);
    assert_contains(&step.env("FAIL_ON", "error").run("").ok(), "::warning file=my apps/proxy.yaml,line=5,");
    assert_eq!(step.env("FAIL_ON", "warning").run("").code, Some(1));
    assert_eq!(
        step.env("FAIL_ON", "would-refuse,unchecked").env("GITHUB_STEP_SUMMARY", "summary").run("").code,
        Some(1)
    );
    assert_contains(&bash("cat summary", &project).run("").ok(), "## placegate: fails");
    assert_contains(&step.env("BASE", "main").run("").stderr, "--base: ");
}

#[test]
fn the_github_action_downloads_a_release_whose_checksum_holds() {
    let project = Project::new();
    let publish = "name=placegate-9.8.7-linux-$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
        mkdir -p download/v9.8.7 && cd download/v9.8.7 && mkdir $name && echo released >$name/placegate
        tar -czf $name.tar.gz $name && sha256sum $name.tar.gz >SHA256SUMS";
    bash(publish, &project).run("").ok();
    let mut step = bash(definition("action.yml")["runs"]["steps"][0]["run"].as_str().unwrap(), &project);
    step.envs([("VERSION", "v9.8.7"), ("RUNNER_TEMP", "."), ("GITHUB_PATH", "path")]);
    step.env("GITHUB_ACTION_PATH", placegate_testbed::repository(""));
    step.env("RELEASES", format!("file://{}", bash("pwd", &project).run("").ok().trim())).run("").ok();
    assert_eq!(bash("cat $(cat path)/placegate", &project).run("").ok(), "released\n");

    bash("echo more | tee -a download/*/*.tar.gz", &project).run("").ok();
    assert_contains(&step.run("").stderr, "does not match its checksum");
}

#[test]
fn the_pre_commit_hook_checks_the_repository() {
    let hook = &definition(".pre-commit-hooks.yaml")[0];
    assert_eq!(hook["always_run"], true, "a commit that only deletes has no changed file");
    let script = format!("{} {}", hook["entry"].as_str().unwrap(), hook["args"][0]);
    let output = bash(&script, &Project::new().with("proxy.yaml", PROXY)).run("");
    assert_eq!(output.code, Some(1));
    assert_contains(&output.stdout, "E_ACME_REPLICAS");
    let test = format!("expect: {{findings: [{{code: E_ACME_REPLICAS}}]}}\n---\n{PROXY}");
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: apps}}";
    bash(&script, &Project::new().with("tests/proxy.yaml", &test).with("apps.yaml", namespace)).run("").ok();
}
