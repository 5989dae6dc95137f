//! Finds the Services that select a pod, however many others its namespace has.
//!
//! Each Service stands under its selector written out, as in `shop/app=web,tier=front,`. Labels are sorted too, so
//! a search extends a text one label at a time, and only for as long as some selector begins with it.

use placegate_k8s::Labels;

use super::store::Facts;
use crate::fact::Fact;
use crate::objects::Service;

pub(super) fn selector_key(fact: &Fact) -> Option<String> {
    Some(
        fact.get::<Service>()?
            .selector
            .iter()
            .fold(format!("{}/", fact.namespace()), |text, label| extended(&text, label)),
    )
}

fn extended(text: &str, (key, value): (&str, &str)) -> String {
    [text, key, "=", value, ","].concat()
}

impl Facts {
    /// The known Services of a namespace that select these labels, by name.
    pub fn services_selecting(&self, namespace: &str, labels: &Labels) -> Vec<(&str, &Service)> {
        let index = &self.indexes.by_selector;
        let mut texts = vec![format!("{namespace}/")];
        for label in labels.iter() {
            let longer = texts.iter().map(|text| extended(text, label));
            let begun: Vec<_> = longer.filter(|text| index.has_any_beginning_with(text)).collect();
            texts.extend(begun);
        }
        let facts = texts.into_iter().flat_map(|text| index.get(text));
        let mut found: Vec<(&str, &Service)> =
            facts.filter_map(|fact| Some((fact.name(), fact.get()?))).collect();
        // A manifest's label can hold a comma, so equal texts are not proof.
        found.retain(|(_, service)| service.selects(labels));
        found.sort_by_key(|(name, _)| *name);
        found
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{Fact, Facts, Kind};

    fn service(namespace: &str, name: &str, selector: &Value) -> Fact {
        let metadata = json!({"name": name, "annotations": {"metallb.io/address-pool": "lan"}});
        let object = json!({"metadata": metadata, "spec": {"type": "LoadBalancer", "selector": selector}});
        Fact::slim(Kind::Service, &object, namespace).unwrap()
    }

    #[test]
    fn a_service_is_found_by_any_part_of_the_labels_until_it_changes() {
        let mut facts = Facts::default();
        for (namespace, name, selector) in [
            ("shop", "all", json!({"a": "1", "b": "2", "c": "3"})),
            ("shop", "ends", json!({"a": "1", "c": "3"})),
            ("shop", "middle", json!({"b": "2"})),
            ("shop", "more", json!({"a": "1", "d": "4"})),
            ("shop", "longer", json!({"b": "22"})),
            ("shop", "comma", json!({"a": "1,b=2"})),
            ("shops", "elsewhere", json!({"a": "1"})),
        ] {
            facts.insert(service(namespace, name, &selector));
        }
        let labels = serde_json::from_value(json!({"a": "1", "b": "2", "c": "3"})).unwrap();
        let found = |facts: &Facts| {
            facts
                .services_selecting("shop", &labels)
                .iter()
                .map(|(name, _)| *name)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(found(&facts), "all ends middle");
        facts.insert(service("shop", "ends", &json!({"a": "0"})));
        facts.remove(Kind::Service, "shop", "all");
        assert_eq!(found(&facts), "middle");
    }
}
