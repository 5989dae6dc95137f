//! The rows of the Markdown table.

use std::fmt;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtMost(f64),
    AtLeast(f64),
    /// The best that a row beside it could be, since this much of its work must be done.
    Floor,
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AtMost(most) => write!(formatter, "at most {most}"),
            Self::AtLeast(least) => write!(formatter, "at least {least}"),
            Self::Floor => write!(formatter, "a floor"),
        }
    }
}

pub(crate) fn heading() {
    println!("| Measure | Measured | Result | Target |\n|---|---|---|---|");
}

/// A result that misses its target is in bold.
pub(crate) fn row(measure: &str, measured: &str, result: f64, target: Target) {
    let holds = match target {
        Target::AtMost(most) => result <= most,
        Target::AtLeast(least) => result >= least,
        Target::Floor => true,
    };
    let mark = if holds { "" } else { "**" };
    println!("| {measure} | {measured} | {mark}{result:.2}{mark} | {target} |");
}

pub(crate) fn ratio(measure: &str, [own, other]: [f64; 2], unit: &str, target: Target) {
    row(measure, &format!("{own:.2} and {other:.2} {unit}"), own / other, target);
}
