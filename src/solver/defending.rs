//! The defender's half of the search. `search.rs` has the attacker's half, and the contract of both.

use super::budget::Halt;
use super::node::Node;
use super::potential::Scores;
use super::search::{Moves, Proof, Search};
use super::table::{Bound, UNLIMITED};
use super::threats;
use super::win_zone::WinZones;
use crate::game::{Size, SquareSet};

/// How the defender holds, or else the zones of the attacker's win, less those of the defender's lines.
type Defended = Result<Result<Defence, WinZones>, Halt>;

/// Those that limited searches have met. The more of them win, the nearer the attacker is to a win.
#[derive(Clone, Copy, Default)]
pub(super) struct QuietMoves {
    tried: u64,
    winning: u64,
}

impl QuietMoves {
    /// A short line is easier to make by accident, so more of them must win.
    pub fn promise_a_win(self, size: Size) -> bool {
        let odds = if size.line() <= 4 { 40 } else { 500 };
        self.winning * odds > self.tried
    }
}

/// How the defender holds.
pub(super) struct Defence {
    /// `None` if no move is needed.
    pub reply: Option<usize>,
    /// The zone after it.
    pub zone: SquareSet,
}

impl<const W: usize> Search<'_, W> {
    /// Can the waiter force a win?
    pub fn defend(&mut self, node: &Node<W>, avoid: SquareSet, depth_limit: u8) -> Proof {
        Ok(match self.find_defence(node, avoid, depth_limit)? {
            Ok(Defence { reply, zone }) => {
                Bound::Held { zone: reply.map_or(zone, |square| zone.with(square)) }
            }
            Err(zones) => Bound::Wins {
                by: 0,
                zones: zones | WinZones::of_lines(self.geometry, &node.mover, 0),
            },
        })
    }

    /// `avoid` are the attacker's other moves, which the defence also answers if its zone lacks them.
    #[inline]
    pub fn find_defence(&mut self, node: &Node<W>, avoid: SquareSet, depth_limit: u8) -> Defended {
        let geometry = self.geometry;
        debug_assert!(
            threats::wins(geometry, &node.mover).is_empty(),
            "the defender could have won at once"
        );
        self.count_node()?;
        if node.waiter.open().is_empty() {
            return Ok(Ok(Defence { reply: None, zone: SquareSet::EMPTY }));
        }
        let must_block = threats::wins(geometry, &node.waiter);
        if let Some(square) = must_block.first() {
            let threats = WinZones::of(must_block);
            return Ok(if must_block.has_several() {
                Err(threats)
            } else {
                self.reply(node, Some(square), depth_limit)?.map_err(|zones| zones | threats)
            });
        }
        let defences =
            threats::fork_defences(geometry, node).filter(|_| self.rules.in_force().forks);
        let forks = || WinZones::of_ignored_forks(geometry, node);
        if let Some(only) = defences.filter(|defences| !defences.has_several()) {
            let Some(square) = only.first() else { return Ok(Err(forks())) };
            return Ok(self
                .reply(node, Some(square), depth_limit)?
                .map_err(|zones| zones | forks()));
        }
        let mut moves = self.moves(defences.unwrap_or_else(|| node.live(geometry)));
        let scores = Scores::defending(geometry, node, moves.left);
        // A move that leaves a pairing ends the matter, and is often not the one that looks best.
        let likeliest = match geometry.size.line() {
            _ if depth_limit == 0
                || depth_limit != UNLIMITED && self.quiet_moves.promise_a_win(geometry.size) =>
            {
                0
            }
            ..=4 => 3,
            _ => 12,
        };
        for square in scores.ranked(moves.left).take(likeliest) {
            if let Some(zone) = self.pairing(&node.play(geometry, square), avoid) {
                return Ok(Ok(Defence { reply: Some(square), zone }));
            }
        }
        if defences.is_none() {
            return self.find_free_defence(node, moves, &scores, depth_limit);
        }
        let mut needed = WinZones::of(SquareSet::EMPTY);
        while let Some((square, _claim)) = self.next(node, &mut moves, &scores) {
            match self.reply(node, Some(square), depth_limit)? {
                Ok(held) => return Ok(Ok(held)),
                Err(zones) => needed = needed | zones,
            }
        }
        Ok(Err(needed | forks()))
    }

    /// Against a quiet move, to which any of many `moves` may be the reply.
    fn find_free_defence(
        &mut self,
        node: &Node<W>,
        mut moves: Moves,
        scores: &Scores,
        depth_limit: u8,
    ) -> Defended {
        let (mut needed, is_limited) = (WinZones::of(SquareSet::EMPTY), depth_limit != UNLIMITED);
        self.quiet_moves.tried += u64::from(is_limited);
        // A move that would not win sooner even if it were ignored is left to a higher limit. That
        // proves nothing, so it is only for when a win is likely.
        if is_limited && depth_limit > 0 && self.quiet_moves.promise_a_win(self.geometry.size) {
            match self.reply(node, None, depth_limit - 1)? {
                Ok(held) => return Ok(Ok(held)),
                Err(zones) => needed = self.drop_beaten(&mut moves.left, zones),
            }
        }
        while let Some((square, _claim)) = self.next(node, &mut moves, scores) {
            match self.reply(node, Some(square), depth_limit)? {
                Ok(held) => return Ok(Ok(held)),
                Err(zones) => needed = needed | self.drop_beaten(&mut moves.left, zones),
            }
        }
        self.quiet_moves.winning += u64::from(is_limited);
        Ok(Err(needed))
    }

    /// Whether the defender holds by playing `reply`, or by passing, which is never better than a move.
    #[inline]
    fn reply(&mut self, node: &Node<W>, reply: Option<usize>, depth_limit: u8) -> Defended {
        let next = reply.map_or_else(|| node.passed(), |square| node.play(self.geometry, square));
        Ok(match self.attack(&next, depth_limit)? {
            Bound::Held { zone } => Ok(Defence { reply, zone }),
            Bound::Wins { zones, .. } => Err(zones),
        })
    }

    /// Drops the `replies` that a win with these `zones` beats as well, and gives the zones that it then needs.
    pub fn drop_beaten(&self, replies: &mut SquareSet, zones: WinZones) -> WinZones {
        if replies.is_within(zones.first()) || !self.rules.in_force().win_zones {
            return zones;
        }
        *replies &= zones.first();
        zones.after_extra_mark()
    }
}
