//! The few parts of Kubernetes objects that rules read, with the matching logic that belongs to them.
//!
//! These types are read-only views. Patches are made against the raw JSON, so fields that are unknown
//! here survive.

mod affinity;
mod map;
mod meta;
mod names;
mod node_selector;
mod pod;
mod quantity;
mod read;
mod selector;
mod taint;
mod view;

pub(crate) use affinity::{PodAffinityTerm, SpreadConstraint};
pub(crate) use map::{Labels, Resources};
pub(crate) use meta::{Meta, OwnerReference, api_group, group_and_kind};
pub(crate) use names::{is_label_key, is_label_value, is_object_name};
pub(crate) use node_selector::{NAME_FIELD, NodeSelector, NodeSelectorTerm};
pub(crate) use pod::{ClaimTemplate, Container, Pod};
pub(crate) use quantity::Quantity;
pub use read::Unreadable;
pub(crate) use read::{field_path, key_path, read, read_at, without_nulls};
pub(crate) use selector::{Operator, Requirement, Selector};
pub(crate) use taint::{Taint, Toleration};

pub(crate) const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";
pub(crate) const NAMESPACE_NAME_LABEL: &str = "kubernetes.io/metadata.name";
