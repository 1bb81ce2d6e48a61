//! The transposition table against a map: it may forget, but only within its rules, and it never
//! gives back anything else than what was last put.

use std::collections::HashMap;

use arbitrary::Arbitrary;
use oxo_judge::Size;
use oxo_judge::fuzzing::SquareSet;
use oxo_judge::fuzzing::audit::{Bound, Key, Table, UNLIMITED, WinZones};

use crate::common::inputs::Amount;

fn win(by: u8, zone: u64) -> Bound {
    Bound::Wins { by: by.into(), zones: WinZones::only_first(SquareSet(zone)) }
}

/// One use of a table.
#[derive(Arbitrary, Debug)]
pub struct Input(Use);

#[derive(Arbitrary, Debug)]
enum Use {
    Puts {
        bytes: Amount,
        puts: Vec<Put>,
    },
    /// Two entries in a table for two, and a third that must displace one.
    Eviction {
        work_bits: [u8; 2],
        searches_before: u8,
    },
}

#[derive(Arbitrary, Debug)]
struct Put {
    /// Few keys, which differ in one part only.
    key: u8,
    depth_limit: u8,
    /// A winning move, or else a zone.
    bound: Result<u8, u64>,
    work_bits: u8,
}

/// Checks one input.
pub fn check(Input(usage): Input) {
    match usage {
        Use::Puts { bytes, puts } => check_puts(bytes.up_to(1024), &puts),
        Use::Eviction { work_bits, searches_before } => {
            // Ages take no branch, so coverage would not lead a fuzzer to each.
            for (between, is_idle) in (0..16).map(|between| (between, false)).chain([(1, true)]) {
                check_eviction(
                    work_bits.map(|bits| bits % 41),
                    [searches_before % 32, between],
                    is_idle,
                );
            }
        }
    }
}

fn key_of(attacker: u64, defender: u64) -> Key {
    Key {
        is_race: false,
        size: Size::CLASSIC,
        squares: [attacker, defender].map(SquareSet),
        depth_limit: UNLIMITED,
    }
}

fn check_puts(bytes: usize, puts: &[Put]) {
    let sizes = [
        [3, 3, 3],
        [3, 3, 2],
        [3, 4, 3],
        [4, 3, 3],
        [64, 1, 1],
        [1, 64, 1],
        [1, 64, 64],
        [1, 1, 1],
    ];
    let (table, mut latest) = (Table::new(bytes), HashMap::new());
    for put in puts.iter().take(8) {
        let [rows, columns, line] = sizes[usize::from(put.key >> 4) % sizes.len()];
        let size = Size::new(rows, columns, line).expect("these sizes are possible");
        let squares = [put.key, put.key >> 2]
            .map(|bits| SquareSet([0, 1, 1 << 63, u64::MAX][usize::from(bits % 4)]));
        let bound = put.bound.map_or_else(
            |zone| Bound::Held { zone: SquareSet(zone) },
            |by| win(by % 64, u64::from(by).wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        );
        let work_bits = put.work_bits % 64;
        table.put(
            &Key { size, squares, depth_limit: put.depth_limit, is_race: false },
            bound,
            1 << work_bits,
        );
        let stands_under = if put.bound.is_ok() { UNLIMITED } else { put.depth_limit };
        latest.insert((size, squares), (stands_under, bound, 1 << work_bits.min(40)));

        let mut kept = 0;
        for (&key, &(depth_limit, bound, work)) in &latest {
            let get = |depth_limit| {
                table.get(&Key { size: key.0, squares: key.1, depth_limit, is_race: false })
            };
            let found = get(depth_limit).map(|found| (found.bound, found.work, found.is_proved()));
            assert!(found.is_none_or(|found| found == (bound, work, depth_limit == UNLIMITED)));
            assert!(found.is_some() || key != (size, squares) && latest.len() > 2);
            assert_eq!(get(0).is_some(), found.is_some());
            assert!(depth_limit.checked_add(1).and_then(get).is_none());
            kept += usize::from(found.is_some());
        }
        assert_eq!(table.contents().count(), kept);
    }
}

/// The one that took less work goes. Each search that begins on a table filled anew makes earlier
/// work count for a quarter as much.
fn check_eviction(work_bits: [u8; 2], searches: [u8; 2], is_idle: bool) {
    let table = Table::new(0);
    for (nth, (bits, searches)) in (0..).zip(work_bits.into_iter().zip(searches)) {
        for _ in 0..searches {
            table.report_stored(if is_idle { 0 } else { 2 });
            table.begin_search();
        }
        table.put(&key_of(nth, 0), win(0, 0), 1 << bits);
    }
    table.put(&key_of(2, 0), win(0, 0), 0);
    let is_kept = [0, 1].map(|nth| table.get(&key_of(nth, 0)).is_some());
    let ages = if is_idle { 0 } else { i32::from(searches[1]) };
    let lead = i32::from(work_bits[0]) - 2 * ages - i32::from(work_bits[1]);
    assert!(is_kept == [lead > 0, lead < 0] || lead == 0 && is_kept[0] != is_kept[1]);
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENTRY_BYTES: usize = 32;

    #[test]
    fn a_table_grows_into_its_memory() {
        [100, 20 << 10, 160 << 10].into_iter().for_each(check_filling);
    }

    /// It starts small, keeps its entries as it grows, and comes to use most of its memory but no more.
    fn check_filling(bytes: usize) {
        let (table, room) = (Table::new(bytes), bytes / ENTRY_BYTES);
        // Like those of a search, the keys share most of their bits.
        let key = |nth: usize| key_of((nth as u64 % 64) << 20, (nth as u64 / 64) << 40);
        for nth in 1..=3 * room {
            table.put(&key(nth), win(0, 0), 1);
            table.report_stored(1);
            assert!(
                table.bytes_taken() <= if nth < 100 && bytes > 1 << 17 { bytes / 8 } else { bytes }
            );
            if nth == room / 4 {
                let kept = (1..=nth).filter(|&nth| table.get(&key(nth)).is_some()).count();
                assert!(10 * kept >= 8 * nth, "{kept} of {nth}");
            }
        }
        let kept = table.contents().count();
        assert!(kept <= room * 7 / 8 && 3 * kept >= 2 * room, "{kept} in {bytes} bytes");
    }

    #[test]
    fn an_entry_is_never_read_half_written() {
        let table = Table::new(0);
        let zone = |nth: u64| Bound::Held { zone: SquareSet(nth % 5) };
        let hammer = |first: u64| {
            let mut hits = 0;
            for nth in (first..400_000).step_by(2) {
                table.put(&key_of(nth % 5, nth % 5), zone(nth), 1);
                for probe in [nth, nth + 1] {
                    let found = table.get(&key_of(probe % 5, probe % 5));
                    assert!(found.as_ref().is_none_or(|found| found.bound == zone(probe)));
                    hits += u32::from(found.is_some());
                }
            }
            hits
        };
        let hits = std::thread::scope(|scope| {
            let other = scope.spawn(|| hammer(1));
            hammer(0) + other.join().unwrap()
        });
        // A table that forgot everything would pass the check above.
        assert!(hits > 1000, "only {hits} reads found an entry");
    }
}
