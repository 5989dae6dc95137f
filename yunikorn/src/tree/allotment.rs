//! The limits of a dynamic leaf itself: its parent's child template, and what a namespace's annotations make of that.

use std::collections::BTreeMap;

use super::{Shape, Tree};
use crate::amounts::Amounts;
use placegate_k8s::{Labels, Resources};

/// A configured queue takes no notice of one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allotment {
    pub(crate) shape: Shape,
    pub(crate) max_from: Origin,
    pub(crate) slots_from: Origin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Origin {
    #[default]
    Template,
    Namespace,
    /// A template or an annotation that has changed since the queue was made.
    Past,
    Unknown,
}

impl Tree {
    /// What a leaf at this path would be made with, in a namespace that has no say.
    pub fn allotment(&self, path: &str) -> Allotment {
        let parent = self.nearest(path).filter(|nearest| nearest.path != path);
        Allotment {
            shape: parent.map(|parent| Shape::clone(&parent.template)).unwrap_or_default(),
            ..Allotment::default()
        }
    }
}

impl Allotment {
    /// It binds nothing.
    pub(crate) fn unknown() -> Self {
        Self { shape: Shape::default(), max_from: Origin::Unknown, slots_from: Origin::Unknown }
    }

    pub fn is_known(&self) -> bool {
        self.max_from != Origin::Unknown
    }

    /// After an application from a namespace with these annotations has begun. One that is not known may lift the maximum.
    #[must_use]
    pub fn under(mut self, annotations: Option<&Labels>) -> Self {
        let Some(annotations) = annotations else {
            self.shape.max = Amounts::default();
            return Self { max_from: Origin::Unknown, ..self };
        };
        let written = |name: &str| {
            annotations
                .value(&format!("yunikorn.apache.org/namespace.{name}"))
                .filter(|text| !text.is_empty())
        };
        let older = || {
            let entries = [("cpu", written("max.cpu")), ("memory", written("max.memory"))];
            amounts(entries.into_iter().filter_map(|(name, text)| Some((name, text?))))
        };
        let (max, guaranteed) =
            (written("quota").map_or_else(older, from_json), written("guaranteed").and_then(from_json));
        // The two are set as a pair, so one alone clears the other.
        if max.is_some() || guaranteed.is_some() {
            (self.shape.max, self.shape.guaranteed) =
                (max.unwrap_or_default(), guaranteed.unwrap_or_default());
            self.max_from = Origin::Namespace;
        }
        if let Some(count) = written("maxApps").and_then(|text| text.parse().ok()).filter(|&count| count > 0)
        {
            (self.shape.max_applications, self.slots_from) = (count, Origin::Namespace);
        }
        self
    }

    /// Whether a namespace has had a say in it.
    pub fn is_from_a_namespace(&self) -> bool {
        [self.max_from, self.slots_from].contains(&Origin::Namespace)
    }

    pub fn limits_like(&self, other: &Self) -> bool {
        self.shape == other.shape
    }

    /// Marks what differs from the allotment that the queue would be made with now.
    pub(crate) fn compared_with(mut self, fresh: &Self) -> Self {
        if self.is_known() && fresh.is_known() && self.shape.max != fresh.shape.max {
            self.max_from = Origin::Past;
        }
        if self.shape.max_applications != fresh.shape.max_applications {
            self.slots_from = Origin::Past;
        }
        self
    }
}

fn from_json(text: &str) -> Option<Amounts> {
    let entries: BTreeMap<String, String> = serde_json::from_str(text).ok()?;
    amounts(entries.iter().map(|(name, text)| (name.as_str(), text.as_str())))
}

/// One bad entry, or all zeros, voids an annotation.
fn amounts<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Amounts> {
    let parsed = entries.map(|(name, text)| Some((name.to_owned(), text.parse().ok()?)));
    Some(Amounts::from_kubernetes(&parsed.collect::<Option<Resources>>()?))
        .filter(|amounts| !amounts.is_zero())
}
