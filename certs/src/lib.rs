//! The life cycle of the CA and the serving certificate.
//!
//! One record, in a folder or a Secret, holds the CA and the leaf. `plan` decides the next step from that
//! record and the time; `reconciler` performs it with a write that fails if anyone else wrote first, and then
//! publishes the CAs in the webhook registrations. So replicas need no leader: the loser of a race reads
//! the winner's record. [`Keeper`] does this for a server, and [`Rotation`] for `placegate rotate-ca`.

mod authority;
mod certificate;
mod error;
mod external;
mod keeper;
mod leaf;
mod plan;
mod reconciler;
mod record;
mod registrations;
mod rotation;
mod store;
mod survey;

use std::fmt;
use std::path::PathBuf;

pub use authority::CA_NOTICE;
pub use error::{Damage, Error};
pub use keeper::{Expiry, Keeper};
pub use record::{DEFAULT_OVERLAP, Stage};
pub use rotation::Rotation;
pub use survey::{Survey, survey};

/// Where the certificates are.
#[derive(Clone)]
pub enum Source {
    /// A folder that the gate fills and renews.
    Folder(PathBuf),
    /// A folder that something else, such as cert-manager, fills and renews. It is only read.
    External(PathBuf),
    /// A Secret that the gate fills and renews, shared by its replicas.
    Secret {
        /// A client of the cluster that holds it.
        client: kube::Client,
        /// Its namespace.
        namespace: String,
        /// Its name.
        name: String,
    },
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) | Self::External(path) => write!(formatter, "the folder {}", path.display()),
            Self::Secret { namespace, name, .. } => write!(formatter, "the Secret {namespace}/{name}"),
        }
    }
}

/// What a [`Keeper`] looks after.
#[derive(Clone)]
pub struct Settings {
    /// Where the certificates are.
    pub source: Source,
    /// The DNS names and IP addresses that the leaf covers. An external leaf is not held to them.
    pub names: Vec<String>,
    /// The name of the mutating and the validating registration whose `caBundle` is kept up.
    pub registration: Option<(kube::Client, String)>,
}
