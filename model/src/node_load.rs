//! What the pods of one node add up to.

use placegate_k8s::{Quantity, Resources};

/// Kept by priority, since a pod can preempt those below its own. Each pod also takes one of the resource `pods`.
#[derive(Clone, Debug, Default)]
pub struct NodeLoad(Vec<(i32, Resources)>);

impl NodeLoad {
    pub fn add(&mut self, priority: i32, requests: &Resources, pods: u32) {
        let position = self.0.binary_search_by_key(&priority, |(own, _)| *own).unwrap_or_else(|position| {
            self.0.reserve_exact(1);
            self.0.insert(position, (priority, Resources::default()));
            position
        });
        let total = &mut self.0[position].1;
        for (name, amount) in each_of(requests) {
            total.insert(name, total.amount(name) + amount.times(pods.into()));
        }
    }

    pub fn remove(&mut self, priority: i32, requests: &Resources) {
        for (_, total) in self.0.iter_mut().filter(|(own, _)| *own == priority) {
            each_of(requests).for_each(|(name, amount)| total.insert(name, total.amount(name).less(amount)));
            let spent: Vec<_> =
                requests.iter().filter(|(name, _)| total.amount(name) == Quantity::ZERO).collect();
            total.retain(|name| spent.iter().all(|(other, _)| *other != name));
        }
        self.0.retain(|(_, total)| total.amount("pods") > Quantity::ZERO);
    }

    pub fn merge(&mut self, other: &Self) {
        for (priority, total) in &other.0 {
            self.add(*priority, &Resources::default(), 0);
            self.0.iter_mut().filter(|(own, _)| own == priority).for_each(|(_, own)| own.add(total));
        }
    }

    /// What the pods of this priority or above request.
    pub fn amount(&self, resource: &str, least_priority: i32) -> Quantity {
        let staying = self.0.iter().filter(|(priority, _)| *priority >= least_priority);
        staying.fold(Quantity::ZERO, |sum, (_, total)| sum + total.amount(resource))
    }

    pub fn lowest_priority(&self) -> Option<i32> {
        self.0.first().map(|(priority, _)| *priority)
    }
}

fn each_of(requests: &Resources) -> impl Iterator<Item = (&str, Quantity)> {
    let requested = requests.iter().filter(|(name, _)| *name != "pods").map(|(name, amount)| (name, *amount));
    requested.chain([("pods", Quantity::from_units(1))])
}
