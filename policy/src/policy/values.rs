//! The policy's scalar values that need more than a derived reader.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::rules::RuleName;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    #[default]
    Enforce,
    Warn,
    Audit,
}

impl Mode {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Enforce => "enforce",
            Self::Warn => "warn",
            Self::Audit => "audit",
        }
    }
}

/// A rule's name as a map key. It is read as text first, so that a fault's path includes it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct RuleKey(pub(crate) RuleName);

impl TryFrom<String> for RuleKey {
    type Error = serde_json::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        RuleName::deserialize(Value::String(name)).map(Self)
    }
}

/// A mode, or none for a rule that is off.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct RuleMode(pub(crate) Option<Mode>);

impl TryFrom<Value> for RuleMode {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        // kubectl reads a bare `off` as the boolean.
        if value == "off" || value == false {
            return Ok(Self(None));
        }
        Mode::deserialize(&value)
            .map(|mode| Self(Some(mode)))
            .map_err(|_| format!("{value} is not a mode; write enforce, warn, audit or off"))
    }
}

/// When an exception ends.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Deadline {
    pub(crate) written: String,
    pub(crate) lapses_at: Timestamp,
}

impl TryFrom<String> for Deadline {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let end_of_day = || {
            Ok::<_, jiff::Error>(written.parse::<Date>()?.tomorrow()?.to_zoned(TimeZone::UTC)?.timestamp())
        };
        match written.parse().or_else(|_| end_of_day()) {
            Ok(lapses_at) => Ok(Self { written, lapses_at }),
            Err(_) => Err(format!("{written:?} is not a date; write one like 2027-03-01")),
        }
    }
}
