//! What keeps a rollout from adding the pods that it must have before it takes any away.

use placegate_k8s::HOSTNAME_LABEL;
use placegate_model::{Rolling, Strategy};

use crate::findings::{Code, Finding, counted};
use crate::resource_quota;
use crate::rules::case::Case;
use crate::rules::device_shortage::DeviceShortage;
use crate::rules::queue::may_take_back_its_guarantee;
use crate::scheduler::{
    Limit, OwnPods, Placement, Revisions, Scenario, is_inventory_open, place, room_when_empty, scarcest,
    single_attachment,
};

pub(super) struct Surge<'c, 'a> {
    case: &'c Case<'a>,
    /// The field that asks for the extra pods.
    path: &'static str,
    /// The old pods and the extra ones.
    total: u32,
    /// Whether `maxUnavailable` would let an old pod go first.
    can_make_way: bool,
}

pub(super) fn has_fixed_nodes(case: &Case) -> bool {
    !is_inventory_open(case.context) && case.context.view.nodes().is_some()
}

/// Pods that are missing already can use up `maxUnavailable`, and then this rollout too must add a pod first.
pub(super) fn with_pods_missing(case: &Case, rolling: &Rolling) -> Option<Finding> {
    let (context, workload, replicas) = (case.context, case.pods.workload, case.pods.count);
    context.old.filter(|old| !old.has_templates_of(workload))?;
    (replicas > 0 && workload.parked().is_none() && has_fixed_nodes(case)).then_some(())?;
    let kept = replicas.checked_sub(rolling.unavailable(replicas).try_into().ok()?)?;
    let own = context.view.pods_of(workload.kind, &workload.namespace, &workload.meta.name);
    let placed: Vec<_> = own.iter().filter(|(.., pod)| pod.lasting_node().is_some()).collect();
    // One that is not ready can go at once, and leaves its room.
    (placed.len() <= kept as usize && placed.iter().all(|(.., pod)| pod.is_ready)).then_some(())?;
    let demand = case.demand();
    let room_with = |own, revisions, wanted| {
        place(demand, Scenario::Running(own), &demand.limits_and_size(revisions), wanted)
    };
    let room = room_with(OwnPods::Stay, Revisions::Two, kept + 1).filter(|room| room.pods <= kept)?;
    // If the new pods would not fit even by themselves, the placement rule says so.
    room_with(OwnPods::Go, Revisions::One, replicas).filter(|alone| alone.pods == replicas)?;
    let message = format!(
        "this rollout may take no pod away until {} are ready, but beside the old ones there is room for only {}{}",
        kept + 1,
        room.pods,
        room.reasons(context)
    );
    let help = format!("Delete an old pod, raise {}.maxUnavailable, or make room.", rolling.path);
    (!may_take_back_its_guarantee(case, kept + 1, OwnPods::Stay, &room))
        .then(|| Finding::new(Code::RolloutStalls, rolling.path, message, help))
}

impl<'c, 'a> Surge<'c, 'a> {
    pub(super) fn new(case: &'c Case<'a>, path: &'static str, extra: u32) -> Self {
        let can_make_way = matches!(case.pods.workload.strategy, Strategy::Rolling(_));
        Self { case, path, total: case.wanted().saturating_add(extra), can_make_way }
    }

    /// What would stall it on a cluster with no other pods.
    pub(super) fn stall(&self) -> Option<Finding> {
        self.by_claim()
            .or_else(|| self.by_room())
            .or_else(|| self.by_devices())
            .or_else(|| self.by_quota(false))
            .or_else(|| self.by_old_nodes())
    }

    /// What stalls it as things stand, or once all known workloads run.
    pub(super) fn stall_beside_others(&self) -> Option<Finding> {
        let pods = self.case.pods;
        if pods.count == 0 || pods.workload.parked().is_some() {
            return None;
        }
        self.by_room_now().or_else(|| self.by_quota(true)).or_else(|| self.by_plan())
    }

    fn finding(&self, cause: &str, other_way: &str) -> Finding {
        let path = self.path;
        if self.can_make_way {
            let message =
                format!("the next rollout may take no pod away before it has added one, but {cause}");
            return Finding::new(
                Code::RolloutStalls,
                path,
                message,
                format!("Set {path}.maxUnavailable to 1, or {other_way}."),
            );
        }
        let message = format!(
            "the next rollout keeps the old pods until new ones serve, and so needs {}, but {cause}",
            self.total
        );
        let help = match self.case.pods.workload.strategy {
            Strategy::Revisions { .. } => format!("Let its revisions scale to zero, or {other_way}."),
            _ => format!("Remove {path} and allow an unavailable pod, or {other_way}."),
        };
        Finding::new(Code::RolloutStalls, path, message, help)
    }

    /// Less room than for the replicas themselves is for the placement rule to report.
    fn is_short(&self, room: u32) -> bool {
        (self.case.wanted()..self.total).contains(&room)
    }

