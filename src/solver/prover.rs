//! Writes a proof of a value that the search has found.
//!
//! It walks the same tree, and asks the search for each move, which the table mostly still knows.
//! Every position becomes a step about a smaller game: the side that is being beaten is given all
//! the squares outside the position's zone, so that one step answers many of its moves, here and
//! in every later position where the defender has the same marks.

use std::collections::TryReserveError;
use std::io;

use foldhash::HashMap;

use super::budget::{Halt, Undecided};
use super::busy_nodes::Claim as BusyMove;
use super::deepening::highest_limit;
use super::defences::clear_of;
use super::node::Node;
use super::potential::Scores;
use super::search::Search;
use super::shards::Shards;
use super::table::{self, Bound, UNLIMITED};
use super::{pairing, spare_memory, threats};
use crate::game::{Outcome, Player, Position, SquareSet, Symmetries};
use crate::proof::{Claim, Reference, Step};

/// Few enough that they cannot use up the spare memory.
const STEPS_BETWEEN_MEMORY_CHECKS: u64 = 256;

/// Why no proof was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProveError {
    /// The budget ran out.
    #[error(transparent)]
    Undecided(#[from] Undecided),
    /// A write failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There was no memory to remember another step.
    #[error("the memory ran out while the steps of the proof were written")]
    OutOfMemory,
}

impl From<Halt> for ProveError {
    fn from(Halt: Halt) -> ProveError {
        Undecided.into()
    }
}

fn out_of_memory(_: TryReserveError) -> ProveError {
    ProveError::OutOfMemory
}

/// Gives the step's number.
pub(super) type WriteStep<'a> = &'a dyn Fn(Step) -> io::Result<u64>;

pub(super) struct Prover<'a, const W: usize> {
    pub search: Search<'a, W>,
    pub write: WriteStep<'a>,
    pub written: &'a WrittenSteps,
}

#[derive(Default)]
pub(super) struct WrittenSteps {
    /// All but the pairings, by the key of their position.
    known: Shards<HashMap<[SquareSet; 2], Known>>,
    /// The held steps again, by the defender's marks before the reply that led to them.
    defences: Shards<HashMap<SquareSet, Written>>,
}

#[derive(Clone, Copy)]
struct Known {
    marks: [SquareSet; 2],
    step: u64,
    zone: SquareSet,
}

/// Steps, and their zones with the reply. They are apart, since most zones are only passed over.
#[derive(Default)]
struct Written {
    zones: Vec<SquareSet>,
    steps: Vec<Reference>,
}

/// A step or several, and the blanks that they need.
type Proved<T> = Result<(T, SquareSet), ProveError>;

impl<'a, const W: usize> Prover<'a, W> {
    /// The steps from which the `value` follows. It is kept by the move to `square`.
    pub fn conclude(
        mut self,
        position: Position,
        mover: Player,
        value: Outcome,
        square: usize,
    ) -> Result<Vec<Reference>, ProveError> {
        let geometry = self.search.geometry;
        let root = Node::root(geometry, position, mover);
        Ok(match value {
            Outcome::Draw => vec![
                self.hold(&root, SquareSet::EMPTY)?.0,
                self.hold(&root.play(geometry, square), SquareSet::EMPTY)?.0,
            ],
            Outcome::Win(winner) if winner == mover => vec![self.win(&root)?.0],
            Outcome::Win(_) => self.beat_every_reply(&root)?.0,
        })
    }

    fn write(&self, step: Step) -> Result<u64, ProveError> {
        let number = (self.write)(step)?;
        let has_memory =
            !number.is_multiple_of(STEPS_BETWEEN_MEMORY_CHECKS) || spare_memory::allows_proof();
        if has_memory { Ok(number) } else { Err(ProveError::OutOfMemory) }
    }

