//! The transposition table: bounded in size, and shared between threads with no lock.
//!
//! An entry holds its whole key, so two positions that hash alike can evict each other but are
//! never confused. Its last word has a version, which a writer makes odd while it works and a reader
//! reads before and after the rest, so an entry that is half written is never believed.
//!
//! The table starts small and moves to larger tiers as it fills, so that an easy board costs little
//! memory and stays in the processor's cache. It moves in short steps, so that a search can stop at
//! its deadline, and it stays where it is if there is no memory for the next tier.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};
use std::sync::{Mutex, OnceLock};

use super::spare_memory;
use super::win_zone::WinZones;
use crate::game::{Size, SquareSet};

/// A bound on the value of a position, for the side that tries to win it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The value is a win. If the attacker is to move, playing `by` keeps it.
    Wins { by: usize, zones: WinZones },
    /// The value is at most a draw, and stays so if the attacker is given every blank square
    /// outside `zone`.
    Held { zone: SquareSet },
}

/// The depth limit under which a hold is a proof.
pub const UNLIMITED: u8 = u8::MAX;

pub struct Found {
    pub bound: Bound,
    /// About how many nodes it took.
    pub work: u64,
    /// That under which it was found.
    pub depth_limit: u8,
}

impl Found {
    pub fn is_proved(&self) -> bool {
        self.depth_limit == UNLIMITED || matches!(self.bound, Bound::Wins { .. })
    }
}

#[derive(Clone, Copy)]
pub struct Key {
    pub size: Size,
    /// The attacker's marks and the defender's.
    pub squares: [SquareSet; 2],
    /// A win stands under any limit; a hold only under this much or less.
    pub depth_limit: u8,
    /// The entries of `race.rs`, whose limits are exact, are kept apart from those of `search.rs`.
    pub is_race: bool,
}

/// Both sides' marks, the zone or the first of a win's, and a [`Tag`].
type Slot = [AtomicU64; 4];

/// One line of the processor's cache.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 2]);

/// From the lowest bit: the size and whether it is of a race (21 bits), the depth limit (8), whether it is a win (1), the logarithm
/// of the proof's work (6), the age (4), the winning move (6), and the version (18). It is 0 in an unused entry.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Tag(u64);

impl Tag {
    const RACE: u32 = 20;
    const DEPTH_LIMIT: u32 = 21;
    const WINS: u32 = 29;
    const WORK: u32 = 30;
    const AGE: u32 = 36;
    const BY: u32 = 40;
    const VERSION: u32 = 46;

    fn field(self, shift: u32, end: u32) -> u64 {
        self.0 >> shift & ((1 << (end - shift)) - 1)
    }

    fn size(self) -> u64 {
        self.field(0, Tag::DEPTH_LIMIT)
    }

    fn is_being_written(self) -> bool {
        self.0 >> Tag::VERSION & 1 == 1
    }

    /// What an entry is worth keeping: its work, which counts for a quarter as much with each age.
    fn worth(self, now: u64) -> i64 {
        let age = now.wrapping_sub(self.field(Tag::AGE, Tag::BY)) % 16;
        if self.size() == 0 {
            i64::MIN
        } else {
            self.field(Tag::WORK, Tag::AGE) as i64 - 2 * age as i64
        }
    }

    fn bound(self, squares: u64) -> Bound {
        match self.field(Tag::WINS, Tag::WORK) {
            0 => Bound::Held { zone: SquareSet(squares) },
            _ => Bound::Wins {
                by: self.field(Tag::BY, Tag::VERSION) as usize,
                zones: WinZones::only_first(SquareSet(squares)),
            },
        }
    }
}

const GROWTH: usize = 8;
const SMALLEST_TIER_BUCKETS: usize = 256;
/// Clearing or moving so many takes about a millisecond.
const BUCKETS_PER_STEP: usize = 1 << 14;

/// How far the move to the next tier has come.
#[derive(Default)]
struct Growth {
    /// Its buckets, until they are all there.
    cleared: Vec<Bucket>,
    /// How many of the current tier's have been copied to it.
    moved: usize,
}

pub struct Table {
    /// The number of buckets in each tier, and the buckets once they are needed.
    tiers: Vec<(usize, OnceLock<Box<[Bucket]>>)>,
    current: AtomicUsize,
    /// The largest tier that there may be memory for.
    last: AtomicUsize,
    growth: Mutex<Growth>,
    /// The entries stored, as last reported.
    stored: AtomicU64,
    /// Entries grow old by the searches that begin after they were stored, not during their own.
    age: AtomicU64,
    stored_at_last_age: AtomicU64,
}

