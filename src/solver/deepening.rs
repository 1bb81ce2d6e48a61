//! Decides which search to run next.
//!
//! A short win can hide behind one poor move that takes hours to refute, and only an impatient
//! search finds it soon. But only an endless one can prove a draw. Nobody knows beforehand which is
//! needed, so they take turns of growing length, and the table carries each one's work forward.

use std::cell::OnceCell;

use super::budget::{Allowance, Halt, Meter, Undecided};
use super::node::{self, Node};
use super::search::{ENDLESS, Search};
use super::table::{Bound, Table};
use crate::game::{Outcome, Player, Position};

const FIRST_TURN_NODES: u64 = 4096;

/// The value of an unfinished position, with `mover` to move.
pub(super) fn solve(
    position: Position,
    mover: Player,
    table: &Table,
    allowance: &Allowance<'_>,
) -> Result<Outcome, Undecided> {
    let size = position.board().size();
    let mut search =
        Search { size, symmetries: &OnceCell::new(), table, meter: Meter::new(allowance) };
    let mut scratch = node::scratch_for(position);
    let (root, scratch) = Node::root(position, &mut scratch);
    let mut find_winner = |search: &mut Search<'_>, patience| -> Result<Option<Player>, Halt> {
        if search.attack(&root, patience, scratch)? == Bound::Wins {
            return Ok(Some(mover));
        }
        Ok((search.defend(&root, patience, scratch)? == Bound::Wins).then_some(mover.opponent()))
    };

    // With more patience than this, a search costs as much as an endless one.
    let most_patience = position.board().blanks().count_ones() as u8 / 4;
    let (mut patience, mut turn) = (0, FIRST_TURN_NODES);
    loop {
        search.meter.grant(turn)?;
        while patience < most_patience {
            match find_winner(&mut search, patience) {
                Ok(Some(winner)) => return Ok(Outcome::Win(winner)),
                Ok(None) => patience += 1,
                Err(Halt) => break,
            }
        }
        search.meter.grant(turn)?;
        if let Ok(winner) = find_winner(&mut search, ENDLESS) {
            return Ok(winner.map_or(Outcome::Draw, Outcome::Win));
        }
        turn = turn.saturating_mul(2);
    }
}
