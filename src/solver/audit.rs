//! The solver's inner claims, laid open to the fuzz oracles.

use std::cell::OnceCell;

use super::budget::Meter;
use super::node::{self, Node};
use super::search::{ENDLESS, Search};
use super::table::Bound;
use super::{Budget, Solver, pairing};
use crate::game::Size;

/// What the table says about a position with the attacker to move.
pub(crate) struct Claim {
    pub attacker: u64,
    pub defender: u64,
    /// If the attacker is held.
    pub zone: Option<u64>,
    /// If not.
    pub winning_move: u64,
}

/// Every proved claim in the table.
pub(crate) fn claims(solver: &Solver) -> Vec<Claim> {
    let claim = |([attacker, defender], patience, bound): ([u64; 2], u8, Bound)| match bound {
        Bound::Wins { by } => Some(Claim { attacker, defender, zone: None, winning_move: by }),
        Bound::Held { zone } => (patience == ENDLESS).then_some(Claim {
            attacker,
            defender,
            zone: Some(zone),
            winning_move: 0,
        }),
    };
    solver.table.entries().into_iter().filter_map(claim).collect()
}

/// Whether `attacker`, to move, can force a win. The counts of marks need not be those of a game.
pub(crate) fn attacker_wins(
    solver: &Solver,
    size: Size,
    attacker: u64,
    defender: u64,
    budget: &Budget,
) -> Option<bool> {
    let (allowance, mut scratch) = (budget.start(), node::scratch(size, 66));
    let meter = Meter::new(&allowance);
    let mut search = Search {
        size,
        symmetries: &OnceCell::new(),
        table: &solver.table,
        rules: solver.rules,
        meter,
    };
    let (node, scratch) = Node::new(size, attacker, defender, &mut scratch);
    search.meter.grant(u64::MAX).ok()?;
    search.attack(&node, ENDLESS, scratch).ok().map(|bound| matches!(bound, Bound::Wins { .. }))
}

/// The zone of a pairing that stops `attacker`, and its pairs.
pub(crate) fn pairing(size: Size, attacker: u64, defender: u64) -> Option<(u64, Vec<u64>)> {
    let (mut scratch, mut pairs) = (node::scratch(size, 1), Vec::new());
    let (node, _) = Node::new(size, attacker, defender, &mut scratch);
    Some((pairing::find(&node.mover, |pair| pairs.push(pair))?, pairs))
}
