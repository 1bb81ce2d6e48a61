//! One bound on the memory of all calls together.
//!
//! Each call has an account. What it can ask for beforehand, such as room for a large message, it
//! waits for while memory is short. What arrives unasked is charged at once, and if that passes the
//! limit, calls are ended: heavy ones before light ones, and of those the stalled first.
//!
//! An ended call takes a moment to let go of its memory, and its client may call again at once. So
//! new calls are refused, and room is granted, by what is really held.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use super::limits::Limits;

/// A call that holds no more than this is light.
const LIGHT_BYTES: usize = 128 << 10;
pub(super) const PAGE_BYTES: usize = 4096;
const MANY_CALLS: usize = 4096;
const STALL_TIME: Duration = Duration::from_millis(500);
/// How often a call that waits for room looks again, and for how long.
const RETRY_TIME: Duration = Duration::from_millis(50);
const MAX_WAIT: Duration = Duration::from_secs(10);

pub(super) enum NoRoom {
    Now,
    /// Not even with no other call open.
    Ever,
}

#[derive(Debug)]
pub(super) struct Ledger {
    limit: usize,
    total: AtomicUsize,
    /// The part of the total that calls hold which have been told to end.
    leaving: AtomicUsize,
    peak: AtomicUsize,
    /// The calls that can be ended, by the address of their account.
    watched: Mutex<Watched>,
}

#[derive(Debug, Default)]
struct Watched {
    calls: HashMap<usize, Watch>,
    /// When a search for calls to end last found too few.
    failed_at: Option<Instant>,
}

#[derive(Debug)]
struct Watch {
    account: Weak<Account>,
    /// The call's progress when it was last seen to have made any, and when that was.
    progress: u64,
    since: Instant,
}

#[derive(Debug)]
pub(super) struct Account {
    ledger: Arc<Ledger>,
    held: Mutex<Held>,
    evicted: Notify,
    /// Counts the call's reads and writes.
    pub progress: AtomicU64,
    /// While this is not 0, the call's silence is the server's doing and not the client's.
    pub working: AtomicUsize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Held {
    bytes: usize,
    is_evicted: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Ledger {
    pub fn new(bytes: usize) -> Ledger {
        Ledger {
            limit: bytes,
            total: AtomicUsize::new(0),
            leaving: AtomicUsize::new(0),
            peak: AtomicUsize::new(0),
            watched: Mutex::default(),
        }
    }

    pub fn total(&self) -> usize {
        self.total.load(Relaxed)
    }

    /// What will be held once the ended calls have let go.
    fn staying(&self) -> usize {
        self.total().saturating_sub(self.leaving.load(Relaxed))
    }

    /// Whether a new call may begin.
    pub fn has_room(&self) -> bool {
        self.total() <= self.limit
    }

    pub fn take_peak(&self) -> usize {
        self.peak.swap(0, Relaxed)
    }

    /// Ends calls until no more than `target` will stay.
    #[cold]
    fn shed(&self, target: usize, only_stalled: bool) {
        let (mut watched, now) = (lock(&self.watched), Instant::now());
        // With many calls and none to end, a search on every charge would take all the time.
        if watched.failed_at.is_some_and(|then| now < then + RETRY_TIME)
            && (only_stalled || watched.calls.len() > MANY_CALLS)
        {
            return;
        }
        let mut candidates = Vec::new();
        for watch in watched.calls.values_mut() {
            let Some(account) = watch.account.upgrade() else { continue };
            let (progress, held) = (account.progress.load(Relaxed), *lock(&account.held));
            if std::mem::replace(&mut watch.progress, progress) != progress
                || account.working.load(Relaxed) > 0
            {
                watch.since = now;
            }
            let (is_heavy, is_stalled) =
                (held.bytes > LIGHT_BYTES, now >= watch.since + STALL_TIME);
            if !held.is_evicted && (!only_stalled || is_heavy && is_stalled) {
                candidates.push(((is_heavy, is_stalled, held.bytes), account));
            }
        }
        candidates.sort_by_key(|&(rank, _)| std::cmp::Reverse(rank));
        for (_, account) in candidates.iter().take_while(|_| self.staying() > target) {
            let mut held = lock(&account.held);
            held.is_evicted = true;
            self.leaving.fetch_add(held.bytes, Relaxed);
            account.evicted.notify_one();
        }
        watched.failed_at = (self.staying() > target).then_some(now);
    }
}

impl Account {
    pub fn new(ledger: &Arc<Ledger>) -> Arc<Account> {
        Arc::new(Account {
            ledger: Arc::clone(ledger),
            held: Mutex::default(),
            evicted: Notify::new(),
            progress: AtomicU64::new(0),
            working: AtomicUsize::new(0),
        })
    }

    pub fn is_evicted(&self) -> bool {
        lock(&self.held).is_evicted
    }

    /// Completes when the call must end to make room. Until it is polled, the call is not at risk.
    pub async fn eviction(self: &Arc<Self>) {
        struct Listed<'a>(&'a Ledger, usize);
        impl Drop for Listed<'_> {
            fn drop(&mut self) {
                lock(&self.0.watched).calls.remove(&self.1);
            }
        }
        let watch = Watch {
            account: Arc::downgrade(self),
            progress: self.progress.load(Relaxed),
            since: Instant::now(),
        };
        let listed = Listed(&self.ledger, Arc::as_ptr(self).addr());
        lock(&self.ledger.watched).calls.insert(listed.1, watch);
        self.evicted.notified().await;
    }

