//! What `status` shows. These fields are its JSON output.

mod outages;

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use placegate_k8s::items;
use placegate_model::Cordon;
use placegate_offline::judge::Purpose;
use placegate_policy::{Kind, PinState, Policy};
use serde::Serialize;
use serde_json::Value;

pub use self::outages::Outage;
use self::outages::outages;
use crate::fleet::{Fleet, Member, cordon_of};

/// How long before its end an exception is marked as ending.
const NOTICE: SignedDuration = SignedDuration::from_hours(30 * 24);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview<'a> {
    pub gate: Calls,
    pub nodes_down: Vec<Outage<'a>>,
    pub policy: PolicyInForce<'a>,
    pub cordons: Vec<CordonedNode<'a>>,
    pub pins: Vec<Pin<'a>>,
    pub parked: Vec<Parked<'a>>,
    pub exceptions: Vec<Exception<'a>>,
    /// These four are lists, as the policy has them.
    pub datasets: Value,
    pub address_pools: Value,
    pub node_pools: Value,
    pub exempt_namespaces: Value,
    pub excluded_namespaces: &'a [String],
}

/// Whether the API server calls the gate, as dry runs show.
#[derive(Serialize)]
pub struct Calls {
    /// `None` if the dry runs could not be made.
    pub called: Option<bool>,
    pub evidence: String,
}

#[derive(Serialize)]
pub struct PolicyInForce<'a> {
    /// `resource`, `file` or `default`.
    pub source: &'static str,
    pub digest: &'a str,
    /// Why the resource's own spec is not the one in force.
    pub problem: Option<String>,
    pub rules: BTreeMap<&'static str, &'static str>,
}

#[derive(Serialize)]
pub struct CordonedNode<'a> {
    pub node: &'a str,
    #[serde(flatten)]
    pub cordon: Cordon,
}

/// One pin, for one workload that it matches, or by itself when it matches none.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pin<'a> {
    pub node: &'a str,
    pub reason: &'a str,
    pub workload: Option<&'a str>,
    /// `active`, `lapsed`, `blocked` or `unused`.
    pub state: &'static str,
    /// Where new pods go; none when the workload's own selection decides.
    pub effective_node: Option<&'a str>,
    pub blocked_by: Option<&'a str>,
    pub pods_elsewhere: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Parked<'a> {
    pub workload: &'a str,
    pub reason: &'a str,
    pub replicas: Option<u32>,
}

#[derive(Serialize)]
pub struct Exception<'a> {
    pub rule: &'static str,
    pub reason: &'a str,
    pub codes: Value,
    pub r#match: Value,
    pub until: Option<&'a str>,
    pub ending: bool,
    pub lapsed: bool,
}

impl<'a> Overview<'a> {
    pub fn of(fleet: &'a Fleet, policy_is_from_file: bool, gate: Calls, only: Option<&str>) -> Self {
        let judge = fleet.batch.judge(Purpose::Audit);
        let cordons = fleet.nodes().filter_map(|node| {
            Some(CordonedNode { node: &node.identity.name, cordon: cordon_of(&node.to_value())? })
        });
        let parked = fleet.authored().filter_map(|Member { controls, .. }| {
            let (reason, replicas) = controls.parked.as_ref()?;
            Some(Parked { workload: &controls.author, reason, replicas: *replicas })
        });
        let spec = judge.policy.written_spec();
        let list = |pointer| spec.pointer(pointer).cloned().unwrap_or(Value::Array(Vec::new()));
        let mut overview = Self {
            gate,
            nodes_down: outages(fleet, only),
            datasets: list("/placement/datasets"),
            address_pools: list("/placement/addressPools"),
            node_pools: list("/placement/nodePools"),
            exempt_namespaces: list("/exemptNamespaces"),
            excluded_namespaces: &judge.registration.excluded_namespaces,
            policy: policy_in_force(fleet, judge.policy, policy_is_from_file),
            cordons: cordons.collect(),
            pins: judge
                .policy
                .pins()
                .enumerate()
                .flat_map(|(index, (node, reason))| pins(fleet, index, node, reason))
                .collect(),
            parked: parked.collect(),
            exceptions: exceptions(judge.policy, judge.now),
        };
        let is_shown = |workload: &str| only.is_none_or(|only| workload.split('/').next() == Some(only));
        overview.pins.retain(|pin| pin.workload.map_or(only.is_none(), is_shown));
        overview.parked.retain(|parked| is_shown(parked.workload));
        overview
    }
}

