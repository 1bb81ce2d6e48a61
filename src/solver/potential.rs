//! Line potential: an open line that needs `n` more marks is worth `2^-n`.

use super::node::{Node, Side};
use crate::game::indices;

const ONE: u64 = 1 << 24;

/// Rounded up, so that a sum of weights never understates a potential.
fn weight(need: u64) -> u64 {
    ONE >> need.count_ones().min(24)
}

/// The Erdős–Selfridge bound: a player on move whose potential is under one half never completes
/// a line against an opponent who always takes the square of most potential.
pub(super) fn too_low_to_win(mover: &Side<'_>) -> bool {
    mover.needs.iter().map(|&need| weight(need)).sum::<u64>() < ONE / 2
}

/// How promising each square is for the mover.
pub(super) struct Scores([u32; 64]);

impl Scores {
    pub fn of(node: &Node<'_>, mover_attacks: bool) -> Scores {
        let (attacker, defender) =
            if mover_attacks { (node.mover, node.waiter) } else { (node.waiter, node.mover) };
        let mut scores = [0; 64];
        for (side, shift) in [(attacker, 3), (defender, 4)] {
            for &need in side.needs {
                let weight = (weight(need) >> shift) as u32;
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
