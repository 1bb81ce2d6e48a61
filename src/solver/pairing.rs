//! Pairing strategies.
//!
//! If disjoint pairs of blank squares can be chosen so that each of a player's open lines holds a
//! whole pair, that player never completes one: the opponent answers each move with its partner.

use multiversion::multiversion;

use super::geometry::{Geometry, LineSet};
use super::node::{FAR, Side};
use crate::game::SquareSet;

/// The paired squares of a strategy that stops `attacker`, if a greedy search finds one. It serves
/// the line with the fewest free squares first, by the pair that does the other lines least harm,
/// and keeps off the squares to `avoid` where that costs little.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn find<const W: usize>(
    geometry: &Geometry<W>,
    attacker: &Side<W>,
    avoid: SquareSet,
    mut on_pair: impl FnMut([usize; 2]),
) -> Option<SquareSet> {
    // The lines that still lack a pair, by how many free squares they have, less one.
    let mut by_free: [LineSet<W>; FAR] = std::array::from_fn(|level| attacker.needing(level + 1));
    let (mut unpaired, mut paired) = (attacker.open(), SquareSet::EMPTY);
    while let Some(line) = first_in(&by_free, unpaired) {
        let mut free = geometry.line(line).without(attacker.marks | paired);
        let mut best = None;
        while let Some(a) = free.first() {
            free = free.without_first();
            for b in free.indices() {
                let (first, second) =
                    (geometry.through(a) & unpaired, geometry.through(b) & unpaired);
                let covered = first & second;
                let narrowed = (first | second).without(covered);
                // A line with two free squares needs them both.
                if !(narrowed & by_free[1]).is_empty() {
                    continue;
                }
                let merit = 3 * covered.len() as i32
                    - narrowed.len() as i32
                    - 2 * (narrowed & by_free[2]).len() as i32
                    - 2 * (i32::from(avoid.contains(a)) + i32::from(avoid.contains(b)));
                // One word, so that choosing the best takes no branch.
                best = best.max(Some((merit + 4096) << 12 | (a << 6 | b) as i32));
            }
        }
        let (a, b) = (best? as usize >> 6 & 63, best? as usize & 63);
        unpaired = unpaired.without(geometry.through(a) & geometry.through(b));
        paired = paired.with(a).with(b);
        on_pair([a, b]);
        let narrowed = geometry.through(a) | geometry.through(b);
        for level in 0..FAR - 1 {
            by_free[level] = by_free[level].without(narrowed) | by_free[level + 1] & narrowed;
        }
        // One that had far more is now taken for having few, which only puts it earlier.
        by_free[FAR - 1] = by_free[FAR - 1].without(narrowed);
    }
    Some(paired)
}

/// The first of `lines` in the earliest of the `levels` that has one.
#[inline(always)]
fn first_in<const W: usize>(levels: &[LineSet<W>; FAR], lines: LineSet<W>) -> Option<usize> {
    for &level in levels {
        if !(level & lines).is_empty() {
            return (level & lines).lines().next();
        }
    }
    None
}
