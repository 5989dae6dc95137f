//! Decides whether certificates that another program wrote may go into service.

use jiff::Timestamp;

use crate::error::Damage;
use crate::leaf::Leaf;
use crate::record::Record;

/// A replacement must be sound, and must keep what held for the one in service: a name, and its CA's signature.
pub(crate) fn accept(record: &Record, in_service: Option<&Record>, now: Timestamp) -> Result<(), Damage> {
    let leaf = Leaf::load(record, now)?;
    // When the one in service has expired, any sound replacement is better.
    let Some((old, old_leaf)) = in_service.and_then(|old| Some((old, Leaf::load(old, now).ok()?))) else {
        return Ok(());
    };
    let old_names = &old_leaf.certificate.names;
    if !old_names.is_empty() && old_names.is_disjoint(&leaf.certificate.names) {
        return Err(Damage::Unrelated);
    }
    let bundle = record.bundle();
    if !bundle.is_empty() && old_leaf.anchor(&old.bundle()).is_some() && leaf.anchor(&bundle).is_none() {
        return Err(Damage::Foreign);
    }
    Ok(())
}
