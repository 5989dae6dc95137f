//! Address pools, from MetalLB's pools and the nodes that may announce them.

use placegate_k8s::{Labels, Operator, Selector, items, read_at};
use placegate_offline::live::Reader;
use placegate_policy::ApiKind;
use serde_json::{Map, Value, json};

use super::draft::Entry;

const POOL: ApiKind = ApiKind {
    group: "metallb.io",
    version: "v1beta1",
    kind: "IPAddressPool",
    plural: "ipaddresspools",
    namespaced: true,
};
const ADVERTISEMENTS: [ApiKind; 2] = [
    ApiKind { kind: "L2Advertisement", plural: "l2advertisements", ..POOL },
    ApiKind { kind: "BGPAdvertisement", plural: "bgpadvertisements", ..POOL },
];

pub(super) fn propose(reader: &dyn Reader) -> Vec<Entry> {
    let (mut pools, mut advertisements) = (Vec::new(), Vec::new());
    let listed = reader.each(POOL, "", &mut |pool| pools.push(pool)).and_then(|()| {
        ADVERTISEMENTS.iter().try_for_each(|kind| reader.each(*kind, "", &mut |one| advertisements.push(one)))
    });
    if let Err(error) = listed {
        return vec![Entry::remark(format!("MetalLB's pools were not checked: {error:#}"))];
    }
    pools.sort_by_key(|pool| pool["metadata"]["name"].to_string());
    pools.dedup_by_key(|pool| pool["metadata"]["name"].clone());
    pools.iter().filter_map(|pool| entry(pool, &advertisements)).collect()
}

/// `None` for a pool that every node may announce, or none.
fn entry(pool: &Value, advertisements: &[Value]) -> Option<Entry> {
    let (name, mut selectors) = (pool["metadata"]["name"].as_str()?, Vec::new());
    for advertisement in advertisements.iter().filter(|advertisement| covers(advertisement, pool)) {
        let own: Vec<Selector> = read_at(advertisement, "spec.nodeSelectors").unwrap_or_default();
        if own.is_empty() || own.iter().any(|selector| selector.0.is_empty()) {
            return None;
        }
        selectors.extend(own);
    }
    selectors.dedup();
    let labels = Some(selectors.first()?).filter(|_| selectors.len() == 1).and_then(as_labels);
    let nodes = selectors.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ");
    Some(match labels {
        Some(labels) => Entry::new(json!({"name": name, "nodeSelector": labels}), ""),
        None => Entry::remark(format!(
            "{name} is announced by nodes with {nodes}. Give those nodes one label, and add it here."
        )),
    })
}

/// An advertisement that names no pool is for all.
fn covers(advertisement: &Value, pool: &Value) -> bool {
    let names: Vec<_> = items(&advertisement["spec"]["ipAddressPools"]).collect();
    let selectors: Vec<Selector> = read_at(advertisement, "spec.ipAddressPoolSelectors").unwrap_or_default();
    let labels: Labels = read_at(pool, "metadata.labels").unwrap_or_default();
    (names.is_empty() && selectors.is_empty())
        || names.contains(&&pool["metadata"]["name"])
        || selectors.iter().any(|selector| selector.matches(&labels))
}

fn as_labels(selector: &Selector) -> Option<Map<String, Value>> {
    let mut labels = Map::new();
    for requirement in &selector.0 {
        let (Operator::In, [value]) = (requirement.operator, &requirement.values[..]) else { return None };
        labels.insert(requirement.key.to_string(), value.as_str().into());
    }
    Some(labels)
}