fn policy_in_force<'a>(fleet: &Fleet, policy: &'a Policy, is_from_file: bool) -> PolicyInForce<'a> {
    let inventory = &fleet.batch.inventory;
    let (source, problem) = match inventory.stored_policy().map(|stored| stored.to_value()) {
        _ if is_from_file => ("file", None),
        _ if inventory.has_lost_its_policy() => ("resource", Some(Policy::GONE.to_owned())),
        Some(stored) => {
            let faults = Policy::succeeding(Policy::last_good(&stored).as_ref(), &stored).err();
            ("resource", faults.into_iter().flatten().next().map(|fault| fault.to_string()))
        }
        None => ("default", None),
    };
    PolicyInForce { source, digest: policy.digest(), problem, rules: policy.rule_modes().collect() }
}

fn pins<'a>(fleet: &'a Fleet, index: usize, node: &'a str, reason: &'a str) -> Vec<Pin<'a>> {
    let mut by_workload: BTreeMap<&str, Vec<(&Member, &PinState)>> = BTreeMap::new();
    for member in &fleet.members {
        if let Some((_, state)) = member.controls.pin.as_ref().filter(|(matched, _)| *matched == index) {
            by_workload.entry(&member.controls.author).or_default().push((member, state));
        }
    }
    let bare = |state| Pin {
        node,
        reason,
        workload: None,
        state,
        effective_node: None,
        blocked_by: None,
        pods_elsewhere: Vec::new(),
    };
    if by_workload.is_empty() {
        return vec![bare(if fleet.batch.inventory.facts().contains(Kind::Node, "", node) {
            "unused"
        } else {
            "lapsed"
        })];
    }
    let row = |(workload, members): (&'a str, Vec<(&'a Member, &'a PinState)>)| {
        // The workload as written speaks for its next pods; an old ReplicaSet does not.
        let speaker = members.iter().min_by_key(|(member, _)| member.controls.by_controller)?;
        let elsewhere =
            members.iter().filter(|(member, _)| member.node.as_ref().is_some_and(|bound| bound != node));
        let pods_elsewhere = elsewhere.map(|(pod, _)| pod.object.identity.name.as_str()).collect();
        let pin = match speaker.1 {
            PinState::Active => Pin { effective_node: Some(node), pods_elsewhere, ..bare("active") },
            PinState::NodeGone => bare("lapsed"),
            PinState::Blocked(blocker) => {
                Pin { blocked_by: Some(blocker), pods_elsewhere, ..bare("blocked") }
            }
        };
        Some(Pin { workload: Some(workload), ..pin })
    };
    by_workload.into_iter().filter_map(row).collect()
}

fn exceptions(policy: &Policy, now: Timestamp) -> Vec<Exception<'_>> {
    let spec = policy.written_spec();
    let written = items(&spec["exceptions"]);
    let mut rows = Vec::new();
    for (exception, written) in policy.exceptions().zip(written) {
        let left = exception.until.map(|(_, expires_at)| now.duration_until(expires_at));
        rows.push(Exception {
            rule: exception.rule,
            codes: written["codes"].clone(),
            r#match: written["match"].clone(),
            reason: exception.reason,
            until: exception.until.map(|(until, _)| until),
            ending: left.is_some_and(|left| left <= NOTICE),
            lapsed: left.is_some_and(|left| !left.is_positive()),
        });
    }
    rows.sort_by_key(|row| !row.ending);
    rows
}
