//! CEL selectors, each evaluated once for all the devices that it cannot tell apart.

mod language;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use placegate_model::objects::{DeviceSelector, DeviceValue};

use self::language::{Expression, Outcome, Traits};
use super::QUESTION;
use super::offer::Offered;
use crate::facts::{View, Work};
use crate::findings::first_few;

pub(super) struct Selectors<'a> {
    view: View<'a>,
    /// By text. `None` for one that is not understood.
    compiled: RefCell<HashMap<String, Option<Selector<'a>>>>,
}

struct Selector<'a> {
    expression: Expression,
    outcomes: BTreeMap<Traits<'a>, Outcome>,
}

impl<'a> Selectors<'a> {
    pub(super) fn new(view: View<'a>) -> Self {
        Self { view, compiled: RefCell::default() }
    }

    /// `None`, and a gap, if that cannot be told.
    pub(super) fn all_match(&self, selectors: &[DeviceSelector], offered: &Offered<'a>) -> Option<bool> {
        for selector in selectors {
            match self.outcome(&selector.cel.expression, offered)? {
                Outcome::Yes => {}
                Outcome::No => return Some(false),
                Outcome::Fails => {
                    self.view.not_checked("a device selector that reads an attribute which some device lacks; the scheduler gives up on the pod if it meets that device");
                    return Some(false);
                }
                Outcome::Unknown => {
                    self.view.not_checked(format!("{QUESTION}, since a selector cannot be evaluated here"));
                    return None;
                }
            }
        }
        Some(true)
    }

    fn outcome(&self, text: &str, Offered { slice, device, .. }: &Offered<'a>) -> Option<Outcome> {
        let (mut compiled, spend) =
            (self.compiled.borrow_mut(), |steps| self.view.can_afford(Work::Search, steps, QUESTION));
        spend((1 + device.values.len()) * (1 + text.len() / 128)).then_some(())?;
        if !compiled.contains_key(text) {
            spend(text.len()).then_some(())?;
            compiled.insert(
                text.to_owned(),
                Expression::compile(text)
                    .map(|expression| Selector { expression, outcomes: BTreeMap::new() }),
            );
        }
        let is_described =
            slice.pool.is_some() || !(text.contains("attributes") || text.contains("capacity"));
        let Some(Selector { expression, outcomes }) =
            compiled.get_mut(text)?.as_mut().filter(|_| is_described)
        else {
            return Some(Outcome::Unknown);
        };
        let values = device.values.iter().filter(|(name, _)| expression.may_read(name)).collect();
        let domains = device.values.iter().filter_map(|(name, value)| {
            Some((name.split_once('/')?.0, matches!(value, DeviceValue::Capacity(_))))
        });
        let traits = Traits {
            driver: &slice.driver,
            is_shareable: device.is_shareable,
            values,
            domains: domains.collect(),
        };
        if let Some(known) = outcomes.get(&traits) {
            return Some(*known);
        }
        spend(expression.steps()).then_some(())?;
        let outcome = expression.evaluate(&traits);
        outcomes.insert(traits, outcome);
        Some(outcome)
    }

    /// For a selector that no device has met: what they have of the values that it reads.
    pub(super) fn seen_by(&self, selector: &DeviceSelector) -> Option<String> {
        let compiled = self.compiled.borrow();
        let outcomes = &compiled.get(&selector.cel.expression)?.as_ref()?.outcomes;
        (!outcomes.is_empty() && outcomes.values().all(|outcome| *outcome != Outcome::Yes)).then_some(())?;
        if outcomes.values().all(|outcome| *outcome == Outcome::Fails) {
            return Some("they read an attribute or a capacity that none has".to_owned());
        }
        let mut seen = BTreeMap::<&str, BTreeSet<_>>::new();
        for (name, value) in outcomes.keys().flat_map(|traits| &traits.values) {
            seen.entry(name.rsplit('/').next()?).or_default().insert(value);
        }
        let clause = |(name, values): (&str, BTreeSet<&DeviceValue>)| match values.last() {
            Some(DeviceValue::Capacity(largest)) => {
                format!("the largest {name} is {}", largest.spelled_for(name))
            }
            _ => format!("{name} is {}", first_few(&values.into_iter().map(spelled).collect::<Vec<_>>())),
        };
        let clauses: Vec<_> = seen.into_iter().take(3).map(clause).collect();
        Some(if clauses.is_empty() { "none has what they read".to_owned() } else { clauses.join("; ") })
    }
}

fn spelled(value: &DeviceValue) -> String {
    match value {
        DeviceValue::Int(number) => number.to_string(),
        DeviceValue::Bool(truth) => truth.to_string(),
        DeviceValue::Text(text) | DeviceValue::Version(text) => text.clone(),
        DeviceValue::Capacity(amount) => amount.spelled_for(""),
        DeviceValue::Other => "a list".to_owned(),
    }
}
