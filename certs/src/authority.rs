//! A CA with its key: making one, checking a stored one, and signing leaves.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use rcgen::{BasicConstraints, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, KeyUsagePurpose};

use crate::certificate::{Certificate, Issued, later, parameters};
use crate::error::{Damage, Error};
use crate::record::{Pair, Record};

const CA_LIFETIME: SignedDuration = SignedDuration::from_hours(24 * 3650);
const LEAF_LIFETIME: SignedDuration = SignedDuration::from_hours(24 * 90);
/// Every CA starts on 1 January 2020, so that one which is made under a clock that runs ahead is valid all the same.
pub(crate) const CA_START: Timestamp = Timestamp::constant(1_577_836_800, 0);

/// How long before its end a CA is warned of.
pub const CA_NOTICE: SignedDuration = SignedDuration::from_hours(24 * 365);

pub(crate) struct Authority {
    pub(crate) certificate: Certificate,
    issuer: Issuer<'static, KeyPair>,
}

impl Authority {
    pub(crate) fn generate(now: Timestamp) -> Result<Issued, Error> {
        Self::certify(&KeyPair::generate()?, now)
    }

    pub(crate) fn certify(key: &KeyPair, now: Timestamp) -> Result<Issued, Error> {
        let name = format!("placegate CA {}", now.as_second());
        let mut parameters = parameters(&name, Vec::new(), CA_START, later(now, CA_LIFETIME))?;
        parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        parameters.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        Ok(Issued { certificate: parameters.self_signed(key)?.pem(), key: key.serialize_pem() })
    }

    pub(crate) fn load(record: &Record, pair: Pair, now: Timestamp) -> Result<Self, Damage> {
        let not_a_ca = || Damage::Malformed(pair.certificate, "a CA certificate");
        let certificate = record.certificate(pair.certificate)?;
        if !certificate.is_ca {
            return Err(not_a_ca());
        }
        // Before the key, which a replacement that was cut short has already overwritten.
        certificate.check_dates(pair.certificate, now)?;
        let key = Self::key(record, pair)?;
        if key.public_key_raw() != certificate.public_key {
            return Err(Damage::Mismatched(pair.key, pair.certificate));
        }
        let issuer = Issuer::from_ca_cert_der(&certificate.der, key).map_err(|_| not_a_ca())?;
        Ok(Self { certificate, issuer })
    }

    pub(crate) fn key(record: &Record, pair: Pair) -> Result<KeyPair, Damage> {
        str::from_utf8(record.require(pair.key)?)
            .ok()
            .and_then(|pem| KeyPair::from_pem(pem).ok())
            .ok_or(Damage::Malformed(pair.key, "a PKCS #8 private key in PEM"))
    }

    /// A leaf never outlives its CA: it would look valid while every handshake failed.
    ///
    /// It starts when its CA does. Dated by a clock that is ahead, it would not be valid yet for the API server or
    /// for other replicas, which would replace it with one that this replica takes to be ending, and so on for ever.
    pub(crate) fn issue(&self, names: &BTreeSet<String>, now: Timestamp) -> Result<Issued, Error> {
        let until = later(now, LEAF_LIFETIME).min(self.certificate.not_after);
        let mut parameters =
            parameters("placegate", names.iter().cloned().collect(), self.certificate.not_before, until)?;
        parameters.is_ca = IsCa::ExplicitNoCa;
        parameters.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        let key = KeyPair::generate()?;
        Ok(Issued { certificate: parameters.signed_by(&key, &self.issuer)?.pem(), key: key.serialize_pem() })
    }
}
