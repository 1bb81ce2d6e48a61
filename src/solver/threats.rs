//! Immediate wins and double threats.

use super::node::{Node, Side};

pub(super) fn lowest(squares: u64) -> u64 {
    squares & squares.wrapping_neg()
}

pub(super) fn has_several(squares: u64) -> bool {
    squares != lowest(squares)
}

fn is_pair(squares: u64) -> bool {
    has_several(squares) && !has_several(squares ^ lowest(squares))
}

/// The squares on which `side` would complete a line.
pub(super) fn wins(side: &Side<'_>) -> u64 {
    side.needs.iter().fold(0, |wins, &need| if has_several(need) { wins } else { wins | need })
}

/// The moves by which `side` would threaten to win.
pub(super) fn forcing_moves(side: &Side<'_>) -> u64 {
    side.needs.iter().fold(0, |moves, &need| if is_pair(need) { moves | need } else { moves })
}

/// A move by which one side would threaten to win on two squares at once.
struct Fork {
    square: u64,
    threats: u64,
}

fn forks<'a>(side: &'a Side<'_>) -> impl Iterator<Item = Fork> + 'a {
    let pairs = || side.needs.iter().filter(|&&need| is_pair(need));
    let (_, shared) =
        pairs().fold((0, 0), |(seen, twice), pair| (seen | pair, twice | seen & pair));
    crate::game::indices(shared).filter_map(move |index| {
        let square = 1 << index;
        let partners = pairs().filter(|&&pair| pair & square != 0).fold(0, |all, pair| all | pair);
        let threats = partners ^ square;
        has_several(threats).then_some(Fork { square, threats })
    })
}

/// A move by which `side` would make two threats at once.
pub(super) fn fork(side: &Side<'_>) -> Option<u64> {
    forks(side).next().map(|fork| fork.square)
}

/// The only moves that lose neither at once nor to a fork, given that the mover cannot win at once:
/// the block of a threat, or else those that spoil every fork and those that make a threat first.
pub(super) fn defences(node: &Node<'_>) -> u64 {
    let must_block = wins(&node.waiter);
    if must_block != 0 {
        return if has_several(must_block) { 0 } else { must_block };
    }
    let spoilers = forks(&node.waiter).fold(node.live_squares(), |spoilers, fork| {
        spoilers & if is_pair(fork.threats) { fork.square | fork.threats } else { fork.square }
    });
    spoilers | forcing_moves(&node.mover)
}
