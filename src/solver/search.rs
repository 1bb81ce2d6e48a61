//! Alpha-beta minimax with null windows.
//!
//! A position has three possible values, so two yes-or-no searches settle it: can the mover force
//! a win, and if not, can the opponent? The side that tries to win is the *attacker*.
//!
//! # Contract
//!
//! [`attack`](Search::attack) has the attacker to move, and [`defend`](Search::defend) the defender,
//! who must have no win at once. Neither side has a line. Each returns a [`Bound`]:
//!
//! - `Wins`: the attacker can force a win, under any limit. From `attack`, `by` is a blank that
//!   keeps it. `win_zone.rs` says which extra marks for the defender would leave it standing.
//! - `Held`: with [`UNLIMITED`] depth the attacker cannot, even if given every blank outside
//!   `zone`, which is all blanks. Under a limit, it says only that no win was found.
//!
//! So once one attacking move has failed, every move outside its zone fails too, and is not searched.
//! `docs/proofs.md` says why that, and a pairing, is sound.
//!
//! Under a `depth_limit`, the attacker has so many moves before a run of threats must end the game.
//! A forced block is free. A *quiet move*, which threatens nothing, counts for more the further down
//! the order it stands, so a higher limit searches wider as well as deeper.

use super::budget::{Halt, Meter};
use super::busy_nodes::{BusyNodes, Claim};
use super::defences::Defences;
use super::defending::QuietMoves;
use super::geometry::Geometry;
use super::node::Node;
use super::potential::Scores;
use super::resources::Resources;
use super::rules::Rules;
use super::table::{self, Bound, Found, Key, Table, UNLIMITED};
use super::win_zone::WinZones;
use super::{forcing, pairing, threats};
use crate::game::{SquareSet, Symmetries};

/// Each so many quiet moves count for one more than those before them.
const QUIET_MOVES_PER_DEPTH: u8 = 5;
/// A move whose search takes fewer nodes is not worth sharing out.
const SHARED_WORK: u64 = 64;
const STORES_PER_REPORT: u64 = 64;

pub(super) struct Search<'a, const W: usize> {
    pub geometry: &'a Geometry<W>,
    pub meter: Meter<'a>,
    pub table: &'a Table,
    defences: &'a Defences,
    pub rules: Rules,
    pub busy_nodes: Option<&'a BusyNodes>,
    pub quiet_moves: QuietMoves,
    /// The nodes that the table has saved.
    saved: u64,
    stores: u64,
    /// Counts the places where the depth limit has left a move untried.
    cuts: u64,
}

pub(super) type Proof = Result<Bound, Halt>;

/// The moves of one node that are still to be searched.
pub(super) struct Moves {
    pub left: SquareSet,
    /// Those that another thread was busy with.
    put_off: SquareSet,
    work_before: u64,
}

impl<'a, const W: usize> Search<'a, W> {
    pub fn new(
        geometry: &'a Geometry<W>,
        resources: &'a Resources,
        meter: Meter<'a>,
        busy_nodes: Option<&'a BusyNodes>,
    ) -> Self {
        let Resources { table, defences, rules, .. } = resources;
        Search {
            geometry,
            meter,
            table,
            defences,
            rules: *rules,
            busy_nodes,
            quiet_moves: QuietMoves::default(),
            saved: 0,
            stores: 0,
            cuts: 0,
        }
    }

    /// Can the mover force a win?
    pub fn attack(&mut self, node: &Node<W>, depth_limit: u8) -> Proof {
        self.count_node()?;
        let bound = self.attack_with_threats(node, depth_limit)?;
        debug_assert!(match bound {
            Bound::Wins { by, .. } => node.blanks(self.geometry).contains(by),
            Bound::Held { zone } => zone.is_within(node.blanks(self.geometry)),
        });
        debug_assert!(
            depth_limit != UNLIMITED || self.leaves_no_line(node, bound),
            "the attacker could have a line outside the zone"
        );
        Ok(bound)
    }

