//! A serving certificate with its key.

use std::sync::Arc;

use jiff::Timestamp;
use rustls::crypto::ring::sign::any_supported_type;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::CertifiedKey;

use crate::certificate::Certificate;
use crate::error::Damage;
use crate::record::{LEAF, Record};

#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    pub(crate) certificate: Certificate,
    pub(crate) key: Arc<CertifiedKey>,
    /// The certificate, then any intermediates.
    chain: Vec<Certificate>,
}

impl Leaf {
    pub(crate) fn load(record: &Record, now: Timestamp) -> Result<Self, Damage> {
        let certificate = record.certificate(LEAF.certificate)?;
        let chain = Certificate::all(record.require(LEAF.certificate)?);
        let unreadable = || Damage::Malformed(LEAF.key, "an RSA, ECDSA or Ed25519 private key in PEM");
        let key = PrivateKeyDer::from_pem_slice(record.require(LEAF.key)?).map_err(|_| unreadable())?;
        let signer = any_supported_type(&key).map_err(|_| unreadable())?;
        let key = CertifiedKey::new(chain.iter().map(|link| link.der.clone()).collect(), signer);
        key.keys_match().map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => Damage::Mismatched(LEAF.key, LEAF.certificate),
            _ => Damage::Malformed(LEAF.certificate, "an X.509 v3 certificate"),
        })?;
        certificate.check_dates(LEAF.certificate, now)?;
        Ok(Self { certificate, key: Arc::new(key), chain })
    }

    /// The certificate in `bundle` that vouches for this leaf.
    pub(crate) fn anchor(&self, bundle: &[u8]) -> Option<Certificate> {
        Certificate::all(bundle)
            .into_iter()
            .find(|anchor| self.chain.iter().any(|link| link == anchor || link.is_signed_by(anchor)))
    }
}
