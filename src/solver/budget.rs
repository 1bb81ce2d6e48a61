//! How long a search may run, and how another thread watches or stops it.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A search stopped before it had proved an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search ran out of time before it decided this position")]
#[non_exhaustive]
pub struct Undecided;

/// Limits searches. Clones share one cancel switch and one node count.
///
/// ```
/// use oxo_judge::{Budget, Position, Size, Solver};
///
/// let budget = Budget::unlimited();
/// budget.clone().cancel();
/// let hard = Position::start(Size::new(8, 8, 5)?);
/// assert!(Solver::default().solve(hard, &budget).is_err());
/// # Ok::<(), oxo_judge::SizeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    per_search: Option<Duration>,
    deadline: Option<Instant>,
    /// For each search.
    nodes: u64,
    /// Where the time of every search counts from, if they share it.
    began: Option<Instant>,
    scheduler: Option<Arc<dyn Scheduler>>,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    nodes: AtomicU64,
    nanoseconds_waited: AtomicU64,
}

impl Budget {
    /// Lets every search run to its end, unless cancelled.
    pub fn unlimited() -> Budget {
        Budget {
            per_search: None,
            deadline: None,
            nodes: u64::MAX,
            began: None,
            scheduler: None,
            shared: Arc::default(),
        }
    }

    /// Gives each search `time`, counted from its own start.
    pub fn per_search(time: Duration) -> Budget {
        Budget { per_search: Some(time), ..Budget::unlimited() }
    }

    /// Also stops every search at `deadline`, unless an earlier one is already set.
    #[must_use]
    pub fn until(self, deadline: Instant) -> Budget {
        let deadline = self.deadline.map_or(deadline, |earlier| earlier.min(deadline));
        Budget { deadline: Some(deadline), ..self }
    }

    /// Also stops each search after `nodes` positions. Unlike time, on one thread they run out at
    /// the same place on every run.
    #[must_use]
    pub fn at_most_nodes(self, nodes: u64) -> Budget {
        Budget { nodes, ..self }
    }

    /// Stops every search under this budget and its clones, now and in future.
    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// How many positions the searches under this budget have visited so far.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    /// This budget, with one search's time counted from now for all searches together.
    pub(crate) fn shared_from_now(&self) -> Budget {
        Budget { began: Some(self.shared.clock()), ..self.clone() }
    }

    /// This budget, for a search that has already had `spent` of its time.
    pub(crate) fn after(&self, spent: Duration) -> Budget {
        Budget {
            per_search: self.per_search.map(|time| time.saturating_sub(spent)),
            ..self.clone()
        }
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// The clock by which a search's time is counted.
    pub(crate) fn clock(&self) -> Instant {
        self.shared.clock()
    }

    /// This budget, for searches that run only while `scheduler` lets them.
    pub(crate) fn taking(self, scheduler: Arc<dyn Scheduler>) -> Budget {
        Budget { scheduler: Some(scheduler), ..self }
    }

    /// For long work that is no search: waits for a time slice, and says whether the work is still wanted.
    pub(crate) fn wait_for_time_slice(&self) -> bool {
        self.wait_for_time_slice_until(None)
    }

    fn wait_for_time_slice_until(&self, deadline: Option<Instant>) -> bool {
        if let Some(waited) = self.scheduler.as_ref().map(|scheduler| scheduler.wait(deadline)) {
            self.shared.nanoseconds_waited.fetch_add(waited.as_nanos() as u64, Relaxed);
        }
        !self.shared.cancelled.load(Relaxed)
    }

    pub(crate) fn start(&self) -> Allowance<'_> {
        let began = || self.began.unwrap_or_else(|| self.shared.clock());
        Allowance {
            end: self.per_search.and_then(|time| began().checked_add(time)),
            deadline: self.deadline,
            budget: self,
        }
    }
}

/// Shares a few threads between many searches.
pub trait Scheduler: fmt::Debug + Send + Sync + RefUnwindSafe {
    /// Returns when the caller has a time slice, or at `deadline`, and says how long that took.
    fn wait(&self, deadline: Option<Instant>) -> Duration;
}

