//! The few parts of Kubernetes objects that rules read, with the matching logic that belongs to them.
//!
//! These types are read-only views. Patches are made against the raw JSON, so fields that are unknown
//! here survive.

#![allow(missing_docs, reason = "the fields and their meanings are Kubernetes' own")]

mod affinity;
mod api;
mod census;
mod claim;
mod host_port;
mod labels;
mod lean;
mod map;
mod meta;
mod names;
mod node_selector;
mod pod;
mod quantity;
mod raw;
mod read;
mod requests;
mod selector;
mod taint;
mod truth;
mod version;
mod view;

pub use affinity::*;
pub use api::ApiKind;
pub use census::Census;
pub use claim::{BETA_CLASS_ANNOTATION, ClaimResources, ClaimSpec, ClaimTemplate};
pub use host_port::HostPort;
pub use labels::Labels;
pub use lean::without_managed_fields;
pub use map::{Resources, SortedMap};
pub use meta::{Meta, OwnerReference, api_group, group_and_kind};
pub use names::*;
pub use node_selector::{NAME_FIELD, NodeSelector, NodeSelectorTerm};
pub use placegate_yaml::path::{self, key_path};
pub use pod::*;
pub use quantity::{InvalidQuantity, Quantity};
pub use raw::{condition, controller_reference, is_ready, items, text};
pub use read::{FieldError, read, read_at, without_nulls};
pub use selector::{Operator, Requirement, Selector};
pub use taint::{Taint, Toleration};
pub use truth::Truth;
pub use version::Release;
