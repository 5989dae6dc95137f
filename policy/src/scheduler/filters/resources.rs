//! `NodeResourcesFit`.

use placegate_k8s::Quantity;
use placegate_model::objects::Node;

use crate::scheduler::obstacle::Obstacle;

/// The most that the node could ever give; `None` when it has not said.
pub(crate) fn offer(node: &Node, resource: &str) -> Option<Quantity> {
    if is_zeroed(node, resource) {
        return None;
    }
    let stated = node.device_capacity.get(resource).or_else(|| node.allocatable.get(resource));
    let has_not_said = match node.pool_size {
        Some(_) => matches!(resource, "cpu" | "memory" | "ephemeral-storage"),
        // Its kubelet has yet to report.
        None => node.allocatable.is_empty(),
    };
    stated.copied().or((!has_not_said).then_some(Quantity::ZERO))
}

/// A kubelet sets a device's capacity to zero while its plugin restarts.
pub(crate) fn is_zeroed(node: &Node, resource: &str) -> bool {
    node.pool_size.is_none()
        && resource.contains('/')
        && !node.device_capacity.contains(resource)
        && node.allocatable.get(resource) == Some(&Quantity::ZERO)
}

/// How many times `asked` goes into `offered`.
pub(crate) fn times(name: &str, asked: Quantity, offered: Quantity) -> u32 {
    (offered.scheduled(name).max(0) / asked.scheduled(name).max(1)).try_into().unwrap_or(u32::MAX)
}

/// How many pods the node allows; no limit if it has not said.
pub(crate) fn pod_limit(node: &Node) -> u32 {
    node.allocatable.get("pods").map_or(u32::MAX, |most| times("pods", Quantity::from_units(1), *most))
}

/// How many pods with these requests the node holds, beside what is `used` of each resource.
pub(crate) fn copies<'r, 'o>(
    requests: impl Iterator<Item = (&'r str, Quantity)>,
    node: &Node,
    used: impl Fn(&str) -> Quantity,
) -> Result<u32, Obstacle<'o>> {
    let slots = ("pods", Quantity::from_units(1), node.allocatable.get("pods").copied());
    let mut copies = u32::MAX;
    for (name, asked, offered) in
        [slots].into_iter().chain(requests.map(|(name, asked)| (name, asked, offer(node, name))))
    {
        let Some(free) = offered.map(|offered| offered.less(used(name))) else { continue };
        copies = copies.min(times(name, asked, free));
        if copies == 0 {
            return Err(Obstacle::Resource { name: name.into(), asked, free });
        }
    }
    Ok(copies)
}