    /// Waits until `bytes` more would leave room to spare.
    pub async fn wait_for_room(&self, bytes: usize) -> Result<(), NoRoom> {
        let ledger = &self.ledger;
        let target = (ledger.limit / 8 * 7).checked_sub(bytes).ok_or(NoRoom::Ever)?;
        let mut waited = Duration::ZERO;
        while bytes > LIGHT_BYTES && ledger.total() > target {
            // By now it has let go of any earlier reply that its client is reading.
            if waited >= STALL_TIME && lock(&self.held).bytes + Limits::CONNECTION_BYTES > target {
                return Err(NoRoom::Ever);
            } else if waited >= MAX_WAIT {
                return Err(NoRoom::Now);
            }
            ledger.shed(target, true);
            tokio::time::sleep(RETRY_TIME).await;
            waited += RETRY_TIME;
        }
        Ok(())
    }

    fn change(&self, from: usize, to: usize) {
        let difference = to.wrapping_sub(from);
        let mut held = lock(&self.held);
        held.bytes = held.bytes.wrapping_add(difference);
        if held.is_evicted {
            self.ledger.leaving.fetch_add(difference, Relaxed);
        }
        let total = self.ledger.total.fetch_add(difference, Relaxed).wrapping_add(difference);
        drop(held);
        if total > self.ledger.peak.load(Relaxed) {
            self.ledger.peak.store(total, Relaxed);
        }
        if to > from && self.ledger.staying() > self.ledger.limit {
            // A little more than is needed, so that the next charge does not start another search.
            self.ledger.shed(self.ledger.limit / 32 * 31, false);
        }
    }
}

/// Some of a call's memory, which is on its account until this is dropped.
#[derive(Debug)]
pub(crate) struct Holding {
    account: Arc<Account>,
    bytes: usize,
}

impl Holding {
    pub(super) fn new(account: &Arc<Account>) -> Holding {
        Holding { account: Arc::clone(account), bytes: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn set(&mut self, bytes: usize) {
        // Whole pages, so that a stream of small messages seldom touches the shared total.
        let bytes = bytes / PAGE_BYTES * PAGE_BYTES;
        if bytes != self.bytes {
            self.account.change(std::mem::replace(&mut self.bytes, bytes), bytes);
        }
    }

    /// For a buffer that never shrinks.
    pub fn raise_to(&mut self, bytes: usize) {
        self.set(bytes.max(self.bytes));
    }
}

impl Drop for Holding {
    fn drop(&mut self) {
        self.set(0);
    }
}