    fn by_claim(&self) -> Option<Finding> {
        let (case, demand) = (self.case, self.case.demand());
        // Recreate is no advice: a server-side apply cannot clear the rollingUpdate that stands in its way.
        let other_way = "use a ReadWriteMany claim";
        if let Some(Limit::SinglePodClaim(claim)) = demand.limits(Revisions::One).first() {
            let cause = format!("only one pod can use the ReadWriteOncePod claim {claim}");
            return Some(self.finding(&cause, other_way));
        }
        let claim = single_attachment(case.context.view, case.pods)
            .filter(|_| case.wanted() == 1 && demand.can_part())?;
        let cause =
            format!("a new pod on another node cannot attach the volume of the ReadWriteOnce claim {claim}");
        Some(self.finding(&cause, other_way))
    }

    fn by_room(&self) -> Option<Finding> {
        let (case, demand) = (self.case, self.case.demand());
        let limits = demand.limits_and_size(Revisions::Two);
        let room_under = |limits: &[Limit]| room_when_empty(demand, limits, self.total, |_| true);
        let room = has_fixed_nodes(case).then(|| room_under(&limits)).filter(|room| self.is_short(*room))?;
        let limit = limits.chunks(1).find(|alone| room_under(alone) == room).unwrap_or(&limits).first()?;
        let cause =
            format!("old and new pods {}, and there is room for only {room}", limit.need(scarcest(demand)));
        let other_way =
            format!("make room with another node or by changing {}", case.pods.pod_path(&limit.field()));
        Some(self.finding(&cause, &other_way))
    }

    fn by_devices(&self) -> Option<Finding> {
        let lack =
            DeviceShortage::of(self.case, &self.case.demand().limits_and_size(Revisions::Two), self.total)
                .filter(|lack| self.is_short(lack.pods))?;
        Some(self.finding(&lack.cause, "add a node that has such devices"))
    }

    fn by_room_now(&self) -> Option<Finding> {
        let (case, demand) = (self.case, self.case.demand());
        has_fixed_nodes(case).then_some(())?;
        let limits = demand.limits_and_size(Revisions::Two);
        // Not even the replicas fit, and a second walk over the nodes would find the same.
        if limits == case.wanted_now().1 && case.lack_now().is_some() {
            return None;
        }
        let room =
            place(demand, Scenario::Running(OwnPods::Stay), &limits, self.total).unwrap_or_else(|| {
                let pods = room_when_empty(demand, &limits, self.total, |node| {
                    demand.unavailability(node).is_none()
                });
                Placement { pods, ..Placement::default() }
            });
        let cause = format!(
            "the available nodes have room now for only {}{}",
            counted(room.pods, "pod"),
            room.reasons(case.context)
        );
        (self.is_short(room.pods) && !may_take_back_its_guarantee(case, self.total, OwnPods::Stay, &room))
            .then(|| self.finding(&cause, "make room first"))
    }

    fn by_plan(&self) -> Option<Finding> {
        let (case, demand) = (self.case, self.case.demand());
        (has_fixed_nodes(case) && !case.context.request.is_stored()).then_some(())?;
        let room = place(demand, Scenario::Planned, &demand.limits_and_size(Revisions::Two), self.total)?;
        let cause = format!(
            "once all known workloads run, there is room for only {}{}",
            counted(room.pods, "pod"),
            room.reasons(case.context)
        );
        self.is_short(room.pods)
            .then(|| Finding { code: Code::NoRoomPlanned, ..self.finding(&cause, "make room") })
    }

    fn by_quota(&self, beside_others: bool) -> Option<Finding> {
        let (view, pods) = (self.case.context.view, self.case.pods);
        let excess = resource_quota::excess(view, pods, self.total, beside_others)?;
        if resource_quota::excess(view, pods, self.case.wanted(), beside_others).is_some() {
            return None;
        }
        let cause = format!("{} pods {excess}", self.total);
        Some(self.finding(&cause, &format!("raise {} in the quota", excess.key)))
    }

    /// Argo keeps new pods off every node with an old one, and the scheduler has spread those over all that it could.
    fn by_old_nodes(&self) -> Option<Finding> {
        let (case, demand) = (self.case, self.case.demand());
        let field = case.pods.workload.revisions_apart.filter(|_| has_fixed_nodes(case))?;
        let has_one_each = demand.limits(Revisions::One).iter().any(Limit::is_one_per_node);
        let needed = if has_one_each { self.total } else { case.wanted().saturating_add(1) };
        let nodes =
            room_when_empty(demand, &[Limit::Apart { key: HOSTNAME_LABEL, index: 0 }], needed, |_| true);
        let cause = format!(
            "{field} keeps new pods off the nodes of the old ones, which takes {needed} nodes where {nodes} can be used"
        );
        (1..needed).contains(&nodes).then(|| self.finding(&cause, "make that anti-affinity preferred"))
    }
}
