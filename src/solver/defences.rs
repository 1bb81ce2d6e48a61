//! The zones of defences that have held, kept by the defender's marks alone.
//!
//! The table finds one position again. But a defence holds against *any* attacker who has no mark in
//! its zone, and a defender reaches the same few marks against very many attacks. On a large board,
//! most attacking moves are answered from here.
//!
//! Each shard is a ring of chunks, and a new chunk takes the place of the oldest. Its memory is never
//! freed or moved, so it keeps to its bound whatever the allocator does with many threads.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use multiversion::multiversion;

use super::shards::{SHARDS, Shards};
use super::spare_memory;
use crate::game::{Size, SquareSet};

/// With its key and its link, a chunk is then 256 bytes.
const ZONES_PER_CHUNK: usize = 28;
/// So many are allocated at once.
const CHUNKS_PER_BLOCK: usize = 64;

/// The size of the board, and the marks of the defender, who is to move.
pub(super) type Key = (Size, SquareSet);

pub(super) struct Defences(Shards<Ring>);

/// Chunks are numbered from 1 as they are made. The number 0, or that of one that is gone, ends a chain.
#[derive(Default)]
struct Ring {
    blocks: Vec<Vec<Chunk>>,
    capacity: usize,
    made: usize,
    /// For each hash of a key, the latest chunk.
    latest: Vec<usize>,
}

struct Chunk {
    key: Key,
    /// The one before it whose key has the same hash.
    earlier: usize,
    length: usize,
    /// Each includes the defender's reply. The oldest comes first.
    zones: [SquareSet; ZONES_PER_CHUNK],
}

impl Defences {
    pub fn new(bytes: usize) -> Defences {
        let capacity = bytes / SHARDS / (size_of::<Chunk>() + size_of::<usize>());
        let ring = || Ring { capacity: capacity.max(1), ..Ring::default() }.into();
        Defences(Shards(std::array::from_fn(|_| ring())))
    }

    /// Which of `moves` no known defence answers, and the zones of those that answer the others.
    pub fn answer(
        &self,
        key: Key,
        attacker: SquareSet,
        moves: SquareSet,
    ) -> (SquareSet, SquareSet) {
        let (mut unanswered, mut zones) = (moves, SquareSet::EMPTY);
        let ring = self.0.of(key);
        for (_, chunk) in ring.chunks_of(key) {
            for zone in clear_of(&chunk.zones[..chunk.length], attacker).map(|nth| chunk.zones[nth])
            {
                if !unanswered.is_within(zone) {
                    unanswered &= zone;
                    zones |= zone;
                }
            }
            if unanswered.is_empty() {
                break;
            }
        }
        (unanswered, zones)
    }

    /// Keeps `zone`, unless there is no memory for it.
    pub fn add(&self, key: Key, zone: SquareSet) {
        let mut ring = self.0.of(key);
        let with_room = ring.chunks_of(key).next().filter(|(_, it)| it.length < ZONES_PER_CHUNK);
        if let Some(number) = with_room.map(|(number, _)| number).or_else(|| ring.make(key)) {
            let (block, index) = ring.place(number);
            let chunk = &mut ring.blocks[block][index];
            chunk.zones[chunk.length] = zone;
            chunk.length += 1;
        }
    }

    /// Each chunk's zones, with its key.
    #[cfg(feature = "fuzzing")]
    pub fn contents(&self) -> Vec<(Key, Vec<SquareSet>)> {
        let rings: Vec<_> = self.0.0.iter().flat_map(|ring| ring.lock()).collect();
        let chunks = rings.iter().flat_map(|ring| ring.blocks.iter().flatten());
        chunks.map(|chunk| (chunk.key, chunk.zones[..chunk.length].to_vec())).collect()
    }
}

impl Ring {
    fn place(&self, number: usize) -> (usize, usize) {
        let index = (number - 1) % self.capacity;
        (index / CHUNKS_PER_BLOCK, index % CHUNKS_PER_BLOCK)
    }

    fn slot(&self, key: Key) -> usize {
        // The low bits have chosen the shard.
        FixedState::default().hash_one(key) as usize / SHARDS % self.latest.len().max(1)
    }

    /// With their numbers, the latest first.
    fn chunks_of(&self, key: Key) -> impl Iterator<Item = (usize, &Chunk)> {
        let kept = |number: usize| {
            let is_kept = number > self.made.saturating_sub(self.capacity);
            let (block, index) = is_kept.then(|| self.place(number))?;
            Some((number, &self.blocks[block][index]))
        };
        let latest = self.latest.get(self.slot(key)).copied().and_then(kept);
        std::iter::successors(latest, move |(_, chunk)| kept(chunk.earlier))
            .filter(move |(_, chunk)| chunk.key == key)
    }

    /// The number of a new, empty chunk.
    fn make(&mut self, key: Key) -> Option<usize> {
        if self.made < self.capacity && self.made.is_multiple_of(CHUNKS_PER_BLOCK) {
            self.grow();
        }
        (self.capacity > 0).then_some(())?;
        self.made += 1;
        let (slot, (block, index)) = (self.slot(key), self.place(self.made));
        let earlier = std::mem::replace(&mut self.latest[slot], self.made);
        let chunk = Chunk { key, earlier, length: 0, zones: [SquareSet::EMPTY; ZONES_PER_CHUNK] };
        match self.blocks[block].get_mut(index) {
            Some(oldest) => *oldest = chunk,
            None => self.blocks[block].push(chunk),
        }
        Some(self.made)
    }

    /// Adds a block. If there is no memory for one, the ring stays as large as it is.
    fn grow(&mut self) {
        let chunks = CHUNKS_PER_BLOCK.min(self.capacity - self.made);
        let slots = self.capacity - self.latest.len();
        if !spare_memory::allows_search(chunks * size_of::<Chunk>() + slots * size_of::<usize>()) {
            self.capacity = self.made;
            return;
        }
        if self.latest.is_empty() {
            self.latest = vec![0; slots];
        }
        self.blocks.push(Vec::with_capacity(chunks));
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
