//! Pairing strategies.
//!
//! If disjoint pairs of blank squares can be chosen so that each of a player's open lines holds a
//! whole pair, that player never completes one: the opponent answers each move with its partner.

use super::node::Side;
use crate::game::indices;

/// The paired squares of a strategy that stops `attacker`, if a greedy search finds one.
pub(super) fn find(attacker: &Side<'_>, mut on_pair: impl FnMut(u64)) -> Option<u64> {
    let needs = attacker.needs;
    if needs.len() > 64 {
        return None;
    }
    // For each square, the set of lines through it.
    let mut through = [0u64; 64];
    for (line, &need) in needs.iter().enumerate() {
        indices(need).for_each(|index| through[index] |= 1 << line);
    }
    let mut unpaired_lines = u64::MAX.checked_shr(64 - needs.len() as u32).unwrap_or(0);
    let mut paired = 0;
    while let Some(free) = indices(unpaired_lines)
        .map(|line| needs[line] & !paired)
        .min_by_key(|free| free.count_ones())
    {
        let pairs =
            indices(free).flat_map(|a| indices(free >> a >> 1).map(move |b| (a, a + 1 + b)));
        let (a, b) = pairs.max_by_key(|&(a, b)| {
            let covered = through[a] & through[b] & unpaired_lines;
            let narrowed = (through[a] ^ through[b]) & unpaired_lines;
            3 * covered.count_ones() as i32 - narrowed.count_ones() as i32
        })?;
        unpaired_lines &= !(through[a] & through[b]);
        paired |= 1 << a | 1 << b;
        on_pair(1 << a | 1 << b);
    }
    Some(paired)
}
