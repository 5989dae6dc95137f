//! What one pod can have to do with another. Neighbours are found by these, without reading a whole namespace.

use std::collections::BTreeSet;

use placegate_k8s::{Labels, Operator, PodAffinityTerm, Selector};

use crate::objects::PodShape;
use crate::workload::PodSet;

/// A key and its value. `None` is a label that every pod has, and stands for a selector that requires no single one.
type Label<'a> = Option<(&'a str, &'a str)>;

#[derive(Clone, Copy, Debug, Hash)]
pub enum Tie<'a> {
    /// Its pods have this label.
    Has(Label<'a>),
    /// Its required anti-affinity may select pods that have this label.
    Shuns(Label<'a>),
    /// The same, for a term that may reach into other namespaces.
    ShunsAfar(Label<'a>),
    HostPort(i32),
    Claim(&'a str),
}

impl<'a> Tie<'a> {
    /// A workload whose pods the selector matches has one of these.
    pub fn selected_by(selector: &'a Selector) -> impl Iterator<Item = Self> {
        one_of_which_is_required(selector).into_iter().map(Self::Has)
    }

    /// Those that a pod has by its labels.
    pub(crate) fn of_labels(labels: &'a Labels) -> impl Iterator<Item = Self> {
        each_of(labels).map(Self::Has)
    }

    /// A workload whose anti-affinity selects pods with these labels has one of these.
    pub fn shunning(labels: &'a Labels) -> Vec<Self> {
        each_of(labels).flat_map(|label| [Self::Shuns(label), Self::ShunsAfar(label)]).collect()
    }

    /// A workload whose pods cannot run beside these, for anti-affinity or a host port, has one of these.
    pub fn clashing_with(set: &'a PodSet) -> Vec<Self> {
        let counterpart = |tie| match tie {
            Self::Shuns(label) | Self::ShunsAfar(label) => Some(Self::Has(label)),
            Self::HostPort(_) => Some(tie),
            Self::Has(_) | Self::Claim(_) => None,
        };
        ties_of(set).filter_map(counterpart).chain(Self::shunning(set.labels())).collect()
    }

    /// The namespace under which it is indexed: none, if it binds the pods of all.
    pub(crate) fn scope(self, namespace: &str) -> &str {
        if matches!(self, Self::ShunsAfar(_) | Self::HostPort(_)) { "" } else { namespace }
    }
}

/// Whoever wants every pod of a namespace reads the namespace, and whoever wants a port reads the node.
pub(crate) fn of_pod(pod: &PodShape) -> impl Iterator<Item = Tie<'_>> {
    each_of(&pod.labels)
        .filter(Option::is_some)
        .map(Tie::Has)
        .chain(pod.anti_affinity.iter().flat_map(of_term))
}

pub(crate) fn ties_of<'a>(set: &'a PodSet) -> impl Iterator<Item = Tie<'a>> + use<'a> {
    let spec = &set.pod.spec;
    Tie::of_labels(set.labels())
        .chain(spec.affinity.anti.required.iter().flat_map(of_term))
        .chain(spec.host_ports().into_iter().map(|(held, _)| Tie::HostPort(held.port)))
        .chain(spec.claim_names().map(Tie::Claim))
}

fn of_term(term: &PodAffinityTerm) -> impl Iterator<Item = Tie<'_>> {
    let is_local = term.namespaces.is_empty() && term.namespace_selector.is_none();
    let labels = term.label_selector.iter().flat_map(one_of_which_is_required);
    labels.map(move |label| if is_local { Tie::Shuns(label) } else { Tie::ShunsAfar(label) })
}

fn each_of(labels: &Labels) -> impl Iterator<Item = Label<'_>> {
    labels.iter().map(Some).chain([None])
}

