//! A snapshot holds no value of an argument, a variable or a ConfigMap, and still gives the `acme` rule's verdict.

use placegate_policy::{Policy, Verdict};
use serde_json::{Value, json};

use super::Fixture;

const CADDY: &str = "caddy run --config /etc/a/main";
const TRAEFIK: &str = "traefik --log.filePath=/@ --configFile=/etc/a/main";

/// A command, and the files `/etc/a/main` and `/etc/b/other`, which are in two ConfigMaps. Each `@` becomes a marker.
const CASES: [(&str, &str, &str); 17] = [
    (
        "traefik --a=@ --certificatesresolvers.@.acme.email=@ --certificatesresolvers.@.acme.storage=/data/@.json",
        "",
        "",
    ),
    ("traefik --certificatesresolvers.@.acme.storage=/kept/@", "", ""),
    ("/@/@entrypoint --configFile=/@/$(IMPORTED)", "", "@"),
    ("traefik --ping $(@)", "", ""),
    ("caddy reverse-proxy --from $(PLAIN):@ --to @", "", ""),
    ("caddy run --config /@/Caddyfile", "", ""),
    (TRAEFIK, "# @\ncertificatesResolvers:\n  '@':\n    acme: {email: a@, storage: /data/@}", ""),
    (TRAEFIK, "[certificatesResolvers.@.acme]\nstorage = '/kept/@'", ""),
    (TRAEFIK, "a@: *@", ""),
    (CADDY, "# @\n\n@.example.com {\n basic_auth {\n  @ @\n }\n}", ""),
    (CADDY, "{$PLAIN} {\n import /@ @\n}", ""),
    (CADDY, "{\n storage file_system /data/@\n}\n{$IMPORTED}", "@.example.com"),
    (CADDY, "import /etc/b/other\nimport @ @.example.com", "(@) {\n {args[0]} {\n }\n}"),
    (CADDY, "*.@.com {\n tls internal\n}\n@.@.com {\n}", ""),
    (CADDY, "{\n acme_ca https://@\n}\n@.internal", ""),
    (CADDY, "{\n http_port @\n}\na.@.com:@ {\n}\nb.@.com {\n}", ""),
    (CADDY, r#"{"@": "@", "apps": {"tls": {"certificates": {"automate": ["@.example.com"]}}}}"#, ""),
];

fn config_map(name: &str, data: &Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "edge"}, "data": data})
}

fn proxy(image: &str, command: &[&str], marker: &str) -> Value {
    let mounts = [("a", "/etc/a"), ("b", "/etc/b"), ("data", "/data"), ("kept", "/kept")];
    let container = json!({
        "name": "proxy", "image": image, "command": command,
        "env": [
            {"name": "PLAIN", "value": format!("{marker}.example.org")},
            {"name": "IMPORTED", "valueFrom": {"configMapKeyRef": {"name": "b", "key": "other"}}},
        ],
        "volumeMounts": mounts.map(|(name, path)| json!({"name": name, "mountPath": path})),
    });
    let volumes = json!([
        {"name": "a", "configMap": {"name": "a"}}, {"name": "b", "configMap": {"name": "b"}},
        {"name": "data", "emptyDir": {}}, {"name": "kept", "hostPath": {"path": "/srv"}},
    ]);
    let labels = json!({"app": "proxy"});
    let template =
        json!({"metadata": {"labels": labels}, "spec": {"containers": [container], "volumes": volumes}});
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "proxy", "namespace": "edge"},
        "spec": {"replicas": 1, "selector": {"matchLabels": labels}, "template": template},
    })
}

/// A new workload with the same pods, twice.
fn doubled(mut proxy: Value) -> Value {
    (proxy["metadata"]["name"], proxy["spec"]["replicas"]) = (json!("second"), json!(2));
    proxy
}

fn of_acme(verdict: &Verdict) -> Vec<String> {
    let findings = verdict.findings.iter().filter(|finding| finding.code.to_string().contains("ACME"));
    let gaps = verdict.not_checked.iter().filter(|gap| gap.rule == "acme");
    findings.map(|finding| finding.message.clone()).chain(gaps.map(ToString::to_string)).collect()
}

