//! The solver's inner claims, laid open to the fuzz oracles.

use std::sync::atomic::Ordering::Relaxed;

use super::budget::Meter;
use super::geometry::{Geometry, for_words};
use super::node::Node;
use super::search::Search;
pub use super::table::{Bound, Key, Table, UNLIMITED};
pub use super::win_zone::WinZones;
use super::{Budget, Rules, Solver, defences, forcing, pairing, threats};
use crate::game::{Size, SquareSet};

impl Rules {
    pub const SWITCHES: u8 = 8;

    pub fn without(rule: u8) -> Rules {
        let is_on = |nth: u8| nth != rule % Rules::SWITCHES;
        Rules {
            zones: is_on(0),
            pairings: is_on(1),
            forks: is_on(2),
            table: is_on(3),
            limited_searches: is_on(4),
            known_defences: is_on(5),
            forcing_runs: is_on(6),
            win_zones: is_on(7),
            large_quotas: true,
        }
    }
}

impl Solver {
    pub(crate) fn using(mut self, rules: Rules) -> Solver {
        self.resources.rules = rules;
        self
    }
}

/// What the table says about a position with the attacker to move.
pub struct Claim {
    pub attacker: u64,
    pub defender: u64,
    /// If the attacker is held.
    pub zone: Option<u64>,
    /// If not.
    pub winning_move: u64,
    /// Outside it, the defender may have an extra mark against that win.
    pub win_zone: u64,
}

/// Every proved claim in the table.
pub fn claims(solver: &Solver) -> Vec<Claim> {
    let claim = |([attacker, defender], depth_limit, bound): ([u64; 2], u8, Bound)| match bound {
        Bound::Wins { by, zones } => Some(Claim {
            attacker,
            defender,
            zone: None,
            winning_move: 1 << by,
            win_zone: zones.first().0,
        }),
        Bound::Held { zone } => (depth_limit == UNLIMITED).then_some(Claim {
            attacker,
            defender,
            zone: Some(zone.0),
            winning_move: 0,
            win_zone: 0,
        }),
    };
    solver.resources.table.contents().filter_map(claim).collect()
}

/// Every known defence, as the defender's marks and a zone that includes the reply.
pub fn defences(solver: &Solver) -> Vec<(u64, u64)> {
    let mut lists = solver.resources.defences.contents();
    // A map's order differs between runs.
    lists.sort_by_key(|((_, defender), _)| *defender);
    let pairs = |((_, defender), zones): (defences::Key, Vec<SquareSet>)| {
        zones.into_iter().map(move |zone| (defender.0, zone.0))
    };
    lists.into_iter().flat_map(pairs).collect()
}

/// The zones of a win for `attacker`, who is to move, if one is found under `depth_limit`.
pub fn win_zones(
    solver: &Solver,
    size: Size,
    [attacker, defender]: [u64; 2],
    depth_limit: u8,
    budget: &Budget,
) -> Option<[u64; 3]> {
    let (allowance, resources) = (budget.start(), &solver.resources);
    for_words!(size, W => {
        let geometry = &Geometry::<W>::of(size);
        let mut search = Search::new(geometry, resources, Meter::new(&allowance), None);
        match search.attack(&Node::new(geometry, SquareSet(attacker), SquareSet(defender)), depth_limit).ok()? {
            Bound::Wins { zones, .. } => Some(zones.0.map(|zone| zone.0)),
            Bound::Held { .. } => None,
        }
    })
}

/// Whether `attacker`, to move, can force a win. The counts of marks need not be those of a game.
pub fn attacker_wins(
    solver: &Solver,
    size: Size,
    attacker: u64,
    defender: u64,
    budget: &Budget,
) -> Option<bool> {
    let (allowance, resources) = (budget.start(), &solver.resources);
    for_words!(size, W => {
        let geometry = &Geometry::<W>::of(size);
        let mut search = Search::new(geometry, resources, Meter::new(&allowance), None);
        let bound = search.attack(&Node::new(geometry, SquareSet(attacker), SquareSet(defender)), UNLIMITED);
        bound.ok().map(|bound| matches!(bound, Bound::Wins { .. }))
    })
}

/// The first move of a run of threats by which `attacker` wins, if the solver sees one.
pub fn forcing_run(size: Size, attacker: u64, defender: u64) -> Option<u64> {
    let budget = Budget::unlimited().at_most_nodes(2000);
    let allowance = budget.start();
    for_words!(size, W => {
        let geometry = &Geometry::<W>::of(size);
        let node = &Node::new(geometry, SquareSet(attacker), SquareSet(defender));
        let first_move = match threats::wins(geometry, &node.mover).first() {
            None => forcing::find(geometry, node, &mut Meter::new(&allowance)).ok()?.map(|(by, _)| by),
            win_at_once => win_at_once,
        };
        first_move.map(|square| 1 << square)
    })
}

/// Searches with a low depth limit, loses the table's entry for the position itself, and searches
/// again. Says whether the table then has it for proved that `attacker` is held.
pub fn is_held_on_second_search(
    solver: &Solver,
    size: Size,
    [attacker, defender]: [u64; 2],
    budget: &Budget,
) -> bool {
    let (allowance, table) = (budget.start(), &solver.resources.table);
    for_words!(size, W => {
        let geometry = &Geometry::<W>::of(size);
        let mut search = Search::new(geometry, &solver.resources, Meter::new(&allowance), None);
        let node = Node::new(geometry, SquareSet(attacker), SquareSet(defender));
        let _ = search.attack(&node, 1);
        table.put(&search.key(&node, 0).0, Bound::Held { zone: SquareSet::EMPTY }, 1);
        let _ = search.attack(&node, 1);
        table.get(&search.key(&node, UNLIMITED).0).is_some_and(|found| matches!(found.bound, Bound::Held { .. }))
    })
}

/// The zone of a pairing that stops `attacker`, and its pairs.
pub fn pairing(size: Size, attacker: u64, defender: u64, avoid: u64) -> Option<(u64, Vec<u64>)> {
    let mut pairs = Vec::new();
    let zone = for_words!(size, W => {
        let geometry = &Geometry::<W>::of(size);
        let node = Node::new(geometry, SquareSet(attacker), SquareSet(defender));
        pairing::find(geometry, &node.mover, SquareSet(avoid), |[a, b]| pairs.push(1 << a | 1 << b))
    });
    Some((zone?.0, pairs))
}

/// How many threads the solver counts as at work.
pub fn threads_in_use(solver: &Solver) -> usize {
    solver.resources.threads_in_use.load(Relaxed)
}
