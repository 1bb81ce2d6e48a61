//! Decides which search to run next.
//!
//! A short win can hide behind one poor move that takes hours to refute, and only an impatient
//! search finds it soon. But only an endless one can prove a draw. Nobody knows beforehand which is
//! needed, so they take turns of growing length, and the table carries each one's work forward.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::budget::{Halt, Meter, Undecided};
use super::crew::Crew;
use super::geometry::Geometry;
use super::root::Root;
use super::rules::Rules;
use super::search::Search;
use super::table::{ENDLESS, Table};
use crate::game::{Outcome, Player};

const FIRST_TURN_NODES: u64 = 4096;
/// A win that has not shown itself by now is unlikely to, so the impatient turns grow more slowly.
const LONG_TURN_NODES: u64 = 8 << 20;
/// A shorter turn would be over before another thread had started.
const SHARED_TURN_NODES: u64 = 16 << 10;

/// What all of a solver's searches share.
pub(super) struct Resources {
    pub table: Table,
    pub rules: Rules,
    /// 0 for all cores, which are counted only when a search is long enough to need them.
    pub threads: usize,
    /// The threads at work on searches that are no longer short.
    pub threads_in_use: AtomicUsize,
}

impl Resources {
    pub fn threads(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        if self.threads == 0 { *CORES } else { self.threads }
    }
}

/// Some of the threads in use, until it is dropped.
struct Threads<'a>(&'a AtomicUsize, usize);

impl Drop for Threads<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Relaxed);
    }
}

pub(super) struct Deepening<'a, const W: usize> {
    pub resources: &'a Resources,
    pub geometry: &'a Geometry<W>,
    pub meter: Meter<'a>,
    pub root: Root<W>,
}

type Verdict = Result<Option<Player>, Halt>;

impl<'a, const W: usize> Deepening<'a, W> {
    pub fn solve(&mut self, blanks: u32) -> Result<Outcome, Undecided> {
        self.resources.table.begin_search();
        // With more patience than this, a search costs as much as an endless one.
        let most_patience =
            if self.resources.rules.in_force().patience { blanks as u8 / 4 } else { 0 };
        let (mut patience, mut turn, mut own_thread) = (0, self.turn_of(FIRST_TURN_NODES), None);
        loop {
            self.meter.grant(turn.min(LONG_TURN_NODES + turn / 16))?;
            while patience < most_patience {
                match self.find_winner(patience, own_thread.is_some()) {
                    Ok(Some(winner)) => return Ok(Outcome::Win(winner)),
                    Ok(None) => patience += 1,
                    Err(Halt) => break,
                }
            }
            self.meter.grant(turn)?;
            if let Ok(winner) = self.find_winner(ENDLESS, own_thread.is_some()) {
                return Ok(winner.map_or(Outcome::Draw, Outcome::Win));
            }
            turn = turn.saturating_mul(2);
            if own_thread.is_none() {
                self.resources.threads_in_use.fetch_add(1, Relaxed);
                own_thread = Some(Threads(&self.resources.threads_in_use, 1));
            }
        }
    }

    fn turn_of(&self, nodes: u64) -> u64 {
        if self.resources.rules.in_force().long_turns { nodes } else { nodes / 128 }
    }

    /// One search from the root, with the help of any threads that no other search is using.
    fn find_winner(&mut self, patience: u8, may_share: bool) -> Verdict {
        let Resources { table, rules, threads_in_use, .. } = self.resources;
        let wanted = if may_share && self.meter.quota() >= self.turn_of(SHARED_TURN_NODES) {
            self.resources.threads()
        } else {
            0
        };
        let in_use = if wanted > 1 { threads_in_use.fetch_max(wanted, Relaxed) } else { wanted };
        let helpers = Threads(threads_in_use, wanted.saturating_sub(in_use));
        let (geometry, crew) = (self.geometry, (helpers.1 > 0).then(|| Box::new(Crew::new())));
        let run = |root: &mut Root<W>, meter: Meter<'a>| {
            let mut search = Search::new(geometry, table, *rules, meter, crew.as_deref());
            let verdict = root.find_winner(&mut search, patience);
            crew.as_deref().inspect(|crew| crew.disband());
            (verdict, search.meter.nodes())
        };
        let (verdict, nodes) = if helpers.1 == 0 {
            run(&mut self.root, self.meter.part())
        } else {
            std::thread::scope(|scope| {
                let start = |_| {
                    let (mut root, meter) = (self.root.clone(), self.meter.part());
                    // If no thread can be started, the others do its share.
                    std::thread::Builder::new()
                        .spawn_scoped(scope, move || (run(&mut root, meter).0, root))
                        .ok()
                };
                let helpers: Vec<_> = (0..helpers.1).filter_map(start).collect();
                let (mut verdict, nodes) = run(&mut self.root, self.meter.part());
                for helper in helpers {
                    let (found, root) =
                        helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    if verdict.is_err() && found.is_ok() {
                        (verdict, self.root) = (found, root);
                    }
                }
                (verdict, nodes)
            })
        };
        self.meter.deduct(nodes);
        verdict
    }
}