#[test]
fn a_marker_in_every_value_is_in_no_snapshot_and_the_verdict_stays() {
    for case in CASES {
        for (marker, in_script) in [("Marker4711", false), ("47114711", true)] {
            let [line, main, other] = <[&str; 3]>::from(case).map(|text| text.replace('@', marker));
            let image = if line.starts_with("caddy") { "caddy" } else { "traefik" };
            let script = format!("V{marker}={marker}; exec {line}");
            let command = if in_script { vec!["sh", "-c", &script] } else { line.split(' ').collect() };
            let proxy = proxy(image, &command, marker);
            let stored = vec![
                config_map("a", &json!({"main": main})),
                config_map("b", &json!({"other": other})),
                proxy.clone(),
            ];
            let mut fixture = Fixture { stored, subject: doubled(proxy), policy: Policy::default() };
            let (expected, snapshot) = (of_acme(&fixture.on_whole_objects()), fixture.snapshot());
            assert!(!expected.is_empty(), "the case says nothing: {command:?} {main}");
            assert!(!format!("{expected:?}{snapshot}").contains("4711"), "{expected:?}\n{snapshot}");
            assert_eq!(of_acme(&fixture.on(&snapshot)), expected, "{snapshot}");

            // An autoscaler or a scale is judged by the pods that the snapshot itself holds.
            let mut kept =
                placegate_yaml::read(&snapshot).unwrap().into_iter().map(|document| document.value);
            fixture.subject = doubled(kept.find(|object| object["kind"] == "Deployment").unwrap());
            assert_eq!(of_acme(&fixture.on(&snapshot)), expected, "{snapshot}");
        }
    }
}

#[test]
fn a_proxy_with_many_sites_gets_the_same_verdict_from_a_snapshot_that_holds_none_of_them() {
    for (internal_sites, is_decided) in [(400, true), (600, false)] {
        let sites: Vec<_> =
            (0..internal_sites).map(|site| format!("http://site4711-{site} {{\n}}\n")).collect();
        let main = sites.concat() + "a.example.org {\n}\n";
        let proxy = proxy("caddy", &["caddy", "run", "--adapter=caddyfile", "--config=/etc/a/main"], "");
        let stored = vec![
            config_map("a", &json!({"main": main})),
            config_map("b", &json!({"other": ""})),
            proxy.clone(),
        ];
        let fixture = Fixture { stored, subject: doubled(proxy), policy: Policy::default() };
        let snapshot = fixture.snapshot();
        assert!(!snapshot.contains("4711"), "{snapshot}");
        let [expected, verdict] = [fixture.on_whole_objects(), fixture.on(&snapshot)];
        for verdict in [&expected, &verdict] {
            assert_eq!(verdict.not_checked.iter().all(|gap| gap.rule != "acme"), is_decided, "{verdict:?}");
            assert_eq!(verdict.allowed(), !is_decided);
        }
        assert!(!is_decided || of_acme(&verdict) == of_acme(&expected));
    }
}

#[test]
fn a_new_caddy_is_not_refused_for_a_directory_that_the_snapshot_leaves_out() {
    let caddyfile = json!({"Caddyfile": "{\n storage file_system /kept\n}\na.example.com"});
    let mut subject = doubled(proxy("caddy", &["caddy", "run", "--config", "/etc/a/Caddyfile"], ""));
    subject["spec"]["template"]["spec"]["nodeName"] = json!("one");
    let fixture = Fixture { stored: vec![config_map("a", &caddyfile)], subject, policy: Policy::default() };
    assert_eq!(of_acme(&fixture.on_whole_objects()), [""; 0]);
    let said = of_acme(&fixture.on_a_snapshot());
    assert!(matches!(&said[..], [gap] if gap.starts_with("ConfigMap a is not known")), "{said:?}");
}
