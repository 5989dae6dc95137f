//! Suggests the label that was probably meant.

use crate::facts::{View, Work};
use placegate_k8s::{Operator, Requirement};

/// Among more values than this, such as host names, the closest is just the next in a series.
const MOST_VALUES: usize = 100;

/// A question such as `Did you mean site=home?`, when no node has the label but some have one close to it.
pub(super) fn suggestion<'r>(
    view: View,
    requirements: impl IntoIterator<Item = &'r Requirement>,
) -> Option<String> {
    requirements
        .into_iter()
        .find_map(|requirement| meant(view, requirement))
        .map(|label| format!("Did you mean {label}?"))
}

fn meant(view: View, requirement: &Requirement) -> Option<String> {
    let nodes = view.known_nodes();
    if matches!(requirement.operator, Operator::NotIn | Operator::DoesNotExist) {
        return None;
    }
    let key = requirement.key.as_str();
    let known_values = nodes.label_value_count(key);
    if known_values == 0 {
        // A key written without its prefix is as common a slip as a misspelt one.
        let prefixed =
            || nodes.label_keys().filter(|known| known.rsplit('/').next() == key.rsplit('/').next()).min();
        let key = closest(view, key, nodes.label_keys()).or_else(prefixed)?.into();
        return Some(Requirement { key, ..requirement.clone() }.to_string());
    }
    if requirement.operator != Operator::In
        || known_values > MOST_VALUES
        || requirement.values.iter().any(|value| nodes.has_label(key, value))
    {
        return None;
    }
    let value = requirement.values.iter().find_map(|value| closest(view, value, nodes.label_values(key)))?;
    Some(format!("{key}={value}"))
}

fn closest<'k>(view: View, written: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    // A distance costs about as much as a comparison for each letter.
    crate::findings::closest(written, known, || view.spend(Work::Hint, written.len()))
}
