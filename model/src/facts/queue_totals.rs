//! What the pods of each YuniKorn queue ask for. The sums follow the pods, so that no review goes through them all.

use imbl::OrdMap;
use placegate_yunikorn::{Amounts, Load};
use smol_str::SmolStr;

use super::sorted::Sorted;
use crate::objects::RunningPod;

/// What a pod is counted under.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Account {
    Queue(SmolStr),
    /// The id of an application whose queue is in doubt, or hangs on the configuration of the moment.
    Application(SmolStr),
}

/// Not in [`Amounts`], which saturate: what one absurd pod had added could never be taken away again.
#[derive(Clone, Debug, Default)]
pub(super) struct QueueTotals(OrdMap<Account, Sorted<(Figure, i128)>>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Figure {
    Used(SmolStr),
    Pending(SmolStr),
    /// The pods of this priority that have a node.
    Running(i32),
    Applications,
}

impl QueueTotals {
    /// `is_only` tells whether no other pod of its application has a node.
    pub(super) fn shift(&mut self, account: &Account, pod: &RunningPod, sign: i32, is_only: bool) {
        let (size, runs) = (Amounts::of_pod(&pod.requests), pod.node().is_some());
        let of_resource = if runs { Figure::Used } else { Figure::Pending };
        let figures = (size.iter().map(|(name, amount)| (of_resource(name.into()), amount))).chain([
            (Figure::Running(pod.priority), runs.into()),
            (Figure::Applications, (runs && is_only).into()),
        ]);
        self.add(account, figures.map(|(figure, amount)| (figure, i128::from(amount) * i128::from(sign))));
    }

    pub(super) fn transfer(&mut self, from: &Account, to: &Account) {
        if let Some(moved) = (from != to).then(|| self.0.remove(from)).flatten() {
            self.add(to, moved.iter().cloned());
        }
    }

    fn add(&mut self, account: &Account, figures: impl Iterator<Item = (Figure, i128)>) {
        let sums = self.0.entry(account.clone()).or_default();
        for (figure, amount) in figures.filter(|(_, amount)| *amount != 0) {
            let place = |(known, _): &(Figure, i128)| known.cmp(&figure);
            let sum = sums.get(place).map_or(0, |(_, sum)| *sum) + amount;
            sums.set(place, (sum != 0).then(|| (figure.clone(), sum)));
        }
        if sums.is_empty() {
            self.0.remove(account);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&Account, Load)> {
        self.0.iter().map(|(account, sums)| {
            let mut load = Load::default();
            for (figure, sum) in sums.iter() {
                let amount = i64::try_from(*sum).unwrap_or(i64::MAX);
                match figure {
                    Figure::Used(name) => load.used.set(name, amount),
                    Figure::Pending(name) => load.pending.set(name, amount),
                    Figure::Running(priority) => _ = load.lowest_priority.get_or_insert(*priority),
                    Figure::Applications => load.applications = amount.unsigned_abs(),
                }
            }
            (account, load)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use placegate_yunikorn::{Amounts, Load};
    use serde_json::json;

    use super::Account;
    use crate::objects::RunningPod;
    use crate::{Fact, Facts, Kind};

    const QUEUES: &str = "partitions: [{placementrules: [{name: provided}], queues: [{name: root, submitacl: '*', queues: [{name: a}, {name: b}]}]}]";

    fn random_pod(name: &str, random: &mut fastrand::Rng) -> Fact {
        let mut one_of = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let labels = json!({"applicationId": one_of(&["w", "x", "y", "z"]), "queue": one_of(&["root.a", "root.b", "root.gone"])});
        let requests = json!({"cpu": one_of(&["100m", "2"]), "memory": one_of(&["0.1Gi", "1Gi", "7Ei"])});
        let (node, created) =
            (one_of(&["", "a"]), Some(one_of(&["", "2027-01-01T00:00:00Z"])).filter(|time| !time.is_empty()));
        let spec = json!({
            "schedulerName": one_of(&["yunikorn", "yunikorn", "other"]), "nodeName": node, "priority": random.i32(..3),
            "schedulingGates": (node.is_empty() && random.bool()).then(|| json!([{"name": "wait"}])),
            "containers": [{"name": "main", "resources": {"requests": requests}}],
        });
        let metadata = json!({"name": name, "labels": labels, "creationTimestamp": created});
        Fact::slim(Kind::Pod, &json!({"metadata": metadata, "spec": spec}), "shop").unwrap()
    }

    fn added_up_afresh(facts: &Facts) -> Vec<(Account, Load)> {
        let (mut loads, mut running) = (BTreeMap::<_, Load>::new(), BTreeSet::new());
        for (namespace, name, pod) in facts.everywhere::<RunningPod>().filter(|(.., pod)| !pod.is_gated) {
            let Some((id, record)) = facts.application_of(namespace, name, pod) else { continue };
            let load = loads.entry(record.account()).or_default();
            if pod.node().is_some() {
                load.used.add(&Amounts::of_pod(&pod.requests), 1);
                load.applications += u64::from(running.insert(id));
                load.lowest_priority = Some(load.lowest_priority.unwrap_or(i32::MAX).min(pod.priority));
            } else {
                load.pending.add(&Amounts::of_pod(&pod.requests), 1);
            }
        }
        loads.into_iter().collect()
    }

    #[test]
    fn the_totals_are_those_of_the_pods_however_they_came_and_went() {
        let map = json!({"metadata": {"name": "yunikorn-configs"}, "data": {"queues.yaml": QUEUES}});
        let (mut facts, mut random, mut seen) =
            (Facts::default(), fastrand::Rng::with_seed(1), BTreeSet::new());
        facts.insert(Fact::slim(Kind::ConfigMap, &map, "yunikorn").unwrap());
        facts.follow_yunikorn("yunikorn");
        for step in 0..3000 {
            let name = format!("pod-{}", random.u8(..8));
            facts.is_watched = step > 1500;
            if random.u8(..3) == 0 {
                facts.remove(Kind::Pod, "shop", &name);
            } else {
                facts.insert(random_pod(&name, &mut random));
            }
            let kept: Vec<_> = facts.queue_totals().map(|(account, load)| (account.clone(), load)).collect();
            assert_eq!(kept, added_up_afresh(&facts), "at step {step}");
            seen.extend(kept.into_iter().map(|(account, _)| account));
        }
        assert_eq!(seen.len(), 6, "two queues and four applications: {seen:?}");
    }
}
