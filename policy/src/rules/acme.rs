//! `acme`. For a DaemonSet's nodes, `crate::scheduling::Demand::of(context, workload)` (next commit) has
//! `eligible()`, an iterator of nodes and pools, and `is_tied_to_one_node()`, which needs no facts.

use super::Rule;
use crate::context::Context;
use crate::finding::Report;
use crate::workload::Workload;

pub(super) struct Acme;

impl Rule for Acme {
    fn judge(&self, _context: &Context, _workload: &Workload, report: &mut Report) {
        report.not_checked("this rule is not built yet");
    }
}
