//! What a scalar means to kubectl: YAML 1.1 as go-yaml v2 resolves it, then a trip through JSON.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

#[derive(Debug, PartialEq)]
pub(crate) enum Scalar<'a> {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Cow<'a, str>),
}

impl<'a> Scalar<'a> {
    /// Resolves a scalar that has neither quotes nor a tag.
    pub(crate) fn plain(text: &'a str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
                Self::Bool(true)
            }
            "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
                Self::Bool(false)
            }
            ".nan" | ".NaN" | ".NAN" => Self::Float(f64::NAN),
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Self::Float(f64::INFINITY),
            "-.inf" | "-.Inf" | "-.INF" => Self::Float(f64::NEG_INFINITY),
            _ => number(text).unwrap_or(Self::Text(text.into())),
        }
    }

    /// Resolves a scalar tagged `!!name`.
    pub(crate) fn tagged(name: &str, text: &'a str) -> Result<Self, String> {
        match (name, Self::plain(text)) {
            ("binary", _) => STANDARD
                .decode(text.replace(['\r', '\n'], ""))
                .map(|bytes| Self::Text(String::from_utf8_lossy(&bytes).into_owned().into()))
                .map_err(|_| "a !!binary value must be base64".to_owned()),
            ("null", fitting @ Self::Null)
            | ("bool", fitting @ Self::Bool(_))
            | ("int" | "float", fitting @ Self::Integer(_))
            | ("float", fitting @ Self::Float(_)) => Ok(fitting),
            ("null" | "bool" | "int" | "float", _) => Err(format!("the value does not fit its tag !!{name}")),
            _ => Ok(Self::Text(text.into())),
        }
    }

    /// The JSON key that it becomes: `on` is "true", and `0x10` is "16".
    pub(crate) fn into_key(self) -> Option<Cow<'a, str>> {
        match self {
            Self::Null => None,
            Self::Bool(boolean) => Some(boolean.to_string().into()),
            Self::Integer(integer) => Some(integer.to_string().into()),
            Self::Float(float) => Some(float_key(float).into()),
            Self::Text(text) => Some(text),
        }
    }
}

fn number(text: &str) -> Option<Scalar<'static>> {
    match text.bytes().next()? {
        b'.' if underscores_part_digits(text) => float(&text.replace('_', "")),
        b'+' | b'-' | b'0'..=b'9' => {
            let digits = text.replace('_', "");
            integer(&digits).or_else(|| float(&digits))
        }
        _ => None,
    }
}

fn underscores_part_digits(text: &str) -> bool {
    let digit = |character: char| character.is_ascii_digit();
    text.split('_')
        .zip(text.split('_').skip(1))
        .all(|(left, right)| left.ends_with(digit) && right.starts_with(digit))
}

fn integer(text: &str) -> Option<Scalar<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    match i64::try_from(if text.starts_with('-') { -magnitude } else { magnitude }) {
        Ok(integer) => Some(Scalar::Integer(integer)),
        Err(_) if unsigned.len() == text.len() => float(&magnitude.to_string()),
        Err(_) => None,
    }
}

/// Rust's grammar is go-yaml's, but for the words `inf` and `nan`, which are not finite.
fn float(text: &str) -> Option<Scalar<'static>> {
    text.parse().ok().filter(|float: &f64| float.is_finite()).map(Scalar::Float)
}

/// Go's shortest `%g` of a 32-bit float.
fn float_key(float: f64) -> String {
    #[expect(clippy::cast_possible_truncation, reason = "kubectl narrows the key in the same way")]
    let float = float as f32;
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((_, -4..6)) => float.to_string(),
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => scientific.to_lowercase().replace("inf", ".inf").replace("nan", ".nan"),
    }
}
