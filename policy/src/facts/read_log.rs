//! What one decision has read, and what it could not. From this each finding learns its own facts.

use std::cell::{Cell, OnceCell, RefCell};

use placegate_model::{Decoded, Lookup};

use crate::facts::work_limit::WorkLimit;
use crate::findings::{Finding, Need, NotChecked, RuleName};

type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

#[derive(Debug, Default)]
pub(crate) struct ReadLog {
    /// The rule that is running, which a gap is reported under.
    rule: Cell<Option<RuleName>>,
    /// The facts that the running check has used so far.
    basis: RefCell<IndexSet<Lookup>>,
    needs: RefCell<IndexSet<Need>>,
    gaps: RefCell<IndexSet<NotChecked>>,
    pub(super) decoded: Decoded,
    pub(crate) limit: WorkLimit,
    /// For the stored object. If it shared the steps, an old violation could go unseen, and so look new.
    pub(crate) second_limit: WorkLimit,
}

/// A result, with the facts that it was worked out from.
#[derive(Debug)]
pub(crate) struct Traced<T> {
    pub(crate) value: T,
    basis: IndexSet<Lookup>,
}

impl ReadLog {
    pub(crate) fn rest_on(&self, lookup: Lookup) {
        self.basis.borrow_mut().insert(lookup);
    }

    pub(crate) fn need(&self, lookup: Lookup) {
        self.needs.borrow_mut().insert(Need { lookup, rule: self.rule.get() });
    }

    /// Outside a rule this does nothing: the rules that lack something for it say so themselves.
    pub(crate) fn gap(&self, reason: String, remedy: Option<&'static str>, tells_requester: bool) {
        if let Some(rule) = self.rule.get() {
            self.gaps.borrow_mut().insert(NotChecked {
                rule: rule.as_str(),
                reason,
                remedy,
                tells_requester,
            });
        }
    }

    /// Runs a part of one rule, which rests on nothing that was read before it.
    pub(crate) fn under<T>(&self, rule: RuleName, work: impl FnOnce() -> T) -> Traced<T> {
        let outer = self.rule.replace(Some(rule));
        let traced = self.trace(work);
        self.rule.set(outer);
        traced
    }

    fn trace<T>(&self, work: impl FnOnce() -> T) -> Traced<T> {
        let outer = self.basis.take();
        let value = work();
        Traced { value, basis: self.basis.replace(outer) }
    }

    /// Uses a result, and so rests on its facts.
    pub(crate) fn reuse<'t, T>(&self, traced: &'t Traced<T>) -> &'t T {
        let mut basis = self.basis.borrow_mut();
        for lookup in &traced.basis {
            if !basis.contains(lookup) {
                basis.insert(lookup.clone());
            }
        }
        &traced.value
    }

    pub(crate) fn once<'t, T>(&self, cell: &'t OnceCell<Traced<T>>, work: impl FnOnce() -> T) -> &'t T {
        self.reuse(cell.get_or_init(|| self.trace(work)))
    }

    pub(crate) fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let known = self.basis.borrow().len();
        let value = work();
        self.basis.borrow_mut().truncate(known);
        value
    }

    pub(crate) fn into_needs_and_gaps(self) -> (Vec<Need>, Vec<NotChecked>) {
        (Vec::from_iter(self.needs.into_inner()), Vec::from_iter(self.gaps.into_inner()))
    }
}

/// What one rule finds in one object.
pub(crate) struct Report<'a> {
    read_log: &'a ReadLog,
    findings: Vec<Finding>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(read_log: &'a ReadLog) -> Self {
        Self { read_log, findings: Vec::new() }
    }

    /// A refusal rests on the facts that its check has read up to here.
    pub(crate) fn add(&mut self, mut finding: Finding) {
        if finding.refuses() {
            finding.basis.extend(self.read_log.basis.borrow().iter().cloned());
        }
        self.findings.push(finding);
    }

    pub(crate) fn extend(&mut self, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|finding| self.add(finding));
    }

    /// Runs one check of several. What it reads is no ground for the findings of those after it.
    pub(crate) fn check(&mut self, check: impl FnOnce(&mut Self)) {
        self.read_log.apart(|| check(self));
    }
}

impl From<Report<'_>> for Vec<Finding> {
    fn from(report: Report) -> Self {
        report.findings
    }
}
