//! How soon a won game ends, when the winner hurries and the loser holds out.
//!
//! # Contract
//!
//! [`quickest_win`](Search::quickest_win) has the attacker to move, and neither side has a line. It
//! gives the fewest moves, the last included, in which the attacker can force a line, if that is at
//! most `limit`. Every move counts, a forced block too. Both a win and `None` are exact.
//!
//! Of the rules in `search.rs`, it uses only those that preserve a length:
//!
//! - Forced replies and forks, since whatever ignores them loses at once or in two.
//! - Dead squares and pairings, counting only the lines that can still be completed in time.
//!
//! Zones and known defences hold an attacker for ever, which a game that is won has no use for. The
//! depth limit there is no count of moves.

use super::budget::Halt;
use super::node::Node;
use super::potential::Scores;
use super::search::Search;
use super::table::{Bound, Found, Key};
use super::team::Team;
use super::threats;
use super::win_zone::WinZones;
use crate::game::{SquareSet, Symmetries};

/// Choosing among equally long defences may take so many nodes, however few it took to find one.
const TIE_BREAK_NODES: u64 = 1 << 17;

#[derive(Clone, Copy)]
struct Win {
    by: usize,
    moves: u8,
}

/// A race that takes fewer nodes stays on one thread, and so always chooses the same move.
const SHORT_RACE_NODES: u64 = 1 << 18;

impl<const W: usize> Team<'_, W> {
    /// How many more moves the game lasts, which the mover wins or loses. `choice` becomes the best so far.
    pub fn race(&mut self, root: &Node<W>, mover_wins: bool, choice: &mut usize) -> Option<u32> {
        let (mut plies, mut own_thread) = (Err(Halt), None);
        for quota in [self.scaled(SHORT_RACE_NODES), u64::MAX] {
            if self.meter.grant(quota).is_err() {
                break;
            }
            let so_far = *choice;
            let (found, chosen) = self.search(own_thread.is_some(), |search| {
                let mut choice = so_far;
                (search.plies(root, mover_wins, &mut choice), choice)
            });
            if found.is_ok() || plies.is_err() {
                (plies, *choice) = (found, chosen);
            }
            // With no nodes left, the choice among equally long defences may have been cut short.
            if plies.is_ok() && self.meter.quota() > 0 {
                break;
            }
            own_thread.get_or_insert_with(|| self.resources.own_thread());
        }
        plies.ok()
    }
}

