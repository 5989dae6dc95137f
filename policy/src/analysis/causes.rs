//! Why a pod that exists has not started, as far as nodes, volumes and queues go.

use placegate_k8s::FieldError;
use placegate_model::objects::{Claim, RunningPod};

use super::obstacles;
use crate::admission::{Gate, findings_of};
use crate::findings::{Cause, Code, RuleName, Verdict};
use crate::request::Request;
use crate::rules::case::Case;
use crate::rules::{of_its_guarantee, queue_causes};
use crate::scheduler::{Filters, State, class_of, preempt};

impl Gate<'_> {
    /// What keeps a pod from starting, the deciding cause first. The verdict holds only the reads to make, and the gaps.
    pub fn causes_of_pod(&self, request: &Request) -> Result<(Verdict, Vec<Cause>), FieldError> {
        let (verdict, causes) = self.with_cases(request, of_pod)?;
        Ok((verdict, causes.concat()))
    }

    /// The same as [`causes_of_workload`](Self::causes_of_workload) for the `startup` rule, and for a pod too.
    pub fn causes_at_startup(&self, request: &Request) -> Result<(Verdict, Vec<Cause>), FieldError> {
        let (verdict, findings) = self.with_cases(request, |case| findings_of(RuleName::Startup, case))?;
        Ok((verdict, findings.into_iter().flatten().map(Cause::from).collect()))
    }

    /// What the placement and rollout rules find in a stored workload, whatever the policy's modes and exceptions say.
    pub fn causes_of_workload(&self, request: &Request) -> Result<(Verdict, Vec<Cause>), FieldError> {
        let of_both =
            |case: &Case| [RuleName::Placement, RuleName::Rollout].map(|rule| findings_of(rule, case));
        let (verdict, findings) = self.with_cases(request, of_both)?;
        Ok((verdict, findings.into_iter().flatten().flatten().map(Cause::from).collect()))
    }
}

fn of_pod(case: &Case) -> Vec<Cause> {
    let findings = findings_of(RuleName::Placement, case);
    let found = |code: Code| findings.iter().find(|finding| finding.code == code).cloned().map(Cause::from);
    let claims = || found(Code::ClaimUnusable).or_else(|| waiting_claim(case));
    if case.demand().skips_scheduler() {
        return found(Code::PlacementUnsatisfiable).or_else(claims).into_iter().collect();
    }
    let nodes = found(Code::PlacementUnsatisfiable).or_else(|| found(Code::PlacementUnavailable));
    let mut causes: Vec<_> =
        [nodes, claims(), found(Code::DeviceUnavailable)].into_iter().flatten().collect();
    causes.extend(case.context.view.read_log().under(RuleName::Queue, || queue_causes(case)).value);
    if causes.is_empty() { among_running_pods(case) } else { causes }
}

/// A claim that could serve the pod, but does not yet.
fn waiting_claim(case: &Case) -> Option<Cause> {
    let (view, pods) = (case.context.view, case.pods);
    pods.pod.spec.claim_names().find_map(|name| {
        let claim = &view.peek::<Claim>(pods.namespace(), name)?.spec;
        if claim.has_access_mode("ReadWriteOncePod") {
            let uses_it = |(other, pod): &(&str, &RunningPod)| {
                *other != pods.workload.meta.name && pod.node().is_some() && pod.claims.iter().any(|own| own == name)
            };
            if let Some((other, _)) = view.each(pods.namespace()).find(uses_it) {
                let message = format!("claim {name} is ReadWriteOncePod, and pod {other} uses it");
                let help = format!("Stop pod {other}, or give each pod a claim of its own.");
                return Some(Cause::new(Code::ClaimUnusable, message, help));
            }
        }
        let (class_name, class) = class_of(view, claim).filter(|_| claim.volume_name.is_empty())?;
        let (message, help) = if !class.binds_late {
            (
                format!("claim {name} is not bound: {} has made no volume for it", class.provisioner.as_ref()?),
                format!("Check that the provisioner runs. `kubectl describe pvc {name}` shows its errors."),
            )
        } else if case.demand().skips_scheduler() {
            (
                format!("claim {name} is not bound: StorageClass {class_name} waits for the scheduler, which nodeName skips"),
                "Select the node with nodeSelector and kubernetes.io/hostname, in place of nodeName.".to_owned(),
            )
        } else {
            return None;
        };
        Some(Cause::new(Code::ClaimUnusable, message, help))
    })
}

/// Nothing, if some node would take the pod as it is or after preemption.
fn among_running_pods(case: &Case) -> Vec<Cause> {
    let (view, demand) = (case.context.view, case.demand());
    let nodes = || view.known_nodes().iter();
    let eligible: Vec<_> = nodes().filter(|node| demand.is_eligible(node)).collect();
    let open: Vec<_> =
        eligible.iter().copied().filter(|node| demand.unavailability(node).is_none()).collect();
    // The placement rule has said these two of every pod but a DaemonSet's.
    if nodes().next().is_none() {
        return vec![Cause::new(Code::PlacementUnavailable, "the cluster has no node", "Add a node.")];
    } else if eligible.is_empty() {
        let message = format!("no node can take the pod: it needs {}", obstacles::unmet(demand, nodes()));
        return vec![Cause::new(
            Code::PlacementUnsatisfiable,
            message,
            "Change the pod's template, or the node.",
        )];
    } else if open.is_empty() {
        let message = format!("no eligible node is available: {}", obstacles::unavailable(demand, &eligible));
        return vec![Cause::new(Code::PlacementUnavailable, message, "Bring such a node back.")];
    }
    let (mut state, namespace) = (State::running(view), case.pods.namespace());
    let name = case.pods.workload.meta.name.as_str();
    if let Some(pod) = view.glance(namespace, name) {
        state.put((namespace, name, pod), None);
    }
    let (filters, threshold) =
        (Filters::all(demand, &state), preempt::threshold(demand).unwrap_or(preempt::NONE));
    let blocked = open
        .into_iter()
        .map(|node| Some((node, filters.obstacle(node, threshold, &[])?)))
        .collect::<Option<Vec<_>>>();
    let guarantee = of_its_guarantee(case, blocked.as_deref().unwrap_or_default());
    let mut causes =
        blocked.map(|blocked| obstacles::causes(case.context, &state, blocked)).unwrap_or_default();
    // Whoever sees only some of the pods cannot tell that the nodes are full.
    let may_lack_room = causes.first().map_or(!view.knows_all_pods(), |first| first.code == Code::NoRoomNow);
    causes.splice(..0, guarantee.filter(|_| may_lack_room));
    causes
}
