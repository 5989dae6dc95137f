//! The overview as tables.

use std::io::{self, Write};

use super::overview::{Overview, PolicyInForce};
use crate::terminal::{self, printable};

pub(super) fn write(out: &mut dyn Write, overview: &Overview) -> io::Result<()> {
    write_policy(out, &overview.policy)?;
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
    let exceptions = overview.exceptions.iter().map(|exception| {
        [
            exception.rule,
            exception.until,
            if exception.lapsed { "lapsed" } else { "ending" },
            exception.reason,
        ]
        .map(Into::into)
    });
    section(out, "Exceptions near their end", ["RULE", "UNTIL", "STATE", "REASON"], exceptions)
}

fn write_policy(out: &mut dyn Write, policy: &PolicyInForce) -> io::Result<()> {
    writeln!(out, "Policy: {} ({})", policy.digest, policy.source)?;
    if let Some(problem) = &policy.problem {
        writeln!(out, "  This is the last good one. The stored spec is not valid: {}", printable(problem))?;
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

fn section<const N: usize>(
    out: &mut dyn Write,
    title: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut table = terminal::table(header.map(Into::into));
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell).into_owned()));
    }
    if table.is_empty() {
        writeln!(out, "\n{title}: none")
    } else {
        writeln!(out, "\n{title}:\n{}", table.trim_fmt())
    }
}
