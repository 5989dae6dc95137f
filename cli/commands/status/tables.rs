//! The overview as tables.

use std::io::{self, Write};

use placegate_analysis::status::{Exception, Overview, PolicyInForce};
use placegate_k8s::items;
use serde_json::Value;

use crate::terminal::{first_few, printable, section};

pub(super) fn write(out: &mut dyn Write, overview: &Overview) -> io::Result<()> {
    let called = match overview.gate.called {
        Some(true) => "called by the API server",
        Some(false) => "NOT CALLED; run `placegate doctor`",
        None => "not checked",
    };
    writeln!(out, "Gate: {called} ({})", printable(&overview.gate.evidence))?;
    write_policy(out, &overview.policy)?;

    let outages = overview
        .nodes_down
        .iter()
        .map(|outage| [outage.node.into(), outage.workloads.len().to_string(), first_few(&outage.workloads)]);
    section(out, "Nodes down", ["NODE", "WORKLOADS", "AMONG THEM"], outages)?;
    let cordons = overview.cordons.iter().map(|row| {
        let cordon = &row.cordon;
        [
            row.node.into(),
            cordon.by.clone(),
            cordon.at.clone(),
            cordon.residents.len().to_string(),
            cordon.reason.clone(),
        ]
    });
    section(out, "Cordons", ["NODE", "BY", "SINCE", "RESIDENTS", "REASON"], cordons)?;
    let pins = overview.pins.iter().map(|pin| {
        let state = pin.blocked_by.map_or(pin.state.to_owned(), |blocker| format!("blocked by {blocker}"));
        let or_dash = |text: Option<&str>| text.unwrap_or("-").to_owned();
        [
            or_dash(pin.workload),
            pin.node.into(),
            state,
            or_dash(pin.effective_node),
            pin.pods_elsewhere.len().to_string(),
            pin.reason.into(),
        ]
    });
    section(out, "Pins", ["WORKLOAD", "NODE", "STATE", "EFFECTIVE NODE", "PODS ELSEWHERE", "REASON"], pins)?;
    let parked = overview.parked.iter().map(|parked| {
        [
            parked.workload.into(),
            parked.replicas.map_or("-".into(), |count| count.to_string()),
            parked.reason.into(),
        ]
    });
    section(out, "Parked", ["WORKLOAD", "REPLICAS", "REASON"], parked)?;
    write_declarations(out, overview)
}

fn write_declarations(out: &mut dyn Write, overview: &Overview) -> io::Result<()> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let datasets =
        items(&overview.datasets).map(|dataset| ["name", "node", "path"].map(|field| text(&dataset[field])));
    section(out, "Datasets", ["NAME", "NODE", "PATH"], datasets)?;
    let pools =
        items(&overview.address_pools).map(|pool| [text(&pool["name"]), inline(&pool["nodeSelector"])]);
    section(out, "Address pools", ["NAME", "NODES"], pools)?;
    let pools = items(&overview.node_pools)
        .map(|pool| [text(&pool["name"]), inline(&pool["maxNodes"]), inline(&pool["labels"])]);
    section(out, "Node pools", ["NAME", "MAX NODES", "LABELS"], pools)?;
    let exceptions = overview.exceptions.iter().map(|exception| {
        let state = match exception {
            Exception { lapsed: true, .. } => "expired",
            Exception { ending: true, .. } => "ending",
            _ => "active",
        };
        let applies_to =
            if exception.r#match.is_null() { "everything".to_owned() } else { inline(&exception.r#match) };
        let until = exception.until.unwrap_or("-").into();
        [
            exception.rule.into(),
            inline(&exception.codes),
            applies_to,
            until,
            state.into(),
            exception.reason.into(),
        ]
    });
    section(out, "Exceptions", ["RULE", "CODES", "MATCH", "UNTIL", "STATE", "REASON"], exceptions)?;
    writeln!(out, "\nExempt namespaces (no rule runs): {}", printable(&inline(&overview.exempt_namespaces)))?;
    writeln!(
        out,
        "Excluded namespaces (only acme runs): {}",
        printable(&overview.excluded_namespaces.join(","))
    )
}

/// `names=web,api namespaces=shop`
fn inline(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(elements) => elements.iter().map(inline).collect::<Vec<_>>().join(","),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| format!("{key}={}", inline(value))).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}

fn write_policy(out: &mut dyn Write, policy: &PolicyInForce) -> io::Result<()> {
    writeln!(out, "Policy: {} ({})", policy.digest, policy.source)?;
    if let Some(problem) = &policy.problem {
        writeln!(
            out,
            "  This is the last good one, since the stored one is not usable: {}",
            printable(problem)
        )?;
    }
    for mode in ["enforce", "warn", "audit", "off"] {
        let rules: Vec<_> =
            policy.rules.iter().filter(|(_, runs)| **runs == mode).map(|(rule, _)| *rule).collect();
        if !rules.is_empty() {
            writeln!(out, "  {mode}: {}", rules.join(", "))?;
        }
    }
    Ok(())
}
