//! Something that threads share, in parts that each have a lock.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::FixedState;

/// So many that two threads seldom want the same lock.
pub(super) const SHARDS: usize = 32;

#[derive(Default)]
pub(super) struct Shards<T>(pub [Mutex<T>; SHARDS]);

impl<T> Shards<T> {
    pub fn of(&self, key: impl Hash) -> MutexGuard<'_, T> {
        let shard = &self.0[FixedState::default().hash_one(key) as usize % SHARDS];
        // They only ever gain or lose whole facts, so a panic cannot leave a false one behind.
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
