//! What all of a solver's searches share: its memory and its threads.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{Builder, Scope, ScopedJoinHandle};

use super::defences::Defences;
use super::rules::Rules;
use super::spare_memory;
use super::table::Table;

/// What a new thread takes by default.
const STACK_BYTES: usize = 2 << 20;

pub(super) struct Resources {
    pub table: Table,
    pub defences: Defences,
    pub rules: Rules,
    /// 0 for all cores, which are counted only when a search is long enough to need them.
    pub threads: usize,
    /// The threads at work on searches that are no longer short.
    pub threads_in_use: AtomicUsize,
}

/// Some of the threads in use, until it is dropped.
pub(super) struct Threads<'a> {
    pub count: usize,
    in_use: &'a AtomicUsize,
}

impl Drop for Threads<'_> {
    fn drop(&mut self) {
        self.in_use.fetch_sub(self.count, Relaxed);
    }
}

impl Resources {
    pub fn threads(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        if self.threads == 0 { *CORES } else { self.threads }
    }

    /// Counts the caller's thread as in use.
    pub fn own_thread(&self) -> Threads<'_> {
        self.threads_in_use.fetch_add(1, Relaxed);
        Threads { count: 1, in_use: &self.threads_in_use }
    }

    /// Takes all that no search is using.
    pub fn spare_threads(&self) -> Threads<'_> {
        let in_use = self.threads_in_use.fetch_max(self.threads(), Relaxed);
        Threads { count: self.threads().saturating_sub(in_use), in_use: &self.threads_in_use }
    }
}

/// `None` if no thread can be started. The others then do its share.
pub(super) fn start_thread<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    spare_memory::allows_search(STACK_BYTES)
        .then(|| Builder::new().spawn_scoped(scope, work).ok())?
}

pub(super) fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
