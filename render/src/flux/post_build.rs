//! The variables of a Flux Kustomization.

use std::collections::{BTreeMap, BTreeSet};

use super::is_marked;
use crate::catalog::{Reference, data};
use crate::context::Context;
use crate::kustomize::{self, Built};
use crate::limits::{Allowance, size_of};
use crate::object::{Field, Object, scalar};
use crate::omission::{Omission, Result};
use crate::placeholder::first_variable;
use crate::repository::Place;
use crate::variables::{Failure, Variables};

/// The ConfigMaps and Secrets that hold its variables.
pub(crate) fn variable_sources(kustomization: &Object) -> impl Iterator<Item = Reference<'_>> {
    Field::new(kustomization, "spec.postBuild.substituteFrom").elements().map(|source| Reference::at(&source))
}

pub(super) fn substitute(
    context: &mut Context,
    post_build: &Field,
    built: Vec<Built>,
) -> Result<Vec<Object>> {
    let scope = Scope::gather(context, post_build, &built)?;
    // With no variables Flux substitutes nothing, not even defaults, unless it is told to.
    let Variables { by_name, lacks_a_source } = &scope.variables;
    let is_due = *lacks_a_source || !by_name.is_empty() || post_build.value["substituteStrategy"] == "Always";
    let substitute = |Built { object, text }| {
        if is_due && text.contains('$') && !is_marked(&object, "substitute", "disabled") {
            scope.substitute(context, object, &text)
        } else {
            Ok(object)
        }
    };
    built.into_iter().map(substitute).collect()
}

#[derive(Default)]
struct Scope {
    variables: Variables,
    /// Where each is set, unless that is in a Secret, whose lines are not to be shown.
    places: BTreeMap<String, Place>,
    /// Whether a source, if only an optional one, is not in the repository.
    may_have_more: bool,
}

impl Scope {
    fn gather(context: &mut Context, post_build: &Field, built: &[Built]) -> Result<Self> {
        let mut scope = Self::default();
        for field in post_build.get("substituteFrom").elements() {
            let reference = Reference::at(&field);
            let own = built.iter().map(|built| &built.object).find(|object| reference.matches(object));
            if let Some(source) = own.or_else(|| context.get(reference)) {
                data(source)
                    .into_iter()
                    .try_for_each(|datum| scope.set(datum.key, datum.text, &datum.field))?;
                continue;
            }
            scope.may_have_more = true;
            if field.value["optional"] != true {
                scope.variables.lacks_a_source = true;
                let cause = format!("{reference}, which holds variables, is not in this repository");
                context.omissions.push(field.gap(cause));
            }
        }
        for (name, field) in post_build.get("substitute").entries() {
            scope.set(name, Some(scalar(field.value).unwrap_or_default()), &field)?;
        }
        Ok(scope)
    }

    fn set(&mut self, name: &str, value: Option<String>, field: &Field) -> Result<()> {
        if name.starts_with(char::is_numeric) || !name.chars().all(is_in_name) {
            return Err(field.fault(format!("Flux does not take {name} for the name of a variable")));
        }
        self.variables.by_name.insert(name.to_owned(), value.map(|text| text.replace('\n', "")));
        self.places.remove(name);
        self.places.extend((field.object.kind() != "Secret").then(|| (name.to_owned(), field.place())));
        Ok(())
    }

    fn substitute(&self, context: &mut Context, mut object: Object, text: &str) -> Result<Object> {
        let (mut left, mut uses) = (BTreeSet::new(), Vec::new());
        find_uses(&object.root(), &mut uses);
        let first_use = |start: &str| {
            let holds = |field: &&Field| field.text().is_some_and(|text| text.contains(start));
            uses.iter().find(holds).cloned().unwrap_or_else(|| object.root())
        };
        let substituted = self.variables.substitute(text, &mut left, &mut context.allowance.0);
        let substituted = substituted.map_err(|failure| match failure {
            Failure::TooLarge => object.root().fault(Allowance::exceeded()),
            Failure::Malformed(offset) => first_use(
                text[offset..].split([' ', '\n', '"', '\'']).next().unwrap_or("${"),
            )
            .fault("Flux cannot read the expression that starts with ${; write $${ to keep it as it is"),
        })?;
        let fault = |cause: String| object.root().fault(format!("with its variables set: {cause}"));
        let value = kustomize::parse(&substituted).map_err(|error| fault(error.cause))?.0;
        context.allowance.spend_on_aliases(size_of(&value), &substituted).map_err(fault)?;
        context
            .omissions
            .extend(left.iter().map(|name| self.why_left(name, &first_use(&format!("${{{name}")))));
        let set_by = |field: &Field| Some((field.path.clone(), self.place_behind(field.text()?)?));
        object.variables = uses.iter().filter_map(set_by).collect();
        object.value = value;
        Ok(object)
    }

    /// Where the variable is set, for a text that has just one.
    fn place_behind(&self, text: &str) -> Option<Place> {
        let expression =
            first_variable(text).filter(|_| text.matches("${").count() == 1 && !text.contains('\n'))?;
        self.places.get(expression.strip_prefix("${")?.split(|letter| !is_in_name(letter)).next()?).cloned()
    }

    fn why_left(&self, name: &str, field: &Field) -> Omission {
        match self.variables.by_name.get(name) {
            None if self.may_have_more => field.gap(format!("the variable ${{{name}}} is not set in this repository")),
            None => field.fault(format!(
                "the variable ${{{name}}} is not set, so Flux fails; set it, give it a default, or write $${{{name}}}"
            )),
            Some(None) => field.gap(format!("the variable ${{{name}}} is encrypted")),
            Some(Some(_)) => field.gap(format!("the pattern applied to the variable ${{{name}}} is not supported")),
        }
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn find_uses<'a>(field: &Field<'a>, uses: &mut Vec<Field<'a>>) {
    uses.extend(field.text().is_some_and(|text| text.contains("${")).then(|| field.clone()));
    field.elements().chain(field.entries().map(|(_, entry)| entry)).for_each(|inner| find_uses(&inner, uses));
}
