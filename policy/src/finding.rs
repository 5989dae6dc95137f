//! What a rule found, and the report that collects it.

use std::fmt;

use serde::Serialize;

use crate::code::Code;
use crate::lookup::Lookup;

/// One thing that is wrong with an object, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// The stable code.
    pub code: Code,
    /// The rule that found it.
    pub rule: &'static str,
    /// Whether it refuses the object.
    pub severity: Severity,
    /// The field, such as `spec.replicas`.
    pub path: String,
    /// What is wrong, with the numbers. It has no final full stop.
    pub message: String,
    /// What to change, in whole sentences.
    pub help: String,
    /// How far over the limit. An update is refused only if this grows.
    #[serde(skip)]
    pub(crate) excess: u64,
    /// The reads that confirm a refusal, since a cache can lag behind the same apply.
    #[serde(skip)]
    pub(crate) basis: Vec<Lookup>,
}

/// What a finding does to the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The object is refused.
    Error,
    /// The requester is told.
    Warning,
    /// It is only logged and counted, as in `audit` mode.
    Info,
}

/// A check that lacked a fact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NotChecked {
    /// The rule.
    pub rule: &'static str,
    /// What was missing, and how to supply it.
    pub reason: String,
}

impl Severity {
    /// The name used in every output.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

impl Finding {
    /// The gate fills in the rule, and lowers the severity where the mode or the requester calls for it.
    pub(crate) fn new(
        code: Code,
        path: impl Into<String>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            code,
            rule: "",
            severity: if code.can_refuse() { Severity::Error } else { Severity::Warning },
            path: path.into(),
            message: message.into(),
            help: help.into(),
            excess: 0,
            basis: Vec::new(),
        }
    }

    pub(crate) fn with_excess(self, excess: u64) -> Self {
        Self { excess, ..self }
    }

    pub(crate) fn resting_on(mut self, lookups: impl IntoIterator<Item = Lookup>) -> Self {
        self.basis.extend(lookups);
        self
    }

    /// Whether this finding refuses the object.
    pub fn refuses(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Turns a refusal into a warning that says why it is one.
    pub(crate) fn admit_because(&mut self, reason: &str) {
        if self.refuses() {
            self.severity = Severity::Warning;
            self.message = format!("{} (admitted: {reason})", self.message);
        }
    }
}

/// The form that `kubectl` prints.
impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}. {}", self.code, self.message, self.help)
    }
}

/// What one rule has to say about one object.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) findings: Vec<Finding>,
    pub(crate) gaps: Vec<String>,
}

impl Report {
    pub(crate) fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Records a check that lacked a fact. Name the flag that supplies it, where one does.
    pub(crate) fn not_checked(&mut self, reason: impl Into<String>) {
        let reason = reason.into();
        if !self.gaps.contains(&reason) {
            self.gaps.push(reason);
        }
    }
}

/// `1 node`, `2 nodes`.
pub(crate) fn counted<N: Copy + fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let plural = if count == N::from(1) { "" } else { "s" };
    format!("{count} {noun}{plural}")
}
