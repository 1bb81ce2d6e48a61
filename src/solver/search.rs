//! Alpha-beta minimax with null windows.
//!
//! A position has three possible values, so two yes-or-no searches settle it: can the mover force
//! a win, and if not, can the opponent? The side that tries to win is the *attacker*. Each search
//! returns a [`Bound`], and stops at the first move that proves its side's case.
//!
//! A proof that the attacker is held comes with a *zone*: it would still stand if the attacker
//! were given every blank square outside the zone. So once one attacking move has failed, every
//! move outside its zone fails too, and is not searched.
//!
//! *Patience* limits how many moves the attacker may make that threaten nothing. Any search can
//! prove a win, but only one with [`ENDLESS`] patience proves a hold.

use std::cell::OnceCell;

use super::budget::{Halt, Meter};
use super::node::{Node, Side};
use super::pairing;
use super::potential::Scores;
use super::rules::Rules;
use super::table::{Bound, Key, Table};
use super::threats::{self, has_several, lowest};
use crate::game::{Size, Symmetries};

pub(super) const ENDLESS: u8 = u8::MAX;

pub(super) struct Search<'a> {
    pub size: Size,
    /// Built on first use, because many searches end before they need the table.
    pub symmetries: &'a OnceCell<Symmetries>,
    pub table: &'a Table,
    pub rules: Rules,
    pub meter: Meter<'a>,
}

type Proof = Result<Bound, Halt>;

impl Search<'_> {
    /// Can the mover force a win?
    pub fn attack(&mut self, node: &Node<'_>, patience: u8, scratch: &mut [u64]) -> Proof {
        self.meter.count_node()?;
        let wins = threats::wins(&node.mover);
        if wins != 0 {
            return Ok(Bound::Wins { by: lowest(wins) });
        }
        let must_block = threats::wins(&node.waiter);
        if must_block != 0 {
            let bound = if has_several(must_block) {
                Bound::Held { zone: 0 }
            } else {
                let (child, scratch) = node.play(must_block, scratch);
                self.defend(&child, patience, scratch)?
            };
            return Ok(match bound {
                Bound::Wins { .. } => Bound::Wins { by: must_block },
                Bound::Held { zone } => {
                    Bound::Held { zone: without_instant_wins(zone | must_block, &node.mover) }
                }
            });
        }
        if let Some(by) = threats::fork(&node.mover).filter(|_| self.rules.in_force().forks) {
            return Ok(Bound::Wins { by });
        }

        let symmetries = self.symmetries.get_or_init(|| Symmetries::of(self.size));
        let (squares, symmetry) = symmetries.canonical(node.mover.marks, node.waiter.marks);
        let key = Key { size: self.size, squares, patience };
        if let Some(bound) = self.table.get(&key).filter(|_| self.rules.in_force().table) {
            return Ok(bound.map(|squares| symmetry.undo(squares)));
        }
        let nodes_before = self.meter.nodes();
        let bound = self.attack_freely(node, patience, scratch)?;
        self.table.put(
            &key,
            bound.map(|squares| symmetry.apply(squares)),
            self.meter.nodes() - nodes_before,
        );
        Ok(bound)
    }

    fn attack_freely(&mut self, node: &Node<'_>, patience: u8, scratch: &mut [u64]) -> Proof {
        if let Some(zone) =
            pairing::find(&node.mover, drop).filter(|_| self.rules.in_force().pairings)
        {
            return Ok(Bound::Held { zone });
        }
        let live = node.live_squares();
        let forcing = threats::forcing_moves(&node.mover);
        let allowed = if patience == 0 { forcing } else { live };
        let scores = Scores::of(node, true);
        let (mut unrefuted, mut zones) = (live, 0);
        while let Some(square) = scores.best(unrefuted & allowed) {
            let is_free = patience == ENDLESS || square & forcing != 0;
            let (child, scratch) = node.play(square, scratch);
            let Bound::Held { zone } =
                self.defend(&child, patience - u8::from(!is_free), scratch)?
            else {
                return Ok(Bound::Wins { by: square });
            };
            unrefuted &= if self.rules.in_force().zones { zone } else { !square };
            zones |= zone;
        }
        // Moves skipped for want of patience stay in the zone, so that earlier nodes still try them.
        Ok(Bound::Held { zone: zones | unrefuted })
    }

    /// Can the waiter force a win? The mover must have no immediate win.
    pub fn defend(&mut self, node: &Node<'_>, patience: u8, scratch: &mut [u64]) -> Proof {
        self.meter.count_node()?;
        if node.waiter.needs.is_empty() {
            return Ok(Bound::Held { zone: 0 });
        }
        let is_plain = !self.rules.in_force().forks && threats::wins(&node.waiter) == 0;
        let mut untried = if is_plain { node.live_squares() } else { threats::defences(node) };
        if untried == 0 {
            return Ok(Bound::Wins { by: 0 });
        }
        let scores = Scores::of(node, false);
        while let Some(square) = scores.best(untried) {
            let (child, scratch) = node.play(square, scratch);
            if let Bound::Held { zone } = self.attack(&child, patience, scratch)? {
                return Ok(Bound::Held { zone: zone | square });
            }
            untried ^= square;
        }
        Ok(Bound::Wins { by: 0 })
    }
}

impl Bound {
    fn map(self, change: impl FnOnce(u64) -> u64) -> Bound {
        match self {
            Bound::Wins { by } => Bound::Wins { by: change(by) },
            Bound::Held { zone } => Bound::Held { zone: change(zone) },
        }
    }
}

/// Widens `zone` to two squares of each of the attacker's lines. A defender's threat forces a
/// reply only from an attacker who cannot win at once, even with every square outside the zone.
fn without_instant_wins(mut zone: u64, attacker: &Side<'_>) -> u64 {
    for &need in attacker.needs {
        while !has_several(need & zone) {
            zone |= lowest(need & !zone);
        }
    }
    zone
}
