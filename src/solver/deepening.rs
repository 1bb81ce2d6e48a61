//! Decides which search to run next.
//!
//! A short win can hide behind one poor move that takes hours to refute, and only a search with a
//! low depth limit finds it soon. But only an unlimited one can prove a draw. Nobody knows beforehand which is
//! needed, so they alternate with growing quotas of nodes, and the table carries each one's work forward.

use super::budget::{Halt, Meter, Undecided};
use super::busy_nodes::BusyNodes;
use super::geometry::Geometry;
use super::resources::{Resources, join, start_thread};
use super::root::Root;
use super::search::Search;
use super::table::UNLIMITED;
use crate::game::{Outcome, Player};

const FIRST_NODE_QUOTA: u64 = 4096;
/// A win that has not shown itself by now is unlikely to, so the limited searches' quota grows more slowly.
const LARGE_NODE_QUOTA: u64 = 8 << 20;
/// The same holds once the limit is this high.
const HIGH_LIMIT: u8 = 8;
/// A smaller quota would be spent before another thread had started.
const SHARED_NODE_QUOTA: u64 = 16 << 10;

/// With this limit or more, a search costs as much as an unlimited one.
pub(super) fn highest_limit(blanks: u32) -> u8 {
    blanks as u8 / 3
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
        let resources = self.resources;
        resources.table.begin_search();
        let highest_limit = if self.resources.rules.in_force().limited_searches {
            highest_limit(blanks)
        } else {
            0
        };
        let (mut depth_limit, mut node_quota, mut own_thread) =
            (0, self.scaled_quota(FIRST_NODE_QUOTA), None);
        loop {
            let large_quota = if depth_limit < HIGH_LIMIT { LARGE_NODE_QUOTA } else { 0 };
            self.meter.grant(node_quota.min(large_quota + node_quota / 16))?;
            while depth_limit < highest_limit {
                match self.find_winner(depth_limit, own_thread.is_some()) {
                    Ok(Some(winner)) => return Ok(Outcome::Win(winner)),
                    Ok(None) => depth_limit += 1,
                    Err(Halt) => break,
                }
            }
            self.meter.grant(node_quota)?;
            if let Ok(winner) = self.find_winner(UNLIMITED, own_thread.is_some()) {
                return Ok(winner.map_or(Outcome::Draw, Outcome::Win));
            }
            node_quota = node_quota.saturating_mul(2);
            own_thread.get_or_insert_with(|| resources.own_thread());
        }
    }

    fn scaled_quota(&self, nodes: u64) -> u64 {
        if self.resources.rules.in_force().large_quotas { nodes } else { nodes / 128 }
    }

    /// One search from the root. It divides the quota with any threads that no other search is using.
    fn find_winner(&mut self, depth_limit: u8, may_share: bool) -> Verdict {
        let (resources, geometry) = (self.resources, self.geometry);
        let is_long = may_share && self.meter.quota() >= self.scaled_quota(SHARED_NODE_QUOTA);
        let spare = is_long.then(|| resources.spare_threads());
        let helpers = spare.as_ref().map_or(0, |threads| threads.count);
        let busy_nodes = (helpers > 0).then(|| Box::new(BusyNodes::new()));
        let run = |mut root: Root<W>, meter: Meter<'a>| {
            let mut search = Search::new(geometry, resources, meter, busy_nodes.as_deref());
            let verdict = root.find_winner(&mut search, depth_limit);
            busy_nodes.as_deref().inspect(|busy_nodes| busy_nodes.end_search());
            (verdict, root, search.meter.nodes())
        };
        let share = || (self.root.clone(), self.meter.part(helpers + 1));
        let (verdict, root, nodes) = std::thread::scope(|scope| {
            let start = |_| {
                let (root, meter) = share();
                start_thread(scope, move || run(root, meter))
            };
            let started: Vec<_> = (0..helpers).filter_map(start).collect();
            let (root, meter) = share();
            let (mut verdict, mut root, mut nodes) = run(root, meter);
            for (their_verdict, their_root, their_nodes) in started.into_iter().map(join) {
                nodes += their_nodes;
                if verdict.is_err() && their_verdict.is_ok() {
                    (verdict, root) = (their_verdict, their_root);
                }
            }
            (verdict, root, nodes)
        });
        self.root = root;
        self.meter.deduct(nodes);
        verdict
    }
}
