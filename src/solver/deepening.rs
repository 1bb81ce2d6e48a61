//! Decides which search to run next.
//!
//! A short win can hide behind one poor move that takes hours to refute, and only an impatient
//! search finds it soon. But only an endless one can prove a draw. Nobody knows beforehand which is
//! needed, so they take turns of growing length, and the table carries each one's work forward.

use std::cell::OnceCell;

use super::budget::{Allowance, Halt, Meter, Undecided};
use super::node::{self, Node};
use super::potential::Scores;
use super::rules::Rules;
use super::search::{ENDLESS, Search};
use super::table::{Bound, Table};
use super::threats;
use crate::game::{Outcome, Player, Position};

const FIRST_TURN_NODES: u64 = 4096;

/// What a search has to say about an unfinished position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Advice {
    pub value: Result<Outcome, Undecided>,
    /// The index of the square to play. It keeps the value if that is known, and otherwise is not
    /// known to lose.
    pub square: usize,
}

/// What is known of the moves from the position being solved.
struct Root<'a> {
    node: Node<'a>,
    mover: Player,
    scores: Scores,
    /// The moves that are not yet proved to lose.
    hopes: u64,
    /// The move that has stood up to the most patient attack so far.
    choice: u64,
}

/// Solves an unfinished position, with `mover` to move.
pub(super) fn advise(
    position: Position,
    mover: Player,
    table: &Table,
    rules: Rules,
    allowance: &Allowance<'_>,
) -> Advice {
    let size = position.board().size();
    let mut search =
        Search { size, symmetries: &OnceCell::new(), table, rules, meter: Meter::new(allowance) };
    let mut scratch = node::scratch(size, position.board().blanks().count_ones() as usize + 2);
    let (node, scratch) = Node::root(position, mover, &mut scratch);
    let blanks = position.board().blanks();
    let mut root = Root::new(node, mover, blanks);
    let value = match root.value_at_a_glance() {
        Some(value) => Ok(value),
        // With more patience than this, a search costs as much as an endless one.
        None => root.deepen(&mut search, blanks.count_ones() as u8 / 4, scratch),
    };
    Advice { value, square: root.choice.trailing_zeros() as usize }
}

/// What the threats on the board say, with no search.
pub(super) fn glance(position: Position, mover: Player) -> Advice {
    let mut scratch = node::scratch(position.board().size(), 1);
    let mut root =
        Root::new(Node::root(position, mover, &mut scratch).0, mover, position.board().blanks());
    let value = root.value_at_a_glance().ok_or(Undecided);
    Advice { value, square: root.choice.trailing_zeros() as usize }
}

impl<'a> Root<'a> {
    fn new(node: Node<'a>, mover: Player, blanks: u64) -> Root<'a> {
        let (scores, hopes) = (Scores::of(&node, false), threats::defences(&node));
        let fork_to_spoil = threats::fork(&node.waiter).unwrap_or(0);
        let choices = [hopes, threats::wins(&node.waiter), fork_to_spoil, blanks];
        let choice = choices.into_iter().find_map(|squares| scores.best(squares)).unwrap_or(0);
        Root { node, mover, scores, hopes, choice }
    }

    /// The value, if the threats on the board settle it with no search.
    fn value_at_a_glance(&mut self) -> Option<Outcome> {
        let Node { mover, waiter } = self.node;
        let fork = || threats::fork(&mover).filter(|_| threats::wins(&waiter) == 0);
        if let Some(square) = self.scores.best(threats::wins(&mover)).or_else(fork) {
            self.choice = square;
            Some(Outcome::Win(self.mover))
        } else if mover.needs.is_empty() && waiter.needs.is_empty() {
            Some(Outcome::Draw)
        } else {
            (self.hopes == 0).then_some(Outcome::Win(self.mover.opponent()))
        }
    }

    fn deepen(
        &mut self,
        search: &mut Search<'_>,
        most_patience: u8,
        scratch: &mut [u64],
    ) -> Result<Outcome, Undecided> {
        let (mut patience, mut turn) = (0, FIRST_TURN_NODES);
        loop {
            search.meter.grant(turn)?;
            while patience < most_patience && search.rules.in_force().patience {
                match self.find_winner(search, patience, scratch) {
                    Ok(Some(winner)) => return Ok(Outcome::Win(winner)),
                    Ok(None) => patience += 1,
                    Err(Halt) => break,
                }
            }
            search.meter.grant(turn)?;
            if let Ok(winner) = self.find_winner(search, ENDLESS, scratch) {
                return Ok(winner.map_or(Outcome::Draw, Outcome::Win));
            }
            turn = turn.saturating_mul(2);
        }
    }

    fn find_winner(
        &mut self,
        search: &mut Search<'_>,
        patience: u8,
        scratch: &mut [u64],
    ) -> Result<Option<Player>, Halt> {
        if let Bound::Wins { by } = search.attack(&self.node, patience, scratch)? {
            self.choice = by;
            return Ok(Some(self.mover));
        }
        let most_stubborn = self.choice;
        while let Some(square) = self.scores.best(self.hopes) {
            self.choice = square;
            let (child, scratch) = self.node.play(square, scratch);
            if let Bound::Held { .. } = search.attack(&child, patience, scratch)? {
                return Ok(None);
            }
            self.hopes ^= square;
        }
        self.choice = most_stubborn;
        Ok(Some(self.mover.opponent()))
    }
}
