//! Resources in YuniKorn's units: whole numbers, and thousandths for `vcore`.

use std::collections::BTreeMap;

use super::Problem;
use super::grammar::TextMap;
use placegate_k8s::Resources;

const VCORE: &str = "vcore";

/// A type that is absent is unlimited in a maximum, and not wanted in a request.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Amounts(BTreeMap<String, i64>);

/// One resource of which more is wanted than allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excess {
    pub resource: String,
    pub wanted: i64,
    pub allowed: i64,
}

impl Amounts {
    pub(crate) fn parse(written: &TextMap) -> Result<Self, Problem> {
        let entries = written.iter().map(|(resource, text)| {
            let amount = parse_quantity(&text.value, resource == VCORE).ok_or_else(|| {
                let cause = format!(
                    "`{resource}: {}` is not a YuniKorn quantity (a whole number below 2^63, with k, M, G, T, \
                     P, E or Ki to Ei, or m for vcore)",
                    text.value
                );
                Problem::at(text.line, cause)
            })?;
            Ok((resource.clone(), amount))
        });
        entries.collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn parse_optional(written: Option<&TextMap>) -> Result<Self, Problem> {
        written.map_or_else(|| Ok(Self::default()), Self::parse)
    }

    pub(crate) fn from_kubernetes(resources: &Resources) -> Self {
        let entries = resources.iter().map(|(name, quantity)| {
            let amount = i64::try_from(quantity.scheduled(name).max(0)).unwrap_or(i64::MAX);
            (if name == "cpu" { VCORE } else { name }.to_owned(), amount)
        });
        Self(entries.collect())
    }

    /// The request of one pod, which also takes one of `pods`.
    pub fn of_pod(requests: &Resources) -> Self {
        let mut amounts = Self::from_kubernetes(requests);
        amounts.0.insert("pods".to_owned(), 1);
        amounts
    }

    /// By YuniKorn's names, and in its units.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        self.0.iter().map(|(resource, amount)| (resource.as_str(), *amount))
    }

    pub fn set(&mut self, resource: &str, amount: i64) {
        self.0.insert(resource.to_owned(), amount);
    }

    pub fn is_zero(&self) -> bool {
        self.0.values().all(|&amount| amount == 0)
    }

    /// This maximum as YuniKorn stores it: discarded when it is all zeros.
    pub(crate) fn unless_zero(self) -> Self {
        if self.is_zero() { Self::default() } else { self }
    }

    pub fn add(&mut self, other: &Self, times: i64) {
        for (resource, amount) in &other.0 {
            let sum = self.0.entry(resource.clone()).or_default();
            *sum = sum.saturating_add(amount.saturating_mul(times));
        }
    }

    /// What this maximum leaves beside `used`.
    pub fn less(&self, used: &Self) -> Self {
        let left = |(resource, amount): (&String, &i64)| {
            (resource.clone(), amount.saturating_sub(used.0.get(resource).copied().unwrap_or(0)).max(0))
        };
        Self(self.0.iter().map(left).collect())
    }

    /// Keeps the types whose Kubernetes names pass.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|resource, _| keep(kubernetes_name(resource)));
    }

    /// The smaller of the two maximums, type by type.
    pub(crate) fn tightened_by(mut self, other: &Self) -> Self {
        for (resource, &amount) in &other.0 {
            self.0.entry(resource.clone()).and_modify(|own| *own = amount.min(*own)).or_insert(amount);
        }
        self
    }

    pub(crate) fn above<'a>(&'a self, max: &'a Self) -> impl Iterator<Item = Excess> + 'a {
        self.0.iter().filter_map(|(resource, &wanted)| {
            let allowed = *max.0.get(resource)?;
            (wanted > allowed).then(|| Excess { resource: resource.clone(), wanted, allowed })
        })
    }

    /// What this request has more of than another, for which an absent type is none at all.
    pub fn more_than(&self, other: &Self) -> Vec<Excess> {
        let mut held = other.clone();
        held.add(self, 0);
        self.above(&held).collect()
    }

    /// The types, by Kubernetes' names.
    pub fn resources(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|resource| kubernetes_name(resource))
    }

    /// Each type by Kubernetes' name, with its amount as people write it.
    pub fn spelled(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(resource, &amount)| (kubernetes_name(resource), show(resource, amount)))
    }

    /// Fails with "`what` (5 vcore) is above `bound` (4)" for the first type that does not fit.
    pub(crate) fn must_fit(&self, max: &Self, line: usize, what: &str, bound: &str) -> Result<(), Problem> {
        self.above(max).next().map_or(Ok(()), |excess| {
            let (wanted, allowed) = excess.figures();
            Err(Problem::at(
                line,
                format!("{what} ({wanted} {}) is above {bound} ({allowed})", excess.resource),
            ))
        })
    }
}

impl Excess {
    pub fn kubernetes_name(&self) -> &str {
        kubernetes_name(&self.resource)
    }

    /// The wanted and the allowed amount, as people write them.
    pub fn figures(&self) -> (String, String) {
        (show(&self.resource, self.wanted), show(&self.resource, self.allowed))
    }
}

fn kubernetes_name(resource: &str) -> &str {
    if resource == VCORE { "cpu" } else { resource }
}

const SUFFIXES: [(&str, i64); 12] = [
    ("Ei", 1 << 60),
    ("E", 10i64.pow(18)),
    ("Pi", 1 << 50),
    ("P", 10i64.pow(15)),
    ("Ti", 1 << 40),
    ("T", 10i64.pow(12)),
    ("Gi", 1 << 30),
    ("G", 10i64.pow(9)),
    ("Mi", 1 << 20),
    ("M", 10i64.pow(6)),
    ("Ki", 1 << 10),
    ("k", 1000),
];

fn show(resource: &str, amount: i64) -> String {
    match resource {
        VCORE if amount % 1000 == 0 => (amount / 1000).to_string(),
        VCORE => format!("{amount}m"),
        _ => SUFFIXES
            .iter()
            .find(|(_, scale)| amount >= 1_000_000 && amount % scale == 0)
            .map_or_else(|| amount.to_string(), |(suffix, scale)| format!("{}{suffix}", amount / scale)),
    }
}

pub(crate) fn parse_quantity(text: &str, in_thousandths: bool) -> Option<i64> {
    let text = text.trim();
    let (digits, suffix) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
    let number: i64 = digits.parse().ok()?;
    let scale = match suffix.trim_ascii_start() {
        "m" if in_thousandths => return Some(number),
        "" => 1,
        suffix => SUFFIXES.iter().find(|(known, _)| *known == suffix)?.1,
    };
    number.checked_mul(scale)?.checked_mul(if in_thousandths { 1000 } else { 1 })
}
