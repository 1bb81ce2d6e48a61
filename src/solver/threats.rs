//! Immediate wins and double threats.

use super::geometry::Geometry;
use super::node::{Node, Side};
use crate::game::SquareSet;

/// The squares on which `side` would complete a line.
#[inline]
pub(super) fn wins<const W: usize>(geometry: &Geometry<W>, side: &Side<W>) -> SquareSet {
    side.needs(geometry, side.needing(1)).collect()
}

/// The moves by which `side` would threaten to win.
#[inline]
pub(super) fn forcing_moves<const W: usize>(geometry: &Geometry<W>, side: &Side<W>) -> SquareSet {
    side.needs(geometry, side.needing(2)).collect()
}

/// A move by which one side would threaten to win on two squares at once.
pub(super) struct Fork {
    pub square: usize,
    pub threats: SquareSet,
}

#[inline]
pub(super) fn forks<const W: usize>(
    geometry: &Geometry<W>,
    side: &Side<W>,
) -> impl Iterator<Item = Fork> {
    let pairs = side.needs(geometry, side.needing(2));
    let (_, shared) = pairs.fold((SquareSet::EMPTY, SquareSet::EMPTY), |(seen, twice), pair| {
        (seen | pair, twice | seen & pair)
    });
    shared.indices().filter_map(move |square| {
        let partners: SquareSet =
            side.needs(geometry, side.needing(2) & geometry.through(square)).collect();
        let threats = partners.without(SquareSet::only(square));
        threats.has_several().then_some(Fork { square, threats })
    })
}

/// The only moves that do not lose to a fork, if there is one and neither side can win at once:
/// those that spoil every fork, and those that make a threat first.
#[inline]
pub(super) fn fork_defences<const W: usize>(
    geometry: &Geometry<W>,
    node: &Node<W>,
) -> Option<SquareSet> {
    let spoilers = forks(geometry, &node.waiter).map(|Fork { square, threats }| {
        if threats.without_first().has_several() {
            SquareSet::only(square)
        } else {
            threats.with(square)
        }
    });
    spoilers
        .reduce(|all, these| all & these)
        .map(|spoilers| spoilers | forcing_moves(geometry, &node.mover))
}

/// Widens `zone` to two squares of each of `side`'s lines, so that even with every square outside
/// it, `side` cannot win at once. No line may need fewer.
#[inline]
pub(super) fn without_instant_wins<const W: usize>(
    geometry: &Geometry<W>,
    side: &Side<W>,
    mut zone: SquareSet,
) -> SquareSet {
    for need in side.needs(geometry, side.open()) {
        while let (false, Some(square)) = ((need & zone).has_several(), need.without(zone).first())
        {
            zone = zone.with(square);
        }
    }
    zone
}
