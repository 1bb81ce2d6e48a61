//! Neither what a reader holds nor all that it allocates may outgrow the file.

use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::fuzzing::Buffer;
use oxo_judge::{BoardReader, RecordOptions};

use super::any_file::Flags;
use crate::common::shrinking::Shrunk;

const REPEATS: usize = 150;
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
        assert_memory_is_bounded(self.parts, &self.flags.options());
    }
}

pub(super) fn repeat([head, unit, tail]: [&[u8]; 3], count: usize) -> Vec<u8> {
    let parts: Vec<&[u8]> = unit.split(|&byte| byte == NUMBER).collect();
    let units = (1..=count).flat_map(|nth| parts.join(format!("{nth:04}").as_bytes()));
    [head, &Vec::from_iter(units), tail].concat()
}

pub(super) fn assert_memory_is_bounded(parts @ [_, unit, _]: [&[u8]; 3], options: &RecordOptions) {
    let repeats = REPEATS.max(LEAST_BYTES / unit.len().max(1));
    let [short, long] = [repeats, 2 * repeats].map(|count| repeat(parts, count));
    // In UTF-16, the byte of a line end may be half of another character.
    let has_lines =
        unit.iter().any(|byte| b"\r\n".contains(byte)) && !matches!(short[..], [0xfe | 0xff, ..]);
    // With every buffer at its least, even the shorter file fills them all.
    let least = |&buffer: &Buffer| (buffer, buffer.least().max(8));
    let _shrunk = Shrunk::to(&Buffer::ALL.iter().map(least).collect::<Vec<_>>());
    let [before, after] =
        [short, long].map(|file| allocation_counter::measure(|| read_all(&file, options)));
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

/// Reads every record and keeps none. Callgrind finds it by its name.
#[inline(never)]
pub(super) fn read_all(file: &[u8], options: &RecordOptions) {
    BoardReader::open(file, options).into_iter().flatten().for_each(drop);
}
