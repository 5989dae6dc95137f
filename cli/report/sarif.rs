//! SARIF 2.1.0, which code scanning services read.

use std::fmt::Write;

use placegate_policy::{Code, Finding, Severity};
use serde_json::{Value, json};

use super::{Outcome, Report, text};
use crate::input::Location;
use crate::terminal;

pub(super) fn print(report: &Report) -> anyhow::Result<()> {
    let rules =
        Code::ALL.iter().map(|code| json!({"id": code, "shortDescription": {"text": code.summary()}}));
    let faults = report.faults.iter().map(|fault| {
        let locations = [json!({"physicalLocation": physical(&fault.location)})];
        json!({"level": "error", "message": message(&fault.cause), "locations": locations})
    });
    let gaps = report.gap_lines().map(|line| json!({"level": "note", "message": message(&line)}));
    terminal::print_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "placegate", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.faults.is_empty(),
                "toolExecutionNotifications": faults.chain(gaps).collect::<Value>(),
            }],
            "results": report.findings().map(|(outcome, finding)| result(outcome, finding)).collect::<Value>(),
        }],
    }))?;
    text::print_faults(report);
    Ok(())
}

fn result(outcome: &Outcome, finding: &Finding) -> Value {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    };
    let logical =
        json!({"fullyQualifiedName": format!("{} {}", outcome.title(), finding.path), "kind": "resource"});
    let mut location = json!({"logicalLocations": [logical]});
    if let Some(written) = outcome.locate(&finding.path) {
        location["physicalLocation"] = physical(&written);
    }
    json!({"ruleId": finding.code, "level": level, "message": message(&outcome.describe(finding)), "locations": [location]})
}

/// In a SARIF message, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text.to_owned() }})
}

fn physical(location: &Location) -> Value {
    let mut physical = json!({"artifactLocation": {"uri": uri(location.source.name())}});
    if let Some(position) = location.position {
        physical["region"] = json!({"startLine": position.line, "startColumn": position.column});
    }
    physical
}

fn uri(path: &str) -> String {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.replace(std::path::MAIN_SEPARATOR, "/").bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}