    #[inline]
    fn attack_with_threats(&mut self, node: &Node<W>, depth_limit: u8) -> Proof {
        let (geometry, rules) = (self.geometry, self.rules.in_force());
        if let Some(by) = threats::wins(geometry, &node.mover).first() {
            return Ok(Bound::Wins { by, zones: WinZones::of(SquareSet::only(by)) });
        }
        let must_block = threats::wins(geometry, &node.waiter);
        if let Some(by) = must_block.first() {
            let zone = match must_block.has_several() {
                true => SquareSet::EMPTY,
                false => {
                    match self.defend(&node.play(geometry, by), SquareSet::EMPTY, depth_limit)? {
                        Bound::Wins { zones, .. } => {
                            return Ok(Bound::Wins { by, zones: zones.with(by) });
                        }
                        Bound::Held { zone } => zone,
                    }
                }
            };
            // A threat forces a reply only from an attacker who cannot win at once.
            return Ok(Bound::Held {
                zone: threats::without_instant_wins(geometry, &node.mover, zone | must_block),
            });
        }
        if let Some(fork) = threats::forks(geometry, &node.mover).next().filter(|_| rules.forks) {
            return Ok(Bound::Wins {
                by: fork.square,
                zones: WinZones::of_fork(geometry, node, &fork),
            });
        }
        if depth_limit == 0 {
            self.cuts += 1;
            let win = match rules.forcing_runs {
                true => forcing::find(geometry, node, &mut self.meter)?,
                false => None,
            };
            return Ok(win
                .map_or(Bound::Held { zone: node.blanks(self.geometry) }, |(by, zones)| {
                    Bound::Wins { by, zones }
                }));
        }
        let (key, symmetry) = self.key(node, depth_limit);
        if let Some(found @ Found { bound, work, .. }) =
            self.table.get(&key).filter(|_| rules.table)
        {
            self.cuts += u64::from(!found.is_proved());
            self.saved = self.saved.wrapping_add(work);
            return Ok(self.image(bound, Symmetries::inverse(symmetry)));
        }
        let (work_before, cuts_before) = (self.work(), self.cuts);
        let bound = self.attack_freely(node, depth_limit)?;
        debug_assert!(
            depth_limit != UNLIMITED || self.cuts == cuts_before,
            "a move was left untried"
        );
        // If the limit was never reached, the unlimited search need not do this again.
        let key = Key {
            depth_limit: if self.cuts == cuts_before { UNLIMITED } else { depth_limit },
            ..key
        };
        self.store(&key, self.image(bound, symmetry), self.work().wrapping_sub(work_before))?;
        Ok(bound)
    }

    #[inline]
    pub fn store(&mut self, key: &Key, bound: Bound, work: u64) -> Result<(), Halt> {
        self.table.put(key, bound, work);
        self.stores += 1;
        if self.stores.is_multiple_of(STORES_PER_REPORT) {
            self.table.report_stored(STORES_PER_REPORT);
            while self.table.grow_a_little() {
                self.meter.check()?;
            }
        }
        Ok(())
    }

    fn attack_freely(&mut self, node: &Node<W>, depth_limit: u8) -> Proof {
        let (geometry, rules) = (self.geometry, self.rules.in_force());
        if let Some(zone) = self.pairing(node, SquareSet::EMPTY) {
            return Ok(Bound::Held { zone });
        }
        let live = node.live(geometry);
        let (mut unrefuted, mut zones) = self.known_defences(node, live);
        if unrefuted.is_empty() {
            return Ok(Bound::Held { zone: zones });
        }
        if let win @ Bound::Wins { .. } = self.attack_less_deeply(node, depth_limit)? {
            return Ok(win);
        }
        let (mut moves, mut scores) =
            (self.moves(unrefuted), Scores::attacking(geometry, node, unrefuted));
        if depth_limit != UNLIMITED {
            scores.favour_crossings(geometry, &node.mover);
            moves.left &= threats::fork_defences(geometry, node).unwrap_or(unrefuted);
        }
        let (forcing, mut quiet_moves) = (threats::forcing_moves(geometry, &node.mover), 0);
        while let Some((square, _claim)) = self.next(node, &mut moves, &scores) {
            let is_quiet = !forcing.contains(square);
            let cost = match depth_limit {
                UNLIMITED => 0,
                _ if is_quiet => 1 + quiet_moves / QUIET_MOVES_PER_DEPTH,
                _ => 1,
            };
            quiet_moves += u8::from(is_quiet);
            let Some(depth_left) = depth_limit.checked_sub(cost) else {
                moves.left &= forcing;
                continue;
            };
            let cuts = self.cuts;
            let zone = match self.defend(&node.play(geometry, square), unrefuted, depth_left)? {
                Bound::Wins { zones, .. } => {
                    return Ok(Bound::Wins { by: square, zones: zones.with(square) });
                }
                Bound::Held { zone } => zone,
            };
            if self.cuts == cuts {
                self.remember_defence(node, zone);
            }
            unrefuted &= if rules.zones { zone } else { live.without(SquareSet::only(square)) };
            moves.left &= unrefuted;
            zones |= zone;
        }
        // Moves that the limit skipped stay in the zone, so that earlier nodes still try them.
        self.cuts += u64::from(!unrefuted.is_empty());
        Ok(Bound::Held { zone: zones | unrefuted })
    }

