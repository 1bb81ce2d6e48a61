//! Move ordering by line potential: a square is worth the open lines through it, and a line is
//! worth more the fewer marks it needs. The weights were tuned on the benchmark's node counts.

use super::geometry::Geometry;
use super::node::{FAR, Node};
use crate::game::SquareSet;

/// For the attacker's lines and then the defender's, the weight by how many marks a line needs.
/// An attacker looks for lines that are nearly complete; a defender must also spoil distant ones.
const ATTACKING: [[u32; FAR]; 2] =
    [[4000, 2000, 1000, 500, 250, 125], [2000, 1000, 500, 250, 125, 62]];
const DEFENDING: [[u32; FAR]; 2] =
    [[2295, 1515, 1000, 660, 435, 287], [3125, 1250, 500, 200, 80, 32]];

/// How promising each square is for the mover.
#[derive(Clone)]
pub(super) struct Scores {
    scores: [u32; 64],
    /// The blank squares on which a mark could still matter.
    pub live: SquareSet,
}

impl Scores {
    #[inline]
    pub fn of<const W: usize>(
        geometry: &Geometry<W>,
        node: &Node<W>,
        mover_attacks: bool,
    ) -> Scores {
        let sides =
            if mover_attacks { [&node.mover, &node.waiter] } else { [&node.waiter, &node.mover] };
        let (mut scores, mut live) = ([0; 64], SquareSet::EMPTY);
        for (side, weights) in
            sides.into_iter().zip(if mover_attacks { &ATTACKING } else { &DEFENDING })
        {
            for (need, weight) in (1..=FAR).zip(weights) {
                for mut squares in side.needs(geometry, side.needing(need)) {
                    live |= squares;
                    // A fixed count, where a processor could not predict the end of the set.
                    for _ in 0..need {
                        scores[squares.first().unwrap_or(0)] += weight;
                        squares = squares.without_first();
                    }
                    if need == FAR {
                        squares.indices().for_each(|square| scores[square] += weight);
                    }
                }
            }
        }
        Scores { scores, live }
    }

    pub fn at(&self, square: usize) -> u32 {
        self.scores[square]
    }

    #[inline]
    pub fn best(&self, squares: SquareSet) -> Option<usize> {
        squares
            .indices()
            .map(|square| self.scores[square] << 6 | square as u32)
            .max()
            .map(|best| best as usize % 64)
    }

    /// `squares`, the best first.
    #[inline]
    pub fn ranked(&self, mut squares: SquareSet) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            self.best(squares).inspect(|&best| squares = squares.without(SquareSet::only(best)))
        })
    }
}