    /// The best of `squares` that no other thread is proving, or else the best.
    fn next(
        &self,
        node: &Node<W>,
        squares: SquareSet,
        scores: &Scores,
    ) -> Option<(usize, Option<BusyMove<'a>>)> {
        let claim = |square| {
            let (marks, _) =
                self.search.geometry.canonical(node.mover.marks.with(square), node.waiter.marks);
            // The search claims its own moves under the plain hash.
            Some((square, Some(self.search.busy_nodes?.claim(!table::hash(marks))?)))
        };
        let unclaimed = self.search.busy_nodes.and_then(|_| scores.ranked(squares).find_map(claim));
        unclaimed.or_else(|| Some((scores.best(squares)?, None)))
    }

    /// The mover cannot force a win. `avoid` is as the search had it, so that a pairing is found again.
    fn hold(&mut self, node: &Node<W>, avoid: SquareSet) -> Proved<Reference> {
        let geometry = self.search.geometry;
        let claim = |zone| Claim {
            attacker: geometry.size.all_squares().without(node.waiter.marks | zone),
            defender: node.waiter.marks,
        };
        let mut pairs = Vec::new();
        if let Some(zone) = pairing::find(geometry, &node.mover, avoid, |pair| pairs.push(pair)) {
            let step = self.write(Step::Pairing(claim(zone), pairs))?;
            return Ok((Reference { step, symmetry: 0 }, zone));
        }
        self.once(node, |prover| {
            let (replies, zone) = prover.answer_every_attack(node)?;
            Ok((Step::Hold(claim(zone), replies), zone))
        })
    }

    fn answer_every_attack(&mut self, node: &Node<W>) -> Proved<Vec<Reference>> {
        let geometry = self.search.geometry;
        let (mut zone, mut unanswered) =
            urgent(threats::wins(geometry, &node.waiter), node.blanks(self.search.geometry));
        let (mut written, mut seen, mut scores, mut replies) = (Vec::new(), 0, None, Vec::new());
        while !unanswered.is_empty() {
            written.extend(self.written_defences(node, &mut seen));
            written.retain(|&(_, needed)| !unanswered.is_within(needed));
            let widest = written.iter().min_by_key(|(_, needed)| (unanswered & *needed).len());
            if let Some(&(reply, needed)) = widest {
                (zone, unanswered) = (zone | needed, unanswered & needed);
                replies.push(reply);
            } else {
                let scores =
                    scores.get_or_insert_with(|| Scores::attacking(geometry, node, unanswered));
                let (square, _claim) =
                    self.next(node, unanswered, scores).expect("one is unanswered");
                self.write_defence(node, square, unanswered)?;
            }
        }
        Ok((replies, threats::without_instant_wins(geometry, &node.mover, zone)))
    }

    /// The steps that the defender can reach from `node`, with the blanks that each needs. It passes
    /// over as many as have been `seen`, and counts the rest.
    fn written_defences(&self, node: &Node<W>, seen: &mut usize) -> Vec<(Reference, SquareSet)> {
        let ([defender, attacker], symmetry) =
            self.search.geometry.canonical(node.waiter.marks, node.mover.marks);
        let shard = self.written.defences.of(defender);
        let Some(Written { zones, steps }) = shard.get(&defender) else { return Vec::new() };
        let start = std::mem::replace(seen, zones.len());
        let usable =
            clear_of(&zones[start..], attacker).map(|nth| (steps[start + nth], zones[start + nth]));
        usable.map(|defence| self.image(defence, Symmetries::inverse(symmetry))).collect()
    }

    /// Answers the attack on `square`, and as many of the `others` as comes easily.
    fn write_defence(
        &mut self,
        node: &Node<W>,
        square: usize,
        others: SquareSet,
    ) -> Result<(), ProveError> {
        let geometry = self.search.geometry;
        let attacked = node.play(geometry, square);
        let defence = self.search.find_defence(&attacked, others, UNLIMITED)?.ok();
        let reply = defence.expect("the search has found that this is held").reply;
        let defended = reply.map_or(attacked.passed(), |square| attacked.play(geometry, square));
        let (step, zone) = self.hold(&defended, others)?;
        let answer = (step, reply.into_iter().fold(zone, SquareSet::with));

        let ([defender, _], symmetry) =
            self.search.geometry.canonical(node.waiter.marks, node.mover.marks);
        let (step, zone) = self.image(answer, symmetry);
        let mut shard = self.written.defences.of(defender);
        shard.try_reserve(1).map_err(out_of_memory)?;
        let Written { zones, steps } = shard.entry(defender).or_default();
        zones.try_reserve(1).and(steps.try_reserve(1)).map_err(out_of_memory)?;
        zones.push(zone);
        steps.push(step);
        Ok(())
    }