impl Shared {
    /// The time by a clock that stands still while the searches wait for their time slice.
    fn clock(&self) -> Instant {
        Instant::now() - Duration::from_nanos(self.nanoseconds_waited.load(Relaxed))
    }
}

/// A budget whose clock has started.
pub(crate) struct Allowance<'a> {
    /// By the budget's own clock.
    end: Option<Instant>,
    deadline: Option<Instant>,
    budget: &'a Budget,
}

impl<'a> Allowance<'a> {
    /// The same, for at most any `time` from now, in which waiting for a time slice counts too.
    pub fn at_most(&self, time: Option<Duration>) -> Allowance<'a> {
        let deadline = time.map(|time| Instant::now() + time);
        Allowance { deadline: self.deadline.into_iter().chain(deadline).min(), ..*self }
    }

    /// Whether the search may go on, which it may first have to wait to be told.
    pub fn check(&self) -> Result<(), Undecided> {
        let (deadline, shared) = (self.deadline, &self.budget.shared);
        let is_spent = !self.budget.wait_for_time_slice_until(deadline)
            || self.end.is_some_and(|end| shared.clock() >= end)
            || deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_spent { Err(Undecided) } else { Ok(()) }
    }
}

/// The search must stop: its quota of nodes, or the whole allowance, is spent.
pub(super) struct Halt;

/// Counts one search's nodes against its allowance.
pub(super) struct Meter<'a> {
    allowance: &'a Allowance<'a>,
    nodes: u64,
    /// Those that its parts have counted.
    deducted: u64,
    quota: u64,
}

impl<'a> Meter<'a> {
    /// Often enough to stop within a millisecond; seldom enough that the clock costs nothing.
    const NODES_PER_CHECK: u64 = 512;

    /// A meter with all the nodes that the allowance gives.
    pub fn new(allowance: &'a Allowance<'a>) -> Meter<'a> {
        Meter { allowance, nodes: 0, deducted: 0, quota: allowance.budget.nodes }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn quota(&self) -> u64 {
        self.quota
    }

    /// Sets the quota for the parts that follow, if the allowance has not run out.
    pub fn grant(&mut self, nodes: u64) -> Result<(), Undecided> {
        self.quota = nodes.min(self.allowance.budget.nodes.saturating_sub(self.deducted));
        if self.quota == 0 { Err(Undecided) } else { self.allowance.check() }
    }

    /// For long work that counts no nodes.
    pub fn check(&self) -> Result<(), Halt> {
        self.allowance.check().map_err(|Undecided| Halt)
    }

    /// A meter for one of so many `threads`, with its share of what is left of the quota.
    pub fn part(&self, threads: usize) -> Meter<'a> {
        let quota = self.quota.div_ceil(threads as u64);
        Meter { allowance: self.allowance, nodes: 0, deducted: 0, quota }
    }

    /// Lets it count at most so many more nodes.
    pub fn limit_to(&mut self, nodes: u64) {
        self.quota = self.quota.min(self.nodes + nodes);
    }

    /// Takes what a part has counted off the quota.
    pub fn deduct(&mut self, nodes: u64) {
        (self.deducted, self.quota) = (self.deducted + nodes, self.quota.saturating_sub(nodes));
    }

    #[inline]
    pub fn count_node(&mut self, is_unwanted: impl FnOnce() -> bool) -> Result<(), Halt> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(Self::NODES_PER_CHECK) {
            self.allowance.budget.shared.nodes.fetch_add(Self::NODES_PER_CHECK, Relaxed);
            if is_unwanted() || self.allowance.check().is_err() {
                return Err(Halt);
            }
        }
        if self.nodes > self.quota { Err(Halt) } else { Ok(()) }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        if self.nodes > 0 {
            self.allowance
                .budget
                .shared
                .nodes
                .fetch_add(self.nodes % Self::NODES_PER_CHECK, Relaxed);
        }
    }
}
