//! Builds a repository's kustomizations and Helm releases, and traces each field to its line.
//!
//! ```text
//! files ─ roots ─ kustomize ─ objects ─┬─ Flux Kustomization ─ kustomize ─ variables ─┐
//!                               ▲      ├─ HelmRelease, HelmChart ─ helm ─ kustomize ──┤
//!                               │      ├─ Argo CD Application, Zarf package ─ either ─┤
//!                               │      └─ ApplicationSet ─ generators ─ template ─────┤
//!                               └─────────────────────────────────────────────────────┘
//! ```
//!
//! The real `kustomize` and `helm` do the building. Manifests are untrusted, so neither program sees the
//! repository: each works on a copy of the files that were found to lie inside it.

mod argo;
mod artifact;
mod catalog;
mod change;
mod charts;
mod context;
mod delivery;
mod flux;
mod glob;
mod helm;
mod job;
mod k3s;
mod kustomize;
mod limits;
mod object;
mod omission;
mod placeholder;
mod program;
mod rendering;
mod repository;
mod roots;
mod run;
mod sketch;
mod variables;
mod zarf;

pub use change::{Bearing, Scope, render_change};
pub use context::Target;
pub use delivery::{Delivery, Turn};
pub use job::renderable_kinds;
pub use object::Object;
pub use omission::Omission;
pub use placeholder::first_variable;
pub use rendering::{Rendering, render};
pub use repository::{File, Place, Repository, Revision};
pub use run::{Progress, Side};
