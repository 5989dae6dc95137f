//! One line of the diagnosis.

use std::io::{self, Write};

use crate::terminal::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Ok,
    Skipped,
    Warning,
    Failed,
}

pub(super) struct Check {
    pub(super) status: Status,
    pub(super) message: String,
    remedy: Option<String>,
}

impl Check {
    pub(super) fn ok(message: impl Into<String>) -> Self {
        Self { status: Status::Ok, message: message.into(), remedy: None }
    }

    pub(super) fn skipped(message: impl Into<String>) -> Self {
        Self { status: Status::Skipped, ..Self::ok(message) }
    }

    pub(super) fn warning(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { status: Status::Warning, message: message.into(), remedy: Some(remedy.into()) }
    }

    pub(super) fn failed(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { status: Status::Failed, ..Self::warning(message, remedy) }
    }

    pub(super) fn write(&self, tier: &str, out: &mut dyn Write) -> io::Result<()> {
        let status = match self.status {
            Status::Ok => "ok",
            Status::Skipped => "skipped",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
        };
        writeln!(out, "{status:<8} {tier:<15} {}", printable(&self.message))?;
        self.remedy.iter().try_for_each(|remedy| writeln!(out, "{:<24} remedy: {}", "", printable(remedy)))
    }
}
