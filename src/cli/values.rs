//! Parses the values that flags take.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::game::{First, Player, Size};
use crate::problem::Problem;
use crate::text::Notation;

const MAX_SECONDS: f64 = 1e9;
const MAX_TABLE_BYTES: u64 = 64 << 30;

/// Parses `--problem`.
pub(super) fn problem() -> impl TypedValueParser<Value = Problem> {
    PossibleValuesParser::new(Problem::ALL.map(Problem::name)).try_map(|name| name.parse())
}

/// Parses `--notation`.
pub(super) fn notation() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(Notation::ALL.map(Notation::name)).try_map(|name| name.parse())
}

/// Parses a flag that names a player, in either case.
pub(super) fn player() -> impl TypedValueParser<Value = Player> {
    let named = |name: String| if name.eq_ignore_ascii_case("x") { Player::X } else { Player::O };
    PossibleValuesParser::new(["x", "o"]).map(named)
}

/// Parses `--first`, in either case.
pub(super) fn first() -> impl TypedValueParser<Value = First> {
    PossibleValuesParser::new(["x", "o", "either"]).map(|name| match &*name.to_lowercase() {
        "x" => First::X,
        "o" => First::O,
        _ => First::Either,
    })
}

pub(super) fn blanks(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) if least <= most && most <= 64 => Ok(least..=most),
        _ => Err("expected MIN..MAX, from 0 to 64, such as 2..6"),
    }
}

pub(super) fn dimensions(text: &str) -> Result<(u32, u32), &'static str> {
    Size::shape(text).ok_or("expected rows and columns, such as 4x5")
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=MAX_SECONDS).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds from 0.001 to 1e9, such as 2 or 0.5")
}

pub(super) fn table_bytes(text: &str) -> Result<usize, String> {
    bytes(text, MAX_TABLE_BYTES)
}

/// A count of bytes from 1 to `limit`, with an optional binary unit: `65536`, `64K`, `4MiB`.
pub(super) fn bytes(text: &str, limit: u64) -> Result<usize, String> {
    let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit: Option<u64> = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "" | "B" => Some(1),
        "K" | "KB" | "KIB" => Some(1 << 10),
        "M" | "MB" | "MIB" => Some(1 << 20),
        "G" | "GB" | "GIB" => Some(1 << 30),
        _ => None,
    };
    unit.and_then(|unit| digits.parse::<u64>().ok()?.checked_mul(unit))
        .filter(|count| (1..=limit).contains(count))
        .and_then(|count| count.try_into().ok())
        .ok_or_else(|| {
            format!("expected a size from 1 byte to {}G, such as 65536, 64K or 4M", limit >> 30)
        })
}
