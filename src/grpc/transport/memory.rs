//! The server's memory, in three shares.
//!
//! A message waits once, in order of arrival, for all that it can need through to its reply. One that
//! turns out to need a search gives that back, and waits for the share of searches instead. What
//! nobody asks for, such as unread bytes, is *standing* memory. Nothing waits for that: a call that
//! would take more than there is ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

const PAGE_BYTES: usize = 4096;
/// What any call that stays open holds: its task, its headers, and tonic's two small buffers.
pub(super) const OPEN_CALL_BYTES: usize = 40 << 10;
/// Work that needs no more than this waits for nothing.
const FREE_BYTES: usize = 16 << 10;
/// A call that holds no more standing memory than this may be quiet while memory is short.
const LIGHT_BYTES: usize = 128 << 10;
const SHORT_EIGHTHS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Share {
    Messages,
    Searches,
}

#[derive(Debug)]
pub(super) struct Memory {
    standing_limit: usize,
    standing: AtomicUsize,
    /// For each [`Share`], its free pages and how many it has in all.
    shares: [(Arc<Semaphore>, usize); 2],
    peak: AtomicUsize,
}

impl Memory {
    pub fn new(bytes: usize) -> Memory {
        let share = |sixteenths: usize| {
            let pages = bytes / 16 * sixteenths / PAGE_BYTES;
            (Arc::new(Semaphore::new(pages)), pages)
        };
        Memory {
            standing_limit: bytes / 16 * 6,
            standing: AtomicUsize::new(0),
            shares: [share(5), share(4)],
            peak: AtomicUsize::new(0),
        }
    }

    /// The most that one call can have of `share`. A share is thus empty only if calls compete.
    pub fn most(&self, share: Share) -> usize {
        (self.shares[share as usize].1 - 1) * PAGE_BYTES
    }

    /// How much a client may send on a stream unasked, so that some hundreds of calls can wait.
    pub fn stream_window(&self) -> usize {
        (self.standing_limit / 256).max(u16::MAX.into())
    }

    pub fn total(&self) -> usize {
        let leased = self.shares.iter().map(|(free, pages)| pages - free.available_permits());
        self.standing.load(Relaxed) + leased.sum::<usize>() * PAGE_BYTES
    }

    pub fn take_peak(&self) -> usize {
        self.peak.swap(0, Relaxed)
    }

    /// Whether standing memory, with `more`, is past so many eighths of its limit.
    fn is_past(&self, eighths: usize, more: usize) -> bool {
        self.standing.load(Relaxed) + more > self.standing_limit / 8 * eighths
    }

    pub fn is_short(&self) -> bool {
        self.is_past(SHORT_EIGHTHS, 0)
    }
}

/// The memory of one call or connection.
#[derive(Debug)]
pub(super) struct Account {
    pub memory: Arc<Memory>,
    /// Whether other messages may arrive, and earlier replies wait, beside the one that is admitted.
    pub is_stream: bool,
    held: Mutex<Held>,
    /// Tells the call that it must end.
    pub refusal: Notify,
}

#[derive(Debug, Default)]
struct Held {
    /// Of all its holdings.
    bytes: usize,
    /// The part of them that counts as standing memory.
    standing: usize,
    lease: Option<(Share, OwnedSemaphorePermit)>,
    is_refused: bool,
}

impl Account {
    pub fn new(memory: &Arc<Memory>, is_stream: bool) -> Arc<Account> {
        let (memory, held) = (Arc::clone(memory), Mutex::default());
        Arc::new(Account { memory, is_stream, held, refusal: Notify::new() })
    }

    pub fn is_refused(&self) -> bool {
        self.held.lock().is_refused
    }

    /// Whether it holds memory that other calls lack.
    pub fn is_in_the_way(&self) -> bool {
        let (held, memory) = (self.held.lock(), &self.memory);
        held.lease.as_ref().is_some_and(|(_, pages)| pages.semaphore().available_permits() == 0)
            || held.standing > LIGHT_BYTES && memory.is_short()
    }

    /// Makes its lease just `bytes` of `share`, if that takes no waiting.
    pub fn try_lease(&self, share: Share, bytes: usize) -> bool {
        if bytes <= FREE_BYTES {
            self.release();
            return true;
        }
        let pages = bytes.div_ceil(PAGE_BYTES);
        self.change(|held| match &mut held.lease {
            Some((own, lease)) if *own == share && lease.num_permits() >= pages => {
                lease.split(lease.num_permits() - pages).is_some()
            }
            lease => {
                let free = Arc::clone(&self.memory.shares[share as usize].0);
                let granted = free.try_acquire_many_owned(pages as u32);
                granted.map(|granted| *lease = Some((share, granted))).is_ok()
            }
        })
    }

    /// Waits for that, and meanwhile holds only the `request_bytes` that it cannot let go of.
    pub async fn lease(self: &Arc<Self>, share: Share, bytes: usize, request_bytes: usize) {
        // Searches never wait for messages, so this cannot deadlock, and it spares the call a refusal.
        let keeps_lease = share == Share::Searches
            && self.memory.is_past(SHORT_EIGHTHS, request_bytes)
            && matches!(self.held.lock().lease, Some((Share::Messages, _)));
        let mut request = Holding::new(self);
        if !keeps_lease {
            self.release();
            request.set(request_bytes);
        }
        let free = Arc::clone(&self.memory.shares[share as usize].0);
        let granted = free.acquire_many_owned(bytes.div_ceil(PAGE_BYTES) as u32).await;
        self.change(|held| held.lease = granted.ok().map(|granted| (share, granted)));
    }

    pub fn release(&self) {
        self.change(|held| held.lease = None);
    }

    fn change<T>(&self, change: impl FnOnce(&mut Held) -> T) -> T {
        let (mut held, memory) = (self.held.lock(), &self.memory);
        let (before, result) = (held.standing, change(&mut held));
        let leased = held.lease.as_ref().map_or(0, |(_, pages)| pages.num_permits() * PAGE_BYTES);
        held.standing = held.bytes.saturating_sub(if self.is_stream { 0 } else { leased });
        if held.standing != before {
            memory.standing.fetch_add(held.standing.wrapping_sub(before), Relaxed);
        }
        if held.standing > before || leased > 0 {
            memory.peak.fetch_max(memory.total(), Relaxed);
        }
        // The last eighth is kept for calls that hold next to nothing.
        let eighths = if held.standing <= OPEN_CALL_BYTES { 8 } else { 7 };
        if held.standing > before && memory.is_past(eighths, 0) {
            held.is_refused = true;
            self.refusal.notify_one();
        }
        result
    }
}

/// Memory that a call holds without having asked, until this is dropped.
#[derive(Debug)]
pub(crate) struct Holding {
    account: Arc<Account>,
    bytes: usize,
}

impl Holding {
    pub(super) fn new(account: &Arc<Account>) -> Holding {
        Holding { account: Arc::clone(account), bytes: 0 }
    }

    pub fn set(&mut self, bytes: usize) {
        // Whole pages, so that a stream of small messages seldom touches the shared total.
        let bytes = bytes / PAGE_BYTES * PAGE_BYTES;
        let before = std::mem::replace(&mut self.bytes, bytes);
        if bytes != before {
            self.account.change(|held| held.bytes = held.bytes + bytes - before);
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
