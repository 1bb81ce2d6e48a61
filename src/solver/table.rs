//! The transposition table: fixed in size, and shared between threads.
//!
//! An entry holds its whole key, so two positions that hash alike can evict each other but are
//! never confused.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::game::Size;

/// A bound on the value of a position, for the side that tries to win it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The value is at least a win. If the attacker is to move, playing `by` keeps it.
    Wins { by: u64 },
    /// The value is at most a draw, and stays so if the attacker is given every blank square
    /// outside `zone`.
    Held { zone: u64 },
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub size: Size,
    /// The attacker's marks and the defender's.
    pub squares: [u64; 2],
    /// A win stands under any patience; a hold only under this much or less.
    pub patience: u8,
}

/// Both sides' marks, the zone or winning move, and a word of size, patience, bound and work. Plain words let the
/// allocator hand out zeroed pages, which cost nothing until they are touched.
type Entry = [u64; 4];
/// The first entry keeps the costliest proof; the second, the latest.
type Bucket = [Entry; 2];

const MAX_SHARDS: usize = 64;
const PATIENCE_SHIFT: u32 = 24;
const WINS_FLAG: u64 = 1 << 32;
const WORK_SHIFT: u32 = 33;

pub(super) struct Table {
    shards: Vec<Mutex<Vec<Bucket>>>,
    buckets_per_shard: usize,
}

impl Key {
    /// Never zero, so an unused entry matches no key.
    fn size_tag(&self) -> u64 {
        u64::from(self.size.rows() << 16 | self.size.columns() << 8 | self.size.line())
    }

    fn matches(&self, entry: &Entry) -> bool {
        entry[..2] == self.squares && entry[3] % (1 << PATIENCE_SHIFT) == self.size_tag()
    }

    fn hash(&self) -> u64 {
        let fold = |word: u64, odd: u64| {
            let product = u128::from(word) * u128::from(odd);
            (product >> 64) as u64 ^ product as u64
        };
        let first = fold(self.squares[0], 0x9e37_79b9_7f4a_7c15);
        fold(first ^ self.squares[1], 0xd1b5_4a32_d192_ed03)
    }
}

impl Table {
    pub fn new(bytes: usize) -> Table {
        let buckets = (bytes / size_of::<Bucket>()).max(1);
        let shards = buckets.min(MAX_SHARDS);
        Table {
            shards: (0..shards).map(|_| Mutex::default()).collect(),
            buckets_per_shard: buckets / shards,
        }
    }

    pub fn get(&self, key: &Key) -> Option<Bound> {
        let (shard, index) = self.locate(key);
        let &[.., zone, meta] = shard.get(index)?.iter().find(|entry| key.matches(entry))?;
        if meta & WINS_FLAG != 0 {
            return Some(Bound::Wins { by: zone });
        }
        ((meta >> PATIENCE_SHIFT) as u8 >= key.patience).then_some(Bound::Held { zone })
    }

    /// Stores a bound whose proof visited `work` nodes.
    pub fn put(&self, key: &Key, bound: Bound, work: u64) {
        let (zone, flag) = match bound {
            Bound::Wins { by } => (by, WINS_FLAG),
            Bound::Held { zone } => (zone, 0),
        };
        let work = work.min(u64::MAX >> WORK_SHIFT);
        let meta =
            work << WORK_SHIFT | flag | u64::from(key.patience) << PATIENCE_SHIFT | key.size_tag();
        let entry = [key.squares[0], key.squares[1], zone, meta];
        let (mut shard, index) = self.locate(key);
        if shard.is_empty() {
            *shard = vec![Bucket::default(); self.buckets_per_shard];
        }
        let [costliest, latest] = &mut shard[index];
        if key.matches(costliest) {
            *costliest = entry;
        } else if work >= costliest[3] >> WORK_SHIFT {
            *latest = std::mem::replace(costliest, entry);
        } else {
            *latest = entry;
        }
    }

    /// The squares, patience and bound of each entry.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn entries(&self) -> Vec<([u64; 2], u8, Bound)> {
        let entries = self
            .shards
            .iter()
            .flat_map(|shard| shard.lock().unwrap_or_else(PoisonError::into_inner).concat());
        let read = |[attacker, defender, squares, meta]: Entry| {
            let bound = if meta & WINS_FLAG != 0 {
                Bound::Wins { by: squares }
            } else {
                Bound::Held { zone: squares }
            };
            ([attacker, defender], (meta >> PATIENCE_SHIFT) as u8, bound)
        };
        entries.filter(|entry| entry[3] != 0).map(read).collect()
    }

    fn locate(&self, key: &Key) -> (MutexGuard<'_, Vec<Bucket>>, usize) {
        let scale = |hash: u64, range: usize| ((u128::from(hash) * range as u128) >> 64) as usize;
        let hash = key.hash();
        let shard = &self.shards[scale(hash, self.shards.len())];
        // Entries are written whole, so a panic elsewhere cannot leave one half done.
        let shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        (shard, scale(hash.rotate_left(8), self.buckets_per_shard))
    }
}
