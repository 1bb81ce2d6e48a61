//! Move ordering by line potential: a square is worth the open lines through it, and a line is
//! worth more the fewer marks it needs. The weights were tuned on the benchmark's node counts.

use super::node::Node;
use crate::game::indices;

/// An attacker looks for lines that are nearly complete; a defender must also spoil distant ones.
const ATTACKING: [u32; 65] = weights(1, 2);
const DEFENDING: [u32; 65] = weights(2, 3);

/// A line's weight by how many marks it needs, each of which scales it by this fraction.
const fn weights(numerator: u32, denominator: u32) -> [u32; 65] {
    let mut weights = [1 << 20; 65];
    let mut needed = 1;
    while needed < weights.len() {
        weights[needed] = (weights[needed - 1] * numerator).div_ceil(denominator);
        needed += 1;
    }
    weights
}

/// How promising each square is for the mover.
pub(super) struct Scores([u32; 64]);

impl Scores {
    pub fn of(node: &Node<'_>, mover_attacks: bool) -> Scores {
        let (attacker, defender) =
            if mover_attacks { (node.mover, node.waiter) } else { (node.waiter, node.mover) };
        let mut scores = [0; 64];
        let weights = if mover_attacks { &ATTACKING } else { &DEFENDING };
        // Stopping the defender's lines matters half as much as the attacker's own.
        for (side, halvings) in [(attacker, 0), (defender, 1)] {
            for &need in side.needs {
                let weight = weights[need.count_ones() as usize] >> halvings;
                indices(need).for_each(|index| scores[index] += weight);
            }
        }
        Scores(scores)
    }

    pub fn at(&self, index: usize) -> u32 {
        self.0[index]
    }

    /// The best of `squares`, as a set of one.
    pub fn best(&self, squares: u64) -> Option<u64> {
        indices(squares).max_by_key(|&index| self.0[index]).map(|index| 1 << index)
    }
}
