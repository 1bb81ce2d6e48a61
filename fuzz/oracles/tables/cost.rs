//! Neither the work of reading a file nor the memory may outgrow the file.
//!
//! A few bytes, repeated some hundreds of times, are enough to tell linear from quadratic, because
//! work is counted and not timed.

use allocation_counter::AllocationInfo;
use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::fuzzing::{Buffer, take_bytes_looked_at};
use oxo_judge::{BoardReader, RecordOptions};

use super::any_file::Flags;
use crate::common::shrinking::Shrunk;

const REPEATS: usize = 300;
/// A short unit is repeated more often, so that it outgrows the smallest limit on a record.
const LEAST_BYTES: usize = 1200;
/// In a unit, this byte stands for the unit's number, so that keys and ids all differ.
const NUMBER: u8 = b'#';

/// A file that is a head, one unit many times, and a tail.
#[derive(Debug)]
pub(super) struct Repeated<'a> {
    flags: Flags,
    parts: [&'a [u8]; 3],
}

impl<'a> Arbitrary<'a> for Repeated<'a> {
    /// The parts stand between bytes that no UTF-8 holds, so that a dictionary applies to each.
    fn arbitrary(choices: &mut Unstructured<'a>) -> Result<Repeated<'a>> {
        let flags = choices.arbitrary()?;
        let mut parts = choices.bytes(choices.len())?.split(|&byte| byte == 0xf9);
        let parts = [(); 3].map(|()| parts.next().map_or(&[][..], |it| &it[..it.len().min(32)]));
        Ok(Repeated { flags, parts })
    }
}

impl Repeated<'_> {
    pub fn check(&self) {
        assert_cost_is_linear(self.parts, &self.flags.options());
    }
}

fn assert_cost_is_linear([head, unit, tail]: [&[u8]; 3], options: &RecordOptions) {
    let repeats = REPEATS.max(LEAST_BYTES / unit.len().max(1));
    let parts: Vec<&[u8]> = unit.split(|&byte| byte == NUMBER).collect();
    let units = |count| {
        Vec::from_iter(
            (1..=count).flat_map(|nth: usize| parts.join(format!("{nth:04}").as_bytes())),
        )
    };
    let [short, long] = [repeats, 2 * repeats].map(|count| [head, &units(count), tail].concat());
    // In UTF-16, the byte of a line end may be half of another character.
    let has_lines =
        unit.iter().any(|byte| b"\r\n".contains(byte)) && !matches!(short[..], [0xfe | 0xff, ..]);
    let small_opening = [(Buffer::OpeningLines, 8), (Buffer::OpeningBytes, 1)];
    let shrunk = Shrunk::to(&small_opening);
    let [before, after] = [&short, &long].map(|file| {
        take_bytes_looked_at();
        read_and_drop(file, options);
        take_bytes_looked_at()
    });
    // Linear work doubles, and quadratic work grows fourfold. A few passes more are no growth.
    assert!(after <= 3 * before + 16 * long.len(), "looked at {before} bytes, then {after}");
    drop(shrunk);

    // With every buffer at its least, even the shorter file fills them all.
    let least = |&buffer: &Buffer| (buffer, buffer.least().max(8));
    let _shrunk = Shrunk::to(&Buffer::ALL.iter().map(least).collect::<Vec<_>>());
    let [before, after] = [short, long].map(|file| read_and_drop(&file, options));
    // One line may still grow to its limit, and be copied into a diagnostic.
    let slack = if has_lines { 8 << 10 } else { 256 << 10 };
    let ids = if options.game_column.is_some() {
        (256 + 4 * unit.len() as u64) * repeats as u64
    } else {
        0
    };
    assert!(after.bytes_max <= before.bytes_max + slack + ids, "held {before:?}, then {after:?}");
    assert!(after.bytes_total <= 3 * before.bytes_total + slack, "{before:?}, then {after:?}");
}

/// Reads every record and keeps none, and says what that took of the heap.
fn read_and_drop(file: &[u8], options: &RecordOptions) -> AllocationInfo {
    allocation_counter::measure(|| {
        BoardReader::open(file, options).into_iter().flatten().for_each(drop)
    })
}

/// Work that is done again reaches no new code, so nothing draws a fuzzer towards it. These sweeps
/// try every short unit instead.
#[cfg(test)]
mod every_short_unit {
    use super::*;

    fn sweep(head: &str, pieces: &[&str], most_pieces: usize) {
        let mut units = vec![String::new()];
        for _ in 0..most_pieces {
            let longer = |unit| pieces.iter().map(move |piece| format!("{unit}{piece}"));
            units = units.into_iter().flat_map(longer).collect();
            for unit in &units {
                let parts = [head, unit, ""].map(str::as_bytes);
                let check = || assert_cost_is_linear(parts, &RecordOptions::default());
                assert!(std::panic::catch_unwind(check).is_ok(), "{head:?}, then {unit:?}");
            }
        }
    }

    #[test]
    fn of_a_table() {
        sweep(&format!("name,board\n{}", "a,XO.......\n".repeat(8)), &["a", ",", "\"", "\n"], 5);
    }

    #[test]
    fn of_one_wide_row() {
        for parts in [
            ["", "X,", "\nX,O\n"],
            ["", "XO.......,", "\na,b\n"],
            ["X", "0", "|Z\n"],
            ["{", r#""k#":"XO.......","#, r#""k":0}"#],
        ] {
            assert_cost_is_linear(parts.map(str::as_bytes), &RecordOptions::default());
        }
    }

    #[test]
    fn of_games_and_of_keys_that_all_differ() {
        let mut options = RecordOptions::default();
        options.games = true;
        for parts in [
            ["", "1.a", "\n"],
            ["{", r#""m#":"b2","#, r#""m0":"a1"}"#],
            ["m0", ",m#", "\nb2,a1\n"],
            ["", r#"{"k#":1,"moves":"b2 a1"}"#, "\n"],
        ] {
            assert_cost_is_linear(parts.map(str::as_bytes), &options);
        }
        (options.game_column, options.played_column) = (Some("g".into()), Some("m".into()));
        assert_cost_is_linear(["g,m\n", "#,b2\n", ""].map(str::as_bytes), &options);
    }

    #[test]
    fn of_json() {
        let pieces = ["[", "]", "{", "}", ",", "\"", "\n", r#"{"board":"XO......."}"#];
        sweep(r#"[{"board":"XO......."},"#, &pieces, 3);
    }
}