impl<const W: usize> Search<'_, W> {
    fn plies(&mut self, root: &Node<W>, mover_wins: bool, choice: &mut usize) -> Result<u32, Halt> {
        if !mover_wins {
            return Ok(2 * u32::from(self.longest_defence(root, choice)?));
        }
        // One limit at a time, so that the table keeps each for a later try.
        let win =
            (1..=32).find_map(|limit| self.quickest_win(root, limit).transpose()).ok_or(Halt)??;
        *choice = win.by;
        Ok(2 * u32::from(win.moves) - 1)
    }

    fn quickest_win(&mut self, node: &Node<W>, limit: u8) -> Result<Option<Win>, Halt> {
        let (geometry, rules) = (self.geometry, self.rules.in_force());
        self.count_node()?;
        if let Some(by) = threats::wins(geometry, &node.mover).first() {
            return Ok(Some(Win { by, moves: 1 }));
        }
        let must_block = threats::wins(geometry, &node.waiter);
        if limit < 2 || must_block.has_several() {
            return Ok(None);
        } else if must_block.is_empty() && rules.forks {
            let fork = threats::forks(geometry, &node.mover).next();
            if fork.is_some() || limit == 2 {
                return Ok(fork.map(|fork| Win { by: fork.square, moves: 2 }));
            }
        }
        let (key, symmetry) = self.key(node, 0);
        let (key, nodes_before) = (Key { is_race: true, ..key }, self.meter.nodes());
        let found = self.table.get(&key).filter(|_| rules.table);
        let too_few = found.as_ref().map_or(1, |found| found.depth_limit);
        if let Some(Found { bound, .. }) = found
            && let Bound::Wins { by, .. } = self.image(bound, Symmetries::inverse(symmetry))
        {
            return Ok(Some(Win { by, moves: too_few }).filter(|win| win.moves <= limit));
        }
        for moves in too_few + 1..=limit {
            let by = self.win_within(&node.within(moves.into()), must_block, moves)?;
            if by.is_some() || moves == limit {
                let bound = by.map_or(Bound::Held { zone: SquareSet::EMPTY }, |by| Bound::Wins {
                    by,
                    zones: WinZones::of(node.blanks(geometry)),
                });
                let work = self.meter.nodes() - nodes_before;
                self.store(&Key { depth_limit: moves, ..key }, self.image(bound, symmetry), work)?;
                return Ok(by.map(|by| Win { by, moves }));
            }
        }
        Ok(None)
    }

    /// The first of so many `moves` that force a line, if any do.
    fn win_within(
        &mut self,
        node: &Node<W>,
        must_block: SquareSet,
        moves: u8,
    ) -> Result<Option<usize>, Halt> {
        let geometry = self.geometry;
        if moves > 3 && self.pairing(node, SquareSet::EMPTY).is_some() {
            return Ok(None);
        }
        let squares = if must_block.is_empty() { node.live(geometry) } else { must_block };
        let (mut left, scores) = (self.moves(squares), Scores::attacking(geometry, node, squares));
        while let Some((square, _claim)) = self.next(node, &mut left, &scores) {
            if !self.holds_out(&node.play(geometry, square), moves - 1)? {
                return Ok(Some(square));
            }
        }
        Ok(None)
    }

    /// Whether the mover, who has no win at once, can deny the waiter a line for so many `moves`.
    fn holds_out(&mut self, node: &Node<W>, moves: u8) -> Result<bool, Halt> {
        let geometry = self.geometry;
        let must_block = threats::wins(geometry, &node.waiter);
        let squares = if must_block.has_several() {
            return Ok(false);
        } else if !must_block.is_empty() {
            must_block
        } else if moves == 1 || node.waiter.open().is_empty() {
            return Ok(true);
        } else {
            match (threats::fork_defences(geometry, node), self.rules.in_force().forks) {
                (Some(defences), true) => defences,
                (None, true) if moves == 2 => return Ok(true),
                _ => node.live(geometry),
            }
        };
        let (mut left, scores) = (self.moves(squares), Scores::defending(geometry, node, squares));
        while let Some((square, _claim)) = self.next(node, &mut left, &scores) {
            if self.quickest_win(&node.play(geometry, square), moves)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How many moves the waiter needs, who can force a win. `choice` is at every moment the
    /// mover's longest defence so far.
    fn longest_defence(&mut self, node: &Node<W>, choice: &mut usize) -> Result<u8, Halt> {
        let geometry = self.geometry;
        // Against two threats every move loses as soon, and a block is still the natural one.
        let must_block = threats::wins(geometry, &node.waiter);
        let squares = if must_block.is_empty() { node.live(geometry) } else { must_block };
        let mut hopes: Vec<usize> =
            Scores::defending(geometry, node, squares).ranked(squares).collect();
        for moves in 1.. {
            let mut beaten = 0;
            while let Some(&square) = hopes.get(beaten)
                && self.quickest_win(&node.play(geometry, square), moves)?.is_some()
            {
                beaten += 1;
            }
            if beaten == hopes.len() {
                *choice = hopes[0];
                self.meter.limit_to(self.meter.nodes().max(TIE_BREAK_NODES));
                // The length is known, whether or not this comes to its end.
                let _ = self.choose_hardest(node, &hopes, moves, choice);
                return Ok(moves);
            }
            hopes.drain(..beaten);
            *choice = hopes[0];
        }
        unreachable!("the game is lost")
    }

    /// Of the `defences` that last for so many `moves`, chooses the one that leaves the fewest ways to win as soon.
    fn choose_hardest(
        &mut self,
        node: &Node<W>,
        defences: &[usize],
        moves: u8,
        choice: &mut usize,
    ) -> Result<(), Halt> {
        let (geometry, mut fewest_ways) = (self.geometry, u32::MAX);
        for &defence in defences.iter().filter(|_| moves > 1 && defences.len() > 1) {
            let defended = node.play(geometry, defence);
            if self.quickest_win(&defended, moves - 1)?.is_some() {
                continue;
            }
            // Only a block avoids a loss, and that takes no finding.
            let is_threat = !threats::wins(geometry, &defended.waiter).is_empty();
            let mut ways = if is_threat { u32::MAX - 1 } else { 0 };
            for attack in defended.live(geometry).indices() {
                if is_threat || ways >= fewest_ways {
                    break;
                }
                ways += u32::from(!self.holds_out(&defended.play(geometry, attack), moves - 1)?);
            }
            if ways < fewest_ways {
                (*choice, fewest_ways) = (defence, ways);
            }
        }
        Ok(())
    }
}