fn size_tag(&Key { size, is_race, .. }: &Key) -> u64 {
    u64::from(
        u32::from(is_race) << Tag::RACE
            | (size.rows() - 1) << 14
            | size.columns() << 7
            | size.line(),
    )
}

pub(super) fn hash([attacker, defender]: [SquareSet; 2]) -> u64 {
    let fold = |word: u64, odd: u64| {
        let product = u128::from(word) * u128::from(odd);
        (product >> 64) as u64 ^ product as u64
    };
    fold(fold(attacker.0, 0x9e37_79b9_7f4a_7c15) ^ defender.0, 0xd1b5_4a32_d192_ed03)
}

fn bucket_of(buckets: &[Bucket], squares: [SquareSet; 2]) -> &Bucket {
    &buckets[((u128::from(hash(squares)) * buckets.len() as u128) >> 64) as usize]
}

/// The first three words and the tag, unless a writer is at work on them.
#[inline]
fn read(entry: &Slot) -> Option<([u64; 3], Tag)> {
    let tag = Tag(entry[3].load(Acquire));
    let words = [0, 1, 2].map(|word| entry[word].load(Relaxed));
    fence(Acquire);
    (!tag.is_being_written() && entry[3].load(Relaxed) == tag.0).then_some((words, tag))
}

/// Makes room for `size` buckets in an empty or half-cleared tier. False if there is no memory to spare.
fn reserve_tier(tier: &mut Vec<Bucket>, size: usize) -> bool {
    if tier.capacity() >= size {
        return true;
    }
    spare_memory::allows_search(size * size_of::<Bucket>()) && tier.try_reserve_exact(size).is_ok()
}

fn entries(buckets: &[Bucket]) -> impl Iterator<Item = ([u64; 3], Tag)> {
    buckets.iter().flat_map(|bucket| &bucket.0).filter_map(read).filter(|(_, tag)| tag.size() != 0)
}

/// Replaces the entry with the same key, or else the one that is worth less. It gives up rather
/// than wait for another writer.
#[inline]
fn write(buckets: &[Bucket], words: [u64; 3], tag: Tag, now: u64) {
    let entries = &bucket_of(buckets, [SquareSet(words[0]), SquareSet(words[1])]).0;
    let tags = entries.each_ref().map(|entry| Tag(entry[3].load(Relaxed)));
    let is_same = |nth: usize| {
        tags[nth].size() == tag.size()
            && [0, 1].map(|word| entries[nth][word].load(Relaxed)) == words[..2]
    };
    let nth = (0..2)
        .find(|&nth| is_same(nth))
        .unwrap_or(usize::from(tags[1].worth(now) <= tags[0].worth(now)));
    let (entry, old, step) = (&entries[nth], tags[nth], 1 << Tag::VERSION);
    if !old.is_being_written()
        && entry[3].compare_exchange(old.0, old.0.wrapping_add(step), Acquire, Relaxed).is_ok()
    {
        fence(Release);
        (0..3).for_each(|word| entry[word].store(words[word], Relaxed));
        entry[3].store((old.0 / step * step).wrapping_add(2 * step) | (tag.0 % step), Release);
    }
}

impl Table {
    pub fn new(bytes: usize) -> Table {
        // The smaller tiers stay, and take the rest.
        let largest = (bytes / size_of::<Bucket>() * (GROWTH - 1) / GROWTH).max(1);
        let sizes = std::iter::successors(Some(largest), |size| {
            Some(size / GROWTH).filter(|&size| size >= SMALLEST_TIER_BUCKETS)
        });
        let mut tiers: Vec<_> = sizes.map(|size| (size, OnceLock::new())).collect();
        tiers.reverse();
        let [stored, age, stored_at_last_age] = [0; 3].map(AtomicU64::new);
        Table {
            last: AtomicUsize::new(tiers.len() - 1),
            tiers,
            current: AtomicUsize::new(0),
            growth: Mutex::default(),
            stored,
            age,
            stored_at_last_age,
        }
    }

