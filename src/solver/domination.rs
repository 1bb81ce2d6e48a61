//! Moves that are never better than some other move.
//!
//! If every open line through `u`, of either side, also passes through `v`, then `v` is at least
//! as good a move as `u`: play the strategy for `u` with the two squares swapped.

use super::node::Node;
use super::threats::lowest;
use crate::game::indices;

pub(super) struct Domination {
    /// For each square, the squares that lie on all of its open lines.
    companions: [u64; 64],
    /// The live squares that no other one dominates. Of equals, only the lowest is here.
    pub worth_playing: u64,
}

impl Domination {
    pub fn of(node: &Node<'_>, live: u64) -> Domination {
        let mut companions = [u64::MAX; 64];
        for &need in node.mover.needs.iter().chain(node.waiter.needs) {
            indices(need).for_each(|index| companions[index] &= need);
        }
        let yields_to =
            |index: usize, other: usize| other < index || companions[other] >> index & 1 == 0;
        let worth_playing = indices(live)
            .filter(|&index| !indices(companions[index]).any(|other| yields_to(index, other)))
            .fold(0, |squares, index| squares | 1 << index);
        Domination { companions, worth_playing }
    }

    /// For each of `squares`, a square worth playing that is at least as good.
    pub fn betters(&self, squares: u64) -> u64 {
        indices(squares)
            .fold(0, |betters, index| betters | lowest(self.companions[index] & self.worth_playing))
    }
}
