//! What a cluster's own admission plugins and webhooks will add to a pod, as far as that is known.

use placegate_k8s::{Labels, Toleration};
use placegate_model::objects::{
    CLASS_RESOURCE_PREFIX, DeviceClass, MutatingAdmissionPolicy, Namespace, RuntimeClass,
};

use crate::context::Context;
use crate::pods::Pods;

const SELECTOR_ANNOTATIONS: [&str; 2] =
    ["scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector"];

/// The node selector that the API server adds to a namespace's pods.
pub(super) enum AddedSelector {
    None,
    /// The namespace asks for it, but nothing says whether the plugin that adds it is on.
    Perhaps(Labels),
    Surely(Labels),
}

/// A pod that the API server sent, or that is stored, has had all that it will get.
pub(super) fn awaits_admission(context: &Context, pods: Pods) -> bool {
    !pods.is_pod() || !(context.request.from_api_server || context.request.is_stored())
}

pub(super) fn added_selector(context: &Context, pods: Pods) -> AddedSelector {
    if !awaits_admission(context, pods) {
        return AddedSelector::None;
    }
    let view = context.view;
    let written = |namespace: &Namespace| {
        let text = SELECTOR_ANNOTATIONS.iter().find_map(|key| namespace.annotations.value(key))?;
        let pairs = text.split(',').filter_map(|pair| pair.split_once('='));
        Some(pairs.map(|(key, value)| (key.trim(), value.trim())).collect())
    };
    let Some(default) = &context.policy.spec.placement.default_node_selector else {
        let namespace = view.apart(|| view.peek("", pods.namespace()));
        return namespace.and_then(written).map_or(AddedSelector::None, AddedSelector::Perhaps);
    };
    match view.quiet().get("", pods.namespace()).found() {
        Some(namespace) => AddedSelector::Surely(written(namespace).unwrap_or_else(|| default.clone())),
        None => AddedSelector::Perhaps(default.clone()),
    }
}

/// The pod's tolerations, with those that it will be given; `None`, and a gap, if they are not all known.
pub(super) fn tolerations(context: &Context, pods: Pods) -> Option<Vec<Toleration>> {
    let (view, spec) = (context.view, &pods.pod.spec);
    if !spec.scheduling_gates.is_empty() || pods.workload.hold.is_some() || pods.is_queued_by_kueue() {
        view.not_checked("taints, since tolerations can be added until the pod is released for scheduling");
        return None;
    }
    let mut tolerations = spec.tolerations.clone();
    if !spec.runtime_class_name.is_empty() {
        tolerations
            .extend_from_slice(&view.require::<RuntimeClass>("", &spec.runtime_class_name)?.tolerations);
    }
    if !awaits_admission(context, pods) {
        return Some(tolerations);
    }
    let adds_defaults = |namespace: &Namespace| {
        namespace.annotations.contains("scheduler.alpha.kubernetes.io/defaultTolerations")
    };
    if view.apart(|| view.peek("", pods.namespace())).is_some_and(adds_defaults) {
        view.not_checked("taints, since the namespace gives its pods default tolerations");
        return None;
    }
    if let Some((name, _)) = view.apart(|| view.each::<MutatingAdmissionPolicy>("").next()) {
        view.not_checked(format!(
            "taints, since MutatingAdmissionPolicy {name} may give the pods tolerations"
        ));
        return None;
    }
    if pods.is_daemon() {
        tolerations.extend(["disk-pressure", "memory-pressure", "pid-pressure"].map(|condition| {
            Toleration {
                key: format!("node.kubernetes.io/{condition}"),
                operator: "Exists".into(),
                ..Toleration::default()
            }
        }));
    }
    tolerations.extend(context.policy.spec.placement.added_tolerations.iter().map(Toleration::from));
    Some(tolerations)
}

/// Whether the scheduler holds a request for this resource against the node's allocatable.
pub(super) fn is_from_allocatable(context: &Context, resource: &str) -> bool {
    if !resource.contains('/') {
        return true;
    }
    let supplies = |(_, class): (_, &DeviceClass)| class.extended_resource_name.as_deref() == Some(resource);
    !context.policy.spec.placement.ignored_resources.matches(resource)
        && !resource.starts_with(CLASS_RESOURCE_PREFIX)
        && !context.view.each("").any(supplies)
}
