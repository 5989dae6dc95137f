//! Replaces the CA, on an operator's word. `plan` begins the same rotation for a CA that nears its end.
//!
//! ```text
//!              trusted     signs the leaf   lasts until
//! Introduced   old, new    old              every API server has read the wider bundle
//! Promoted     old, new    new              every replica serves the new leaf
//! Stable       new         new
//! ```
//!
//! Neither condition can be observed, so each stage lasts for the overlap. The stage is in the record, and
//! running gates advance it too: a rotation that was begun ends even if its command is interrupted.

use std::time::Duration;

use jiff::Timestamp;

use crate::error::Error;
use crate::reconciler::Reconciler;
use crate::record::{Record, Stage};
use crate::registrations::Registrations;
use crate::store::Write;
use crate::{Settings, Source, plan};

/// A rotation under way.
pub struct Rotation(Reconciler);

impl Rotation {
    /// Stores a new CA beside the old one, or joins a rotation that is under way.
    ///
    /// # Errors
    /// When the source holds no certificates of the gate's, or cannot be read or written.
    pub async fn begin(
        source: Source,
        registration: Option<(kube::Client, String)>,
        overlap: Duration,
    ) -> Result<Self, Error> {
        if let Some((client, name)) = &registration {
            // A caller who may not even read them is stopped before anything has changed.
            Registrations::new(client, name.clone()).read().await?;
        }
        let stored = source.load().await?;
        if stored.record.is_empty() || matches!(source, Source::External(_)) {
            return Err(Error::NothingToRotate(source.to_string()));
        }
        let record = plan::introduce_next_ca(stored.record.clone(), overlap, Timestamp::now())?;
        if source.save(&stored, &record).await? == Write::Overtaken {
            return Err(Error::Contended(source.to_string()));
        }
        // With no names of its own, the reconciler keeps those of the stored leaf.
        Ok(Self(Reconciler::new(Settings { source, names: Vec::new(), registration })))
    }

    /// Takes any step that is due, and tells the stage. Call it until that is [`Stage::Stable`].
    ///
    /// # Errors
    /// When the source or the registrations cannot be read or written.
    pub async fn advance(&mut self) -> Result<Stage, Error> {
        self.0.pass().await?;
        Ok(self.0.good.as_ref().map_or(Stage::Stable, Record::stage))
    }
}
