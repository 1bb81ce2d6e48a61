//! Decides which search to run next.
//!
//! A short win can hide behind one poor move that takes hours to refute, and only a search with a
//! low depth limit finds it soon. But only an unlimited one can prove a draw. Nobody knows beforehand which is
//! needed, so they alternate with growing quotas of nodes, and the table carries each one's work forward.
//! The one that looks likelier to succeed gets the larger quota.

use super::budget::{Halt, Undecided};
use super::defending::QuietMoves;
use super::root::Root;
use super::table::UNLIMITED;
use super::team::Team;
use crate::game::{Outcome, Player};

const FIRST_NODE_QUOTA: u64 = 4096;
/// A win that has not shown itself under this limit is unlikely to.
const HIGH_LIMIT: u8 = 9;
/// A smaller quota would be spent before another thread had started.
const SHARED_NODE_QUOTA: u64 = 16 << 10;

/// With this limit or more, a search costs as much as an unlimited one.
pub(super) fn highest_limit(blanks: u32) -> u8 {
    blanks as u8 / 3
}

pub(super) struct Deepening<'a, const W: usize> {
    pub team: Team<'a, W>,
    pub root: Root<W>,
    pub quiet_moves: QuietMoves,
}

impl<const W: usize> Deepening<'_, W> {
    pub fn solve(&mut self, blanks: u32) -> Result<Outcome, Undecided> {
        let resources = self.team.resources;
        resources.table.begin_search();
        let highest_limit =
            if resources.rules.in_force().limited_searches { highest_limit(blanks) } else { 0 };
        let (mut depth_limit, mut node_quota, mut own_thread) =
            (0, self.team.scaled(FIRST_NODE_QUOTA), None);
        loop {
            let [limited_quota, unlimited_quota] = match depth_limit {
                _ if depth_limit >= HIGH_LIMIT.min(highest_limit) => [node_quota / 16, node_quota],
                _ if self.quiet_moves.promise_a_win(self.team.geometry.size) => {
                    [node_quota, node_quota / 8]
                }
                _ => [node_quota / 2, node_quota],
            };
            self.team.meter.grant(limited_quota)?;
            while depth_limit < highest_limit {
                match self.find_winner(depth_limit, own_thread.is_some()) {
                    Ok(Some(winner)) => return Ok(Outcome::Win(winner)),
                    Ok(None) => depth_limit += 1,
                    Err(Halt) => break,
                }
            }
            self.team.meter.grant(unlimited_quota)?;
            if let Ok(winner) = self.find_winner(UNLIMITED, own_thread.is_some()) {
                return Ok(winner.map_or(Outcome::Draw, Outcome::Win));
            }
            node_quota = node_quota.saturating_mul(2);
            own_thread.get_or_insert_with(|| resources.own_thread());
        }
    }

    /// One search from the root.
    fn find_winner(&mut self, depth_limit: u8, may_share: bool) -> Result<Option<Player>, Halt> {
        let is_long = may_share && self.team.meter.quota() >= self.team.scaled(SHARED_NODE_QUOTA);
        let verdict;
        (verdict, (self.root, self.quiet_moves)) = self.team.search(is_long, |search| {
            let mut root = self.root.clone();
            search.quiet_moves = self.quiet_moves;
            (root.find_winner(search, depth_limit), (root, search.quiet_moves))
        });
        verdict
    }
}
