//! The closing lines of a report for people.

use std::collections::BTreeMap;
use std::io::{self, Write};

use placegate_policy::Severity;

use super::{Listing, Report};
use crate::terminal::{self, counted, printable};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.is_audit && report.findings().next().is_some() {
        writeln!(out, "{}\n", by_rule_and_namespace(report))?;
    }
    for line in report.gap_lines() {
        writeln!(out, "{}", printable(&line))?;
    }
    writeln!(out, "{}", total(report))
}

/// `12 objects judged: 1 refused, 2 warnings`.
pub(super) fn total(report: &Report) -> String {
    let refused = report.results().filter(|outcome| !outcome.allowed()).count();
    let warnings = report.findings().filter(|(_, finding)| finding.severity == Severity::Warning).count();
    let mut parts = match report.listing {
        Listing::All if report.is_audit => {
            vec![format!("{refused} in violation"), counted(warnings, "warning")]
        }
        Listing::All => vec![format!("{refused} refused"), counted(warnings, "warning")],
        Listing::Changed => vec![format!("{} changed", counted(report.results().count(), "verdict"))],
        Listing::Stranded => vec![format!("{} stranded", report.results().count())],
    };
    if !report.faults.is_empty() {
        parts.push(counted(report.faults.len(), "unreadable input"));
    }
    format!("{} judged: {}", counted(report.judged, "object"), parts.join(", "))
}

/// How many findings of each severity, by rule and namespace.
pub(super) fn counts(report: &Report) -> BTreeMap<(&str, &str), [usize; 3]> {
    let mut counts = BTreeMap::<_, [usize; 3]>::new();
    for (outcome, finding) in report.findings() {
        let [errors, warnings, infos] =
            counts.entry((finding.rule, outcome.identity().namespace.as_str())).or_default();
        *match finding.severity {
            Severity::Error => errors,
            Severity::Warning => warnings,
            Severity::Info => infos,
        } += 1;
    }
    counts
}

fn by_rule_and_namespace(report: &Report) -> String {
    let mut table = terminal::table(["RULE", "NAMESPACE", "ERRORS", "WARNINGS", "INFO"].map(str::to_owned));
    for ((rule, namespace), counts) in counts(report) {
        let names = [rule.to_owned(), printable(namespace).into_owned()];
        table.add_row(names.into_iter().chain(counts.map(|count| count.to_string())).collect::<Vec<_>>());
    }
    table.trim_fmt()
}
