//! Kubernetes quantities in exact integers. The crates for this go through floating point.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer, Visitor};

/// An amount in thousandths, the precision to which the API server rounds resources up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// Aligned as an `i128` is, it would pad every entry of a map of resources by a fifth.
#[repr(Rust, packed(8))]
pub struct Quantity(i128);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a quantity; write one like 250m, 2, 1.5Gi or 1e3")]
pub struct InvalidQuantity(String);

const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// Kubernetes caps a quantity at the largest 64-bit integer.
const LARGEST: i128 = i64::MAX as i128 * 1000;

impl Quantity {
    pub const ZERO: Self = Self(0);

    pub fn from_units(units: i64) -> Self {
        Self(i128::from(units) * 1000)
    }

    pub fn thousandths(self) -> i128 {
        self.0
    }

    /// Whole units, rounded up.
    pub fn units(self) -> i128 {
        self.0.saturating_add(999).div_euclid(1000)
    }

    /// The number that the scheduler compares: thousandths of a CPU, whole units of anything else.
    pub fn scheduled(self, resource: &str) -> i128 {
        if resource == "cpu" { self.thousandths() } else { self.units() }
    }

    pub fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }

    /// What is left once `other` is taken, or zero.
    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0).max(0))
    }

    /// The shortest exact spelling that suits the resource.
    pub fn spelled_for(self, resource: &str) -> String {
        if self.0 % 1000 != 0 {
            return format!("{}m", self.thousandths());
        }
        let units = self.units();
        let is_bytes = matches!(resource, "memory" | "ephemeral-storage" | "storage")
            || resource.starts_with("hugepages-");
        let binary = BINARY_SUFFIXES.iter().zip(1..).map(|(suffix, power)| (suffix, 1024_i128.pow(power)));
        let decimal =
            DECIMAL_SUFFIXES[4..].iter().zip(1..).map(|(suffix, power)| (suffix, 1000_i128.pow(power)));
        binary
            .chain(decimal)
            .filter(|(_, size)| is_bytes && units != 0 && units % size == 0)
            .max_by_key(|(_, size)| *size)
            .map_or_else(|| units.to_string(), |(suffix, size)| format!("{}{suffix}", units / size))
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl FromStr for Quantity {
    type Err = InvalidQuantity;

    fn from_str(text: &str) -> Result<Self, InvalidQuantity> {
        parse(text.trim()).ok_or_else(|| InvalidQuantity(text.to_owned()))
    }
}

fn parse(text: &str) -> Option<Quantity> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
    let (number, suffix) = unsigned.split_at(end);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if text.is_empty() || fraction.contains('.') {
        return None;
    }
    let (factor, exponent) = scale(suffix)?;
    let shift = i64::from(exponent) + 3 - i64::try_from(fraction.len()).ok()?;
    let size = shifted_up(whole.bytes().chain(fraction.bytes()), factor, shift).min(LARGEST);
    Some(Quantity(if text.starts_with('-') { -size } else { size }))
}

/// A suffix as a factor and a power of ten.
fn scale(suffix: &str) -> Option<(i128, i32)> {
    if let Some((_, power)) = BINARY_SUFFIXES.iter().zip(1..).find(|(known, _)| **known == suffix) {
        return Some((1024_i128.pow(power), 0));
    }
    if let Some((_, step)) = DECIMAL_SUFFIXES.iter().zip(-3..).find(|(known, _)| **known == suffix) {
        return Some((1, step * 3));
    }
    Some((1, suffix.strip_prefix(['e', 'E'])?.parse().ok()?))
}

/// `digits × factor × 10^shift`, rounded up. Long multiplication keeps any number of digits exact.
fn shifted_up(digits: impl DoubleEndedIterator<Item = u8>, factor: i128, shift: i64) -> i128 {
    let mut digits = digits.rev().map(|digit| i128::from(digit - b'0'));
    let (mut total, mut carry, mut place, mut remainder) = (0_i128, 0, shift, false);
    while let Some(digit) = digits.next().or((carry > 0).then_some(0)) {
        let product = digit * factor + carry;
        carry = product / 10;
        if place < 0 {
            remainder |= product % 10 != 0;
        } else {
            let weight = 10_i128.saturating_pow(u32::try_from(place).unwrap_or(u32::MAX));
            total = total.saturating_add(weight.saturating_mul(product % 10));
        }
        place += 1;
    }
    total.saturating_add(remainder.into())
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrNumber)
    }
}

struct TextOrNumber;

impl Visitor<'_> for TextOrNumber {
    type Value = Quantity;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a quantity")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Quantity, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Quantity, E> {
        Ok(Quantity::from_units(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Quantity, E> {
        Ok(Quantity::from_units(number.try_into().unwrap_or(i64::MAX)))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Quantity, E> {
        self.visit_str(&number.to_string())
    }
}

#[cfg(test)]
mod tests {
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};
    use proptest::{prop_assert_eq, proptest};

    use super::*;

    fn thousandths(text: &str) -> i128 {
        text.parse::<Quantity>().unwrap().thousandths()
    }

    #[test]
    fn every_notation_is_exact() {
        for (text, expected) in [
            ("1Gi", 1_073_741_824_000),
            ("1.5Ki", 1_536_000),
            ("1024000m", 1_024_000),
            ("9007199254740993", 9_007_199_254_740_993_000),
            ("1E", 10_i128.pow(21)),
            ("1Ei", (1 << 60) * 1000),
            ("1e3", 1_000_000),
            ("12E-1", 1200),
            ("+.5", 500),
            ("-2", -2000),
            ("1n", 1),
            ("1500u", 2),
            ("0.000000000000000000000000000000000000000000001Ei", 1),
            ("1e2000000000", LARGEST),
            ("0e2000000000", 0),
        ] {
            assert_eq!(thousandths(text), expected, "{text}");
        }
    }

    #[test]
    fn what_kubernetes_refuses_is_refused() {
        for text in ["", "1K", "1GB", "1 Gi", "1.2.3", "1e", "1e1.5", "--1", "1gi", "é"] {
            assert_eq!(text.parse::<Quantity>(), Err(InvalidQuantity(text.to_owned())));
        }
    }

    #[test]
    fn spelling_suits_the_resource() {
        assert_eq!(Quantity::from_units(6 << 30).spelled_for("memory"), "6Gi");
        assert_eq!(Quantity::from_units(2000).spelled_for("cpu"), "2000");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::with_cases(5000) })]

        #[test]
        fn spelling_reads_back_as_the_same_amount(
            count in 0..5000_i128,
            size in select(&[1, 1000, 1_024_000, 1000 << 30, 1_000_000_000_000][..]),
            resource in select(&["cpu", "memory"][..]),
        ) {
            let amount = Quantity(count * size);
            prop_assert_eq!(amount.spelled_for(resource).parse(), Ok(amount));
        }

        #[test]
        fn a_decimal_fraction_of_a_binary_unit_rounds_up(whole in 0..1000_u128, fraction in 0..1_000_000_u128) {
            let expected = ((whole * 1_000_000 + fraction) << 20).div_ceil(1000);
            prop_assert_eq!(thousandths(&format!("{whole}.{fraction:06}Mi")).unsigned_abs(), expected);
        }
    }
}
