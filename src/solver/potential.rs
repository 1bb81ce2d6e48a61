//! Move ordering by line potential: a square is worth the open lines through it, and a line is
//! worth more the fewer marks it needs. The weights were tuned on the benchmark's node counts.

use multiversion::multiversion;

use super::geometry::Geometry;
use super::node::{FAR, Node, Side};
use crate::game::SquareSet;

/// For the attacker's lines and then the defender's, the weight by how many marks a line needs.
/// An attacker looks for lines that are nearly complete; a defender must also spoil distant ones.
const ATTACKING: [[u32; FAR]; 2] =
    [[4000, 2000, 1000, 500, 250, 125], [2000, 1000, 500, 250, 125, 62]];
const DEFENDING: [[u32; FAR]; 2] =
    [[2500, 1600, 1000, 680, 450, 300], [3125, 2750, 520, 230, 190, 75]];

/// How promising some squares are for the mover.
#[derive(Clone)]
pub(super) struct Scores {
    scores: [u32; 64],
}

/// The sum, for each of `squares`, of the `weights` of each side's lines through it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn weigh<const W: usize>(
    geometry: &Geometry<W>,
    sides: [&Side<W>; 2],
    weights: &[[u32; FAR]; 2],
    squares: SquareSet,
) -> Scores {
    let mut scores = [0; 64];
    for (side, weights) in sides.into_iter().zip(weights) {
        for (need, weight) in (1..=FAR).zip(weights) {
            let lines = side.needing(need);
            if !lines.is_empty() {
                for square in squares.indices() {
                    scores[square] += weight * (geometry.through(square) & lines).len();
                }
            }
        }
    }
    Scores { scores }
}

impl Scores {
    #[inline]
    pub fn attacking<const W: usize>(
        geometry: &Geometry<W>,
        node: &Node<W>,
        squares: SquareSet,
    ) -> Scores {
        weigh(geometry, [&node.mover, &node.waiter], &ATTACKING, squares)
    }

    #[inline]
    pub fn defending<const W: usize>(
        geometry: &Geometry<W>,
        node: &Node<W>,
        squares: SquareSet,
    ) -> Scores {
        weigh(geometry, [&node.waiter, &node.mover], &DEFENDING, squares)
    }

    /// Adds to each square for the lines that cross its own lines at their other blanks, since those
    /// are where forks will come from. It finds wins sooner, and is wasted on proving a draw.
    pub fn favour_crossings<const W: usize>(&mut self, geometry: &Geometry<W>, attacker: &Side<W>) {
        let weight = |need: usize| 64 >> need;
        let mut through = [0u32; 64];
        for need in 2..=FAR {
            for squares in attacker.needs(geometry, attacker.needing(need)) {
                squares.indices().for_each(|square| through[square] += weight(need));
            }
        }
        for need in 3..FAR {
            for squares in attacker.needs(geometry, attacker.needing(need)) {
                let crossing = |square: usize| through[square] - weight(need);
                let all: u32 = squares.indices().map(crossing).sum();
                for square in squares.indices() {
                    self.scores[square] += (all - crossing(square)) * weight(need).pow(2) * 3 / 2;
                }
            }
        }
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
