//! The generators of an ApplicationSet. Each yields sets of parameters.

mod git;

use std::collections::BTreeMap;
use std::sync::Arc;

use placegate_k8s::{Labels, Selector};
use serde_json::{Value, json};

use super::destination::{OWN_NAME, OWN_SERVER};
use super::template::Templates;
use crate::context::Context;
use crate::limits::size_of;
use crate::object::{Base, Field, Object, merge, scalar};
use crate::omission::Result;

pub(super) struct Generators<'g, 'c> {
    pub(super) context: &'g mut Context<'c>,
    pub(super) templates: &'g Templates,
}

impl Generators<'_, '_> {
    /// `outer` has the parameters of the generator before this one in a matrix.
    pub(super) fn run(&mut self, generator: &Field, outer: &Value) -> Result<Vec<Value>> {
        let mut sets = Vec::new();
        for (kind, options) in
            generator.entries().filter(|(key, options)| *key != "selector" && options.is_set())
        {
            let generated = match kind {
                "list" => self.settled(&options, outer).and_then(|options| self.list(&options.root()))?,
                "git" => self.settled(&options, outer).and_then(|options| self.git(&options.root()))?,
                "matrix" => self.matrix(&options, outer)?,
                "merge" => self.merge(&options, outer)?,
                "clusters" if options.get("selector").entries().next().is_none() => {
                    self.context
                        .omissions
                        .push(options.gap("only Argo CD's own cluster is known, of those that it has"));
                    vec![json!({"name": OWN_NAME, "nameNormalized": OWN_NAME, "server": OWN_SERVER})]
                }
                _ => {
                    return Err(
                        options.gap(format!("its {kind} generator asks what the repository cannot tell"))
                    );
                }
            };
            sets.extend(self.with_values(generated, &options.get("values"), outer)?);
        }
        let field = generator.get("selector");
        let selector: Option<Selector> =
            serde_json::from_value(field.value.clone()).map_err(|error| field.fault(error.to_string()))?;
        sets.retain(|set| {
            selector.as_ref().is_none_or(|selector| {
                selector.matches(&flat(set).iter().map(|(key, value)| (&**key, &**value)).collect::<Labels>())
            })
        });
        Ok(sets)
    }

    /// The options, with the outer parameters filled in. Their `values` must wait for the generator's own.
    fn settled(&mut self, options: &Field, outer: &Value) -> Result<Object> {
        let mut value = options.value.clone();
        if *outer != json!({}) {
            json_patch::merge(&mut value, &json!({"values": null}));
            value =
                self.templates.fill(self.context, &value, std::slice::from_ref(outer), options)?.remove(0);
        }
        Ok(Object::new(value, Base::Part(Arc::new(options.object.clone()), options.path.clone())))
    }

    fn list(&self, options: &Field) -> Result<Vec<Value>> {
        let text = options.get("elementsYaml");
        let more = text.documents(text.text().unwrap_or_default())?;
        let elements =
            options.get("elements").elements().chain(more.iter().flat_map(|list| list.root().elements()));
        let read = |element: Field| {
            if element.value.is_object() {
                Ok(shaped(element.value.clone(), self.templates.is_go))
            } else {
                Err(element.fault("an element must be a map"))
            }
        };
        elements.map(read).collect()
    }

    fn matrix(&mut self, options: &Field, outer: &Value) -> Result<Vec<Value>> {
        let [first, second] = &options.get("generators").elements().collect::<Vec<_>>()[..] else {
            return Err(options.fault("a matrix takes two generators"));
        };
        let mut sets = Vec::new();
        for one in self.run(first, outer)? {
            for other in self.run(second, &merged(outer, &one))? {
                let both = merged(&other, &one);
                if !self.templates.is_go && both != merged(&one, &other) {
                    return Err(
                        second.fault("both generators of the matrix set a parameter, to different values")
                    );
                }
                self.context.allowance.spend(size_of(&both)).map_err(|cause| options.fault(cause))?;
                sets.push(both);
            }
        }
        Ok(sets)
    }

    /// The first generator says which sets there are. The others change those with the same keys.
    fn merge(&mut self, options: &Field, outer: &Value) -> Result<Vec<Value>> {
        let keys: Vec<_> = options.get("mergeKeys").elements().filter_map(|key| key.text()).collect();
        let mut base: Option<BTreeMap<String, Value>> = None;
        for generator in options.get("generators").elements() {
            let mut keyed = BTreeMap::new();
            for set in self.run(&generator, outer)? {
                let key = keys.iter().map(|key| set[key].clone()).collect::<Value>().to_string();
                if keyed.insert(key, set).is_some() {
                    return Err(generator.fault("two of its sets of parameters have the same mergeKeys"));
                }
            }
            for (key, set) in base.iter_mut().flatten() {
                keyed.get(key).inspect(|over| merge(set, over));
            }
            base.get_or_insert(keyed);
        }
        Ok(base.into_iter().flat_map(BTreeMap::into_values).collect())
    }

    fn with_values(&mut self, mut sets: Vec<Value>, values: &Field, outer: &Value) -> Result<Vec<Value>> {
        if values.is_set() {
            let known: Vec<_> = sets.iter().map(|set| merged(outer, set)).collect();
            for (set, values) in
                sets.iter_mut().zip(self.templates.fill(self.context, values.value, &known, values)?)
            {
                merge(set, &shaped(json!({"values": values}), self.templates.is_go));
            }
        }
        Ok(sets)
    }
}

fn merged(under: &Value, over: &Value) -> Value {
    let mut both = under.clone();
    merge(&mut both, over);
    both
}

/// Without Go templates, parameters are strings under dotted names.
fn shaped(set: Value, is_go: bool) -> Value {
    if is_go { set } else { flat(&set).into_iter().collect() }
}

fn flat(value: &Value) -> Vec<(String, String)> {
    let children: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        Value::Array(elements) => {
            elements.iter().enumerate().map(|(index, field)| (index.to_string(), field)).collect()
        }
        _ => return vec![(String::new(), scalar(value).unwrap_or_else(|| "<nil>".to_owned()))],
    };
    let below = |(key, field): (String, &Value)| {
        flat(field).into_iter().map(move |(rest, text)| {
            (if rest.is_empty() { key.clone() } else { format!("{key}.{rest}") }, text)
        })
    };
    children.into_iter().flat_map(below).collect()
}
