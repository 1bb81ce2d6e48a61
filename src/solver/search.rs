//! Alpha-beta minimax with null windows.
//!
//! A position has three possible values, so two yes-or-no searches settle it: can the mover force
//! a win, and if not, can the opponent? The side that tries to win is the *attacker*. Each search
//! returns a [`Bound`], and stops at the first move that proves its side's case.
//!
//! A proof that the attacker is held comes with a *zone*: it would still stand if the attacker
//! were given every blank square outside the zone. So once one attacking move has failed, every
//! move outside its zone fails too, and is not searched.

use super::budget::{Allowance, Undecided};
use super::domination::Domination;
use super::node::{self, Node, Side};
use super::pairing;
use super::potential::{self, Scores};
use super::table::{Bound, Key, Table};
use super::threats::{self, has_several, lowest};
use crate::game::{Outcome, Position, Size, Symmetries};

/// Often enough to stop within a millisecond or two; seldom enough that the clock costs nothing.
const NODES_PER_BUDGET_CHECK: u64 = 512;

pub(super) struct Search<'a> {
    size: Size,
    symmetries: &'a Symmetries,
    table: &'a Table,
    allowance: &'a Allowance<'a>,
    nodes: u64,
}

type Proof = Result<Bound, Undecided>;

impl Search<'_> {
    /// The value of an unfinished position.
    pub fn solve(
        position: Position,
        table: &Table,
        allowance: &Allowance<'_>,
    ) -> Result<Outcome, Undecided> {
        allowance.check()?;
        let size = position.board().size();
        let mut search =
            Search { size, symmetries: &Symmetries::of(size), table, allowance, nodes: 0 };
        let mut scratch = node::scratch_for(position);
        let (root, scratch) = Node::root(position, &mut scratch);
        let winner = if search.attack(&root, scratch)? == Bound::Wins {
            position.to_move()
        } else if search.defend(&root, scratch)? == Bound::Wins {
            position.to_move().map(|mover| mover.opponent())
        } else {
            None
        };
        allowance.record(search.nodes % NODES_PER_BUDGET_CHECK);
        Ok(winner.map_or(Outcome::Draw, Outcome::Win))
    }

    /// Can the mover force a win?
    fn attack(&mut self, node: &Node<'_>, scratch: &mut [u64]) -> Proof {
        self.count_node()?;
        if threats::wins(&node.mover) != 0 {
            return Ok(Bound::Wins);
        }
        let must_block = threats::wins(&node.waiter);
        if must_block != 0 {
            return self.attack_under_threat(node, must_block, scratch);
        }
        if threats::has_fork(&node.mover) {
            return Ok(Bound::Wins);
        }

        // Counting dead squares as closed to both sides merges positions that differ only there.
        let live = node.live_squares();
        let dead = self.size.all_squares() & !(live | node.mover.marks | node.waiter.marks);
        let (squares, symmetry) =
            self.symmetries.canonical(node.mover.marks | dead, node.waiter.marks | dead);
        let key = Key { size: self.size, squares };
        if let Some(bound) = self.table.get(&key) {
            return Ok(bound.map_zone(|zone| symmetry.undo(zone)));
        }
        let nodes_before = self.nodes;
        let bound = self.attack_freely(node, live, scratch)?;
        self.table.put(
            &key,
            bound.map_zone(|zone| symmetry.apply(zone)),
            self.nodes - nodes_before,
        );
        Ok(bound)
    }

    fn attack_under_threat(&mut self, node: &Node<'_>, threats: u64, scratch: &mut [u64]) -> Proof {
        let bound = if has_several(threats) {
            Bound::Held { zone: 0 }
        } else {
            let (child, scratch) = node.play(threats, scratch);
            self.defend(&child, scratch)?
        };
        Ok(bound.map_zone(|zone| without_instant_wins(zone | threats, &node.mover)))
    }

    fn attack_freely(&mut self, node: &Node<'_>, live: u64, scratch: &mut [u64]) -> Proof {
        if let Some(zone) = pairing::find(&node.mover) {
            return Ok(Bound::Held { zone });
        }
        if potential::too_low_to_win(&node.mover) {
            return Ok(Bound::Held { zone: node.mover.useful_squares() });
        }
        let domination = Domination::of(node, live);
        let scores = Scores::of(node, true);
        let (mut unrefuted, mut zones) = (live, 0);
        while let Some(square) = scores.best(unrefuted & domination.worth_playing) {
            let (child, scratch) = node.play(square, scratch);
            let Bound::Held { zone } = self.defend(&child, scratch)? else {
                return Ok(Bound::Wins);
            };
            unrefuted &= zone;
            zones |= zone;
        }
        // What is left was skipped as dominated, which holds only while its betters stay blank.
        Ok(Bound::Held { zone: zones | domination.betters(unrefuted) })
    }

    /// Can the waiter force a win? The mover must have no immediate win.
    fn defend(&mut self, node: &Node<'_>, scratch: &mut [u64]) -> Proof {
        self.count_node()?;
        if node.waiter.needs.is_empty() {
            return Ok(Bound::Held { zone: 0 });
        }
        let must_block = threats::wins(&node.waiter);
        if has_several(must_block) {
            return Ok(Bound::Wins);
        }
        let mut untried = if must_block != 0 {
            must_block
        } else {
            Domination::of(node, node.live_squares()).worth_playing & threats::fork_defences(node)
        };
        let scores = Scores::of(node, false);
        while let Some(square) = scores.best(untried) {
            let (child, scratch) = node.play(square, scratch);
            if let Bound::Held { zone } = self.attack(&child, scratch)? {
                return Ok(Bound::Held { zone: zone | square });
            }
            untried ^= square;
        }
        Ok(Bound::Wins)
    }

    fn count_node(&mut self) -> Result<(), Undecided> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_BUDGET_CHECK) {
            self.allowance.record(NODES_PER_BUDGET_CHECK);
            self.allowance.check()?;
        }
        Ok(())
    }
}

impl Bound {
    fn map_zone(self, change: impl FnOnce(u64) -> u64) -> Bound {
        match self {
            Bound::Wins => Bound::Wins,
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
