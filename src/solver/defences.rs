//! The zones of defences that have held, kept by the defender's marks alone.
//!
//! The table finds one position again. But a defence holds against *any* attacker who has no mark in
//! its zone, and a defender reaches the same few marks against very many attacks. On a large board,
//! most attacking moves are answered from here.

use foldhash::HashMap;
use multiversion::multiversion;

use super::shards::{SHARDS, Shards};
use super::spare_memory;
use crate::game::{Size, SquareSet};

/// What a list takes beside its zones: its slot in a map that may be half empty and growing, and the
/// allocator's rounding.
const LIST_BYTES: usize = 3 * size_of::<(Key, Vec<SquareSet>)>() + 16;
/// How much a shard may grow before it asks again whether there is memory to spare.
const GRANT_BYTES: usize = 4 << 10;
/// How many zones a shard drops after it was refused memory. Then it asks again, since a shortage may pass.
const ZONES_DROPPED_WHEN_REFUSED: u32 = 1024;

/// The size of the board, and the marks of the defender, who is to move.
pub(super) type Key = (Size, SquareSet);

pub(super) struct Defences {
    shards: Shards<Shard>,
    bytes_per_shard: usize,
}

#[derive(Default)]
struct Shard {
    /// Each zone includes the defender's reply. The oldest comes first.
    lists: HashMap<Key, Vec<SquareSet>>,
    bytes: usize,
    /// What `bytes` was when the shard was last granted memory.
    bytes_at_grant: usize,
    zones_to_drop: u32,
}

impl Defences {
    pub fn new(bytes: usize) -> Defences {
        Defences { shards: Default::default(), bytes_per_shard: bytes / SHARDS }
    }

    /// Which of `moves` no known defence answers, and the zones of those that answer the others.
    pub fn answer(
        &self,
        key: Key,
        attacker: SquareSet,
        moves: SquareSet,
    ) -> (SquareSet, SquareSet) {
        let (mut unanswered, mut zones) = (moves, SquareSet::EMPTY);
        let shard = self.shards.of(key);
        let list = shard.lists.get(&key).map_or(&[][..], Vec::as_slice);
        for zone in clear_of(list, attacker).map(|index| list[index]) {
            if !unanswered.is_within(zone) {
                unanswered &= zone;
                zones |= zone;
                if unanswered.is_empty() {
                    break;
                }
            }
        }
        (unanswered, zones)
    }

    /// Keeps `zone`, unless there is no memory for it.
    pub fn add(&self, key: Key, zone: SquareSet) {
        let mut shard = self.shards.of(key);
        if !shard.may_grow() {
            return;
        }
        let Shard { lists, bytes, .. } = &mut *shard;
        if lists.try_reserve(1).is_err() {
            return;
        }
        let zones = lists.entry(key).or_insert_with(|| {
            *bytes += LIST_BYTES;
            Vec::new()
        });
        let room = zones.capacity();
        if zones.len() < room || zones.try_reserve_exact(4 + room / 4).is_ok() {
            zones.push(zone);
            *bytes += (zones.capacity() - room) * size_of::<SquareSet>();
        }
        while shard.bytes > self.bytes_per_shard {
            shard.forget_older_half();
        }
    }

    /// Each list, with its key.
    #[cfg(feature = "fuzzing")]
    pub fn contents(&self) -> Vec<(Key, Vec<SquareSet>)> {
        let lists = |shard: &std::sync::Mutex<Shard>| {
            shard.lock().expect("no search has panicked").lists.clone()
        };
        self.shards.0.iter().flat_map(lists).collect()
    }
}

/// The index of each of `zones` that the `attacker` has no mark in, the latest first.
pub(super) fn clear_of(zones: &[SquareSet], attacker: SquareSet) -> impl Iterator<Item = usize> {
    zones.chunks(64).enumerate().rev().flat_map(move |(nth, chunk)| {
        let found = SquareSet(which_are_clear(chunk, attacker).reverse_bits());
        found.indices().map(move |from_end| 64 * nth + 63 - from_end)
    })
}

/// A bit for each of up to 64 zones. With no branch, the processor tests several at once.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn which_are_clear(zones: &[SquareSet], attacker: SquareSet) -> u64 {
    let mut bits = 0;
    for (index, zone) in zones.iter().enumerate() {
        bits |= u64::from(!zone.meets(attacker)) << (index % 64);
    }
    bits
}

impl Shard {
    fn may_grow(&mut self) -> bool {
        if self.zones_to_drop > 0 {
            self.zones_to_drop -= 1;
            return false;
        }
        if self.bytes > self.bytes_at_grant + GRANT_BYTES {
            if !spare_memory::allows_search(GRANT_BYTES) {
                self.zones_to_drop = ZONES_DROPPED_WHEN_REFUSED;
                return false;
            }
            self.bytes_at_grant = self.bytes;
        }
        true
    }

    fn forget_older_half(&mut self) {
        self.bytes = 0;
        self.lists.retain(|_, zones| {
            zones.drain(..zones.len().div_ceil(2));
            zones.shrink_to_fit();
            if !zones.is_empty() {
                self.bytes += LIST_BYTES + zones.capacity() * size_of::<SquareSet>();
            }
            !zones.is_empty()
        });
        self.lists.shrink_to_fit();
    }
}