fn one_of_which_is_required(selector: &Selector) -> Vec<Label<'_>> {
    match selector.0.iter().find(|requirement| requirement.operator == Operator::In) {
        Some(listed) => {
            let values: BTreeSet<_> = listed.values.iter().collect();
            values.into_iter().map(|value| Some((listed.key.as_str(), value.as_str()))).collect()
        }
        None => vec![None],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Tie;
    use crate::{Fact, Facts, Kind};

    fn deployment(name: &str, namespace: &str, shunned: &Value) -> Fact {
        let terms = json!([{"topologyKey": "zone", "labelSelector": shunned}]);
        let spec = json!({
            "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}},
            "containers": [{"name": "main", "ports": [{"containerPort": 1, "hostPort": name.len()}]}],
            "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": name}}],
        });
        let template = json!({"metadata": {"labels": {"app": name}}, "spec": spec});
        let object = json!({"metadata": {"name": name}, "spec": {"template": template}});
        Fact::slim(Kind::Deployment, &object, namespace).unwrap()
    }

    fn found<'a>(facts: &Facts, ties: impl IntoIterator<Item = Tie<'a>>) -> String {
        facts
            .workloads_tied_by("shop", &Vec::from_iter(ties))
            .map(
                |(namespace, name, _)| {
                    if namespace == "shop" { name.into() } else { format!("{namespace}/{name}") }
                },
            )
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn a_pod_is_found_by_its_labels_while_others_like_it_come_and_go() {
        let pod = |namespace, name, app| {
            Fact::slim(Kind::Pod, &json!({"metadata": {"name": name, "labels": {"app": app}}}), namespace)
                .unwrap()
        };
        let of_app = |facts: &Facts, app| -> String {
            facts.pods_tied_by("shop", Tie::Has(Some(("app", app)))).map(|(_, name, _)| name).collect()
        };
        let mut facts = Facts::default();
        for (namespace, name) in [("shop", "a"), ("shop", "b"), ("shop", "c"), ("other", "d")] {
            facts.insert(pod(namespace, name, "web"));
        }
        assert_eq!(of_app(&facts, "web"), "abc");
        facts.insert(pod("shop", "a", "db"));
        facts.remove(Kind::Pod, "shop", "b");
        assert_eq!([of_app(&facts, "web"), of_app(&facts, "db")], ["c", "a"]);
        facts.remove(Kind::Pod, "shop", "c");
        assert_eq!(of_app(&facts, "web"), "");
        facts.insert(pod("shop", "e", "web"));
        assert_eq!(of_app(&facts, "web"), "e");
    }

    #[test]
    fn a_workload_is_found_by_each_of_its_ties_until_it_changes() {
        let requiring = |operator, values: &[&str]| json!({"matchExpressions": [{"key": "app", "operator": operator, "values": values}]});
        let selector = |written: Value| serde_json::from_value(written).unwrap();
        let mut facts = Facts::default();
        facts.insert(deployment("db", "shop", &requiring("In", &["cache", "web"])));
        facts.insert(deployment("web", "shop", &requiring("In", &["db"])));
        facts.insert(deployment("loner", "shop", &requiring("Exists", &[])));
        facts.insert(deployment("web", "other", &requiring("Exists", &[])));
        let web = serde_json::from_value(json!({"app": "web"})).unwrap();

        assert_eq!(found(&facts, Tie::shunning(&web)), "db loner");
        assert_eq!(Tie::selected_by(&selector(requiring("In", &["web", "db", "web"]))).count(), 2);
        assert_eq!(found(&facts, Tie::selected_by(&selector(requiring("In", &["web", "db"])))), "db web");
        assert_eq!(found(&facts, Tie::selected_by(&selector(requiring("NotIn", &["db"])))), "db loner web");
        assert_eq!(
            found(&facts, [Tie::HostPort(3), Tie::Claim("web"), Tie::Claim("db")]),
            "other/web db web"
        );

        facts.insert(deployment("db", "shop", &requiring("In", &["cache"])));
        facts.remove(Kind::Deployment, "shop", "loner");
        assert_eq!(found(&facts, Tie::shunning(&web)), "");
        assert_eq!(found(&facts, [Tie::Claim("db")]), "db");
    }
}
