//! Runs a policy test: a manifest, with the findings and fields that it should get.

mod expectation;

use std::path::Path;

use anyhow::Context;
use placegate_yaml::Position;

use self::expectation::Header;
use crate::batch::Batch;
use crate::input::{Fault, Input, Source, is_test_header};
use crate::inventory::Inventory;
use crate::judge::{FieldChecks, Purpose, user};
use crate::observer::Observer;

pub enum Finish {
    NoTest,
    Passed,
    /// The lines of a diff from what was expected.
    Failed(Vec<String>),
}

/// What every test of a run is given.
pub struct Shared {
    pub policy: Option<placegate_policy::Policy>,
    pub facts: Input,
    pub observer: Observer,
}

impl Shared {
    pub fn run(&self, file: &Path) -> anyhow::Result<Finish> {
        let source = Source::read(file)?;
        let mut documents = source.documents().into_iter();
        let header = match documents.next() {
            Some(Err(error)) => return Err(Fault::at(&source, error.position, error.cause).into()),
            Some(Ok(tree)) if is_test_header(tree.root()) => Header::read(&source, tree.root())?,
            _ => return Ok(Finish::NoTest),
        };
        let mut own = Input::of(&source, documents).complete()?;
        let no_subject = || Fault::at(&source, Position::START, "the test has no object to judge");
        let subject =
            Input { manifests: vec![own.manifests.pop().ok_or_else(no_subject)?], ..Input::default() };
        let has_own_policy = crate::batch::policies(&own).next().is_some();
        let shared_spec =
            self.policy.as_ref().filter(|_| !has_own_policy).map(placegate_policy::Policy::written_spec);
        let policy = shared_spec.and_then(|spec| placegate_policy::Policy::from_spec(&spec).ok());
        let mut facts = self.facts.clone();
        facts.append(own);
        // A test states its whole world, so no LimitRange that it leaves out can supply a request.
        facts.absent.push(placegate_policy::Kind::LimitRange);
        let mut batch = Batch::new(Inventory::new(self.observer), facts, subject, policy, "default")?;
        // A test may leave out whatever does not bear on the policy.
        batch.field_checks = FieldChecks::Off;
        batch.user = header.user.as_deref().map(|name| user(name, &header.groups));
        if let Some(fault) = batch.faults.pop() {
            return Err(fault.into());
        }
        let subject = batch.subjects.first().with_context(no_subject)?;
        let judgement = batch
            .judge(Purpose::Explanation)
            .judge(subject)
            .map_err(|unreadable| subject.fault(&unreadable))?;
        Ok(header.expect.diff(&judgement).map_or(Finish::Passed, Finish::Failed))
    }
}
