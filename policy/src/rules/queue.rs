//! `queue`.

use super::Rule;
use crate::context::Context;
use crate::finding::Report;
use crate::workload::Workload;

pub(super) struct Queue;

impl Rule for Queue {
    fn judge(&self, _context: &Context, _workload: &Workload, report: &mut Report) {
        report.not_checked("this rule is not built yet");
    }
}
