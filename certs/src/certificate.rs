//! The few facts that are read from an X.509 certificate.

use std::collections::BTreeSet;
use std::net::IpAddr;

use jiff::{SignedDuration, Timestamp};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use time::OffsetDateTime;
use x509_parser::extensions::GeneralName;
use x509_parser::parse_x509_certificate;

use crate::error::{Damage, Error};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Certificate {
    pub(crate) der: CertificateDer<'static>,
    pub(crate) not_after: Timestamp,
    pub(crate) names: BTreeSet<String>,
    pub(crate) is_ca: bool,
    pub(crate) public_key: Vec<u8>,
    pub(crate) not_before: Timestamp,
}

impl Certificate {
    /// Every certificate in `pem`, or none if any of them is malformed.
    pub(crate) fn all(pem: &[u8]) -> Vec<Self> {
        let parsed = CertificateDer::pem_slice_iter(pem).map(|der| Self::parse(&der.ok()?));
        parsed.collect::<Option<_>>().unwrap_or_default()
    }

    fn parse(der: &CertificateDer<'static>) -> Option<Self> {
        let (_, parsed) = parse_x509_certificate(der).ok()?;
        let alternatives = parsed.subject_alternative_name().ok()?;
        // Certificates that never end say 9999-12-31, a day beyond what a timestamp holds.
        let instant = |seconds| Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX);
        Some(Self {
            der: der.clone(),
            not_before: instant(parsed.validity().not_before.timestamp()),
            not_after: instant(parsed.validity().not_after.timestamp()),
            names: alternatives.iter().flat_map(|all| &all.value.general_names).filter_map(name).collect(),
            is_ca: parsed.is_ca(),
            public_key: parsed.public_key().subject_public_key.data.to_vec(),
        })
    }

    pub(crate) fn check_dates(&self, entry: &'static str, now: Timestamp) -> Result<(), Damage> {
        if now < self.not_before {
            Err(Damage::Early(entry, self.not_before))
        } else if now >= self.not_after {
            Err(Damage::Expired(entry, self.not_after))
        } else {
            Ok(())
        }
    }

    pub(crate) fn is_signed_by(&self, issuer: &Self) -> bool {
        match (parse_x509_certificate(&self.der), parse_x509_certificate(&issuer.der)) {
            (Ok((_, own)), Ok((_, issuer))) => {
                own.issuer().as_raw() == issuer.subject().as_raw()
                    && own.verify_signature(Some(issuer.public_key())).is_ok()
            }
            _ => false,
        }
    }
}

fn name(alternative: &GeneralName<'_>) -> Option<String> {
    match *alternative {
        GeneralName::DNSName(name) => Some(canonical_name(name)),
        GeneralName::IPAddress(bytes) => <[u8; 4]>::try_from(bytes)
            .map(IpAddr::from)
            .or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from))
            .ok()
            .map(|address| address.to_string()),
        _ => None,
    }
}

/// One spelling for each name, so that a leaf compares equal to the names that it was issued for.
pub(crate) fn canonical_name(name: &str) -> String {
    name.parse::<IpAddr>().map_or_else(|_| name.to_ascii_lowercase(), |address| address.to_string())
}

pub(crate) fn later(now: Timestamp, by: SignedDuration) -> Timestamp {
    now.checked_add(by).unwrap_or(Timestamp::MAX)
}

/// The parameters that a CA and a leaf share. The serial number is derived from the key, which is always new.
pub(crate) fn parameters(
    common_name: &str,
    names: Vec<String>,
    from: Timestamp,
    until: Timestamp,
) -> Result<rcgen::CertificateParams, Error> {
    let date = |instant: Timestamp| {
        OffsetDateTime::from_unix_timestamp(instant.as_second())
            .map_err(|error| Error::Issue(error.to_string()))
    };
    let mut parameters = rcgen::CertificateParams::new(names)?;
    parameters.distinguished_name = rcgen::DistinguishedName::new();
    parameters.distinguished_name.push(rcgen::DnType::CommonName, common_name);
    parameters.not_before = date(from)?;
    parameters.not_after = date(until)?;
    parameters.use_authority_key_identifier_extension = true;
    Ok(parameters)
}

/// A certificate and its key, as PEM.
pub(crate) struct Issued {
    pub(crate) certificate: String,
    pub(crate) key: String,
}