    fn image(
        &self,
        (step, zone): (Reference, SquareSet),
        symmetry: usize,
    ) -> (Reference, SquareSet) {
        let step = Reference { symmetry: Symmetries::compose(step.symmetry, symmetry), ..step };
        (step, self.search.geometry.apply(symmetry, zone))
    }

    /// The mover can force a win.
    fn win(&mut self, node: &Node<W>) -> Proved<Reference> {
        self.once(node, |prover| {
            let (geometry, square) = (prover.search.geometry, prover.winning_move(node)?);
            let (follow_ups, zone) = match threats::wins(geometry, &node.mover).contains(square) {
                true => (Vec::new(), SquareSet::EMPTY),
                false => prover.beat_every_reply(&node.play(geometry, square))?,
            };
            let (attacker, zone) = (node.mover.marks, zone.with(square));
            let claim =
                Claim { attacker, defender: geometry.size.all_squares().without(attacker | zone) };
            Ok((Step::Win(claim, square, follow_ups), zone))
        })
    }

    /// With the lowest depth limit that finds one, since a higher could be lost in a poor move.
    fn winning_move(&mut self, node: &Node<W>) -> Result<usize, Halt> {
        for depth_limit in
            (0..highest_limit(node.blanks(self.search.geometry).len())).chain([UNLIMITED])
        {
            if let Bound::Wins { by, .. } = self.search.attack(node, depth_limit)? {
                return Ok(by);
            }
        }
        unreachable!("the search has found that this is won")
    }

    /// The waiter can force a win.
    fn beat_every_reply(&mut self, node: &Node<W>) -> Proved<Vec<Reference>> {
        let geometry = self.search.geometry;
        let (mut zone, mut unanswered) =
            urgent(threats::wins(geometry, &node.waiter), node.live(geometry));
        let scores = Scores::defending(geometry, node, unanswered);
        let mut follow_ups = Vec::new();
        while let Some((square, _claim)) = self.next(node, unanswered, &scores) {
            let (follow_up, needed) = self.win(&node.play(geometry, square))?;
            (zone, unanswered) = (zone | needed, unanswered & needed);
            follow_ups.push(follow_up);
        }
        Ok((follow_ups, threats::without_instant_wins(geometry, &node.mover, zone)))
    }

    /// The step for `node` or an image of it, which `prove` makes unless it is already written.
    fn once(
        &mut self,
        node: &Node<W>,
        prove: impl FnOnce(&mut Self) -> Proved<Step>,
    ) -> Proved<Reference> {
        self.search.count_node()?;
        let (key, marks) =
            (self.search.key(node, UNLIMITED).0.squares, [node.mover.marks, node.waiter.marks]);
        let known = self.written.known.of(key).get(&key).copied();
        if let Some(known) = known {
            let symmetries = self.search.geometry.symmetries();
            let symmetry = (0..symmetries.count())
                .find(|&number| known.marks.map(|side| symmetries.apply(number, side)) == marks);
            let symmetry = symmetry.expect("positions with one key are images of each other");
            return Ok((
                Reference { step: known.step, symmetry },
                symmetries.apply(symmetry, known.zone),
            ));
        }
        let (step, zone) = prove(self)?;
        let step = self.write(step)?;
        let mut shard = self.written.known.of(key);
        shard.try_reserve(1).map_err(out_of_memory)?;
        shard.insert(key, Known { marks, step, zone });
        Ok((Reference { step, symmetry: 0 }, zone))
    }
}

/// Against `threats` to win at once: the squares that they need, and which of `moves` meet them all.
fn urgent(threats: SquareSet, moves: SquareSet) -> (SquareSet, SquareSet) {
    (threats, threats.indices().fold(moves, |moves, threat| moves & SquareSet::only(threat)))
}