    /// After a poor defence there is a quick win, which a deep search could be slow to meet.
    fn attack_less_deeply(&mut self, node: &Node<W>, depth_limit: u8) -> Proof {
        let cuts = self.cuts;
        let bound = self.attack(node, if depth_limit == UNLIMITED { 0 } else { depth_limit - 1 });
        self.cuts = cuts;
        bound
    }

    /// Which of the attacker's `moves` no defence from another position answers, and the zones of
    /// those that answer the others.
    fn known_defences(&self, node: &Node<W>, moves: SquareSet) -> (SquareSet, SquareSet) {
        let rules = self.rules.in_force();
        if !rules.zones || !rules.known_defences {
            return (moves, SquareSet::EMPTY);
        }
        let ([defender, attacker], symmetry) =
            self.geometry.canonical(node.waiter.marks, node.mover.marks);
        let (key, back) = ((self.geometry.size, defender), Symmetries::inverse(symmetry));
        let (unanswered, zones) =
            self.defences.answer(key, attacker, self.geometry.apply(symmetry, moves));
        (self.geometry.apply(back, unanswered), self.geometry.apply(back, zones))
    }

    fn remember_defence(&self, node: &Node<W>, zone: SquareSet) {
        let ([defender, _], symmetry) =
            self.geometry.canonical(node.waiter.marks, node.mover.marks);
        self.defences.add((self.geometry.size, defender), self.geometry.apply(symmetry, zone));
    }

    #[inline]
    pub fn pairing(&self, node: &Node<W>, avoid: SquareSet) -> Option<SquareSet> {
        pairing::find(self.geometry, &node.mover, avoid, drop)
            .filter(|_| self.rules.in_force().pairings)
    }

    pub fn moves(&self, squares: SquareSet) -> Moves {
        Moves { left: squares, put_off: SquareSet::EMPTY, work_before: self.work() }
    }

    /// Takes the best of `moves` that no other thread has, or else the best that one does.
    #[inline]
    pub fn next(
        &self,
        node: &Node<W>,
        moves: &mut Moves,
        scores: &Scores,
    ) -> Option<(usize, Option<Claim<'a>>)> {
        let mut taken = None;
        if let Some(busy_nodes) =
            self.busy_nodes.filter(|_| self.work().wrapping_sub(moves.work_before) >= SHARED_WORK)
        {
            while let (None, Some(square)) =
                (&taken, scores.best(moves.left.without(moves.put_off)))
            {
                let claim = busy_nodes
                    .claim(table::hash([node.mover.marks.with(square), node.waiter.marks]));
                taken = claim.map(|claim| (square, Some(claim)));
                moves.put_off = moves.put_off.with(square);
            }
        }
        let (square, claim) = taken.or_else(|| Some((scores.best(moves.left)?, None)))?;
        moves.left = moves.left.without(SquareSet::only(square));
        Some((square, claim))
    }

    #[inline]
    pub fn count_node(&mut self) -> Result<(), Halt> {
        self.meter.count_node(|| self.busy_nodes.is_some_and(BusyNodes::is_search_over))
    }

    fn work(&self) -> u64 {
        self.meter.nodes().wrapping_add(self.saved)
    }

    /// The key of `node`, and the symmetry that leads to it.
    #[inline]
    pub fn key(&self, node: &Node<W>, depth_limit: u8) -> (Key, usize) {
        let (squares, symmetry) = self.geometry.canonical(node.mover.marks, node.waiter.marks);
        (Key { size: self.geometry.size, squares, depth_limit, is_race: false }, symmetry)
    }

    #[inline]
    pub fn image(&self, bound: Bound, symmetry: usize) -> Bound {
        match bound {
            Bound::Wins { by, zones } => Bound::Wins {
                zones: WinZones::only_first(
                    self.geometry.apply(symmetry, zones.first() & self.geometry.size.all_squares()),
                ),
                by: self.geometry.apply(symmetry, SquareSet::only(by)).first().unwrap_or(by),
            },
            Bound::Held { zone } => Bound::Held { zone: self.geometry.apply(symmetry, zone) },
        }
    }

    /// Whether a hold's zone keeps two squares of each of the attacker's lines, as any true one must.
    fn leaves_no_line(&self, node: &Node<W>, bound: Bound) -> bool {
        let Bound::Held { zone } = bound else { return true };
        !self.rules.in_force().zones
            || node
                .mover
                .needs(self.geometry, node.mover.open())
                .all(|need| (need & zone).has_several())
    }
}

impl<const W: usize> Drop for Search<'_, W> {
    fn drop(&mut self) {
        self.table.report_stored(self.stores % STORES_PER_REPORT);
    }
}