    #[inline]
    fn buckets(&self) -> &[Bucket] {
        let (size, buckets) = &self.tiers[self.current.load(Acquire)];
        buckets.get_or_init(|| (0..*size).map(|_| Bucket::default()).collect())
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<Found> {
        let entries = bucket_of(self.buckets(), key.squares).0.iter().filter_map(read);
        let ([.., squares], tag) = { entries }.find(|(words, tag)| {
            words[..2] == key.squares.map(|set| set.0) && tag.size() == size_tag(key)
        })?;
        let found = Found {
            bound: tag.bound(squares),
            work: 1 << tag.field(Tag::WORK, Tag::AGE),
            depth_limit: tag.field(Tag::DEPTH_LIMIT, Tag::WINS) as u8,
        };
        (found.is_proved() || found.depth_limit >= key.depth_limit).then_some(found)
    }

    /// Stores a bound whose proof took `work` nodes.
    #[inline]
    pub fn put(&self, key: &Key, bound: Bound, work: u64) {
        let (squares, win) = match bound {
            Bound::Wins { by, zones } => (zones.first().0, (by as u64) << Tag::BY | 1 << Tag::WINS),
            Bound::Held { zone } => (zone.0, 0),
        };
        let (work, now) = (u64::from(work.max(1).ilog2().min(40)), self.age.load(Relaxed) % 16);
        let tag = now << Tag::AGE
            | work << Tag::WORK
            | win
            | u64::from(key.depth_limit) << Tag::DEPTH_LIMIT
            | size_tag(key);
        write(self.buckets(), [key.squares[0].0, key.squares[1].0, squares], Tag(tag), now);
    }

    /// Notes that so many more entries were stored, and begins to grow if this tier is half full.
    pub fn report_stored(&self, entries: u64) {
        self.stored.fetch_add(entries, Relaxed);
        self.grow_a_little();
    }

    /// Takes one step to the next tier, if that is due. Says whether the caller could take another.
    pub fn grow_a_little(&self) -> bool {
        let is_due = |tier: usize| {
            tier < self.last.load(Relaxed) && self.stored.load(Relaxed) >= self.tiers[tier].0 as u64
        };
        // One thread at a time works on it. The others carry on meanwhile.
        let growth = is_due(self.current.load(Relaxed)).then(|| self.growth.try_lock());
        let Some(Ok(mut growth)) = growth else { return false };
        let current = self.current.load(Relaxed);
        if !is_due(current) {
            return false;
        }
        let (size, next) = &self.tiers[current + 1];
        if next.get().is_none() {
            let cleared = &mut growth.cleared;
            if !reserve_tier(cleared, *size) {
                self.last.store(current, Relaxed);
                return false;
            }
            cleared.resize_with((cleared.len() + BUCKETS_PER_STEP).min(*size), Bucket::default);
            if cleared.len() < *size {
                return true;
            }
        }
        let larger = next.get_or_init(|| std::mem::take(&mut growth.cleared).into());
        let unmoved = &self.buckets()[growth.moved..];
        let step = &unmoved[..unmoved.len().min(BUCKETS_PER_STEP)];
        entries(step).for_each(|(words, tag)| write(larger, words, tag, self.age.load(Relaxed)));
        growth.moved += step.len();
        if step.len() == unmoved.len() {
            growth.moved = 0;
            self.current.store(current + 1, Release);
        }
        step.len() < unmoved.len()
    }

    /// Notes that a search begins. If the table has been filled since the last age, a new one does.
    pub fn begin_search(&self) {
        let (stored, entries) =
            (self.stored.load(Relaxed), 2 * self.tiers[self.last.load(Relaxed)].0 as u64);
        let is_due = |then: u64| (stored >= then + entries).then_some(stored);
        if self.stored_at_last_age.fetch_update(Relaxed, Relaxed, is_due).is_ok() {
            self.age.fetch_add(1, Relaxed);
        }
    }

    /// The memory that the tiers have taken so far.
    #[cfg(feature = "fuzzing")]
    pub fn bytes_taken(&self) -> usize {
        self.tiers
            .iter()
            .filter_map(|(_, buckets)| buckets.get())
            .map(|buckets| size_of_val(&**buckets))
            .sum()
    }

    /// The squares, depth limit and bound of each entry that is not of a race.
    #[cfg(feature = "fuzzing")]
    pub fn contents(&self) -> impl Iterator<Item = ([u64; 2], u8, Bound)> {
        let is_kept = |(_, tag): &(_, Tag)| tag.field(Tag::RACE, Tag::DEPTH_LIMIT) == 0;
        entries(self.buckets()).filter(is_kept).map(|([attacker, defender, squares], tag)| {
            ([attacker, defender], tag.field(Tag::DEPTH_LIMIT, Tag::WINS) as u8, tag.bound(squares))
        })
    }
}
