//! Where the defender could make a difference to a win.
//!
//! A win stands if the defender is given a first extra mark outside the first of its zones, a second
//! outside the second, and a third outside the third. Each zone holds those before it.
//!
//! An extra mark can spoil a win in two ways only. It can take a square that the attacker plays or
//! threatens, and those are in every zone. Or it can let the defender complete a line first. So
//! wherever the defender is to move, the blanks of a line that needs `n + 1` marks are in zone `n`.
//! Of `n` extra marks on that line, one would be the `n`th or later, so it still needs two.
//!
//! Once one reply is beaten, any other outside the first zone is just an extra mark, and is beaten too.
//! But it uses up that zone, so each of the others moves down by one.

use std::ops::BitOr;

use super::geometry::Geometry;
use super::node::{Node, Side};
use super::threats::{self, Fork};
use crate::game::SquareSet;

const EVERYWHERE: SquareSet = SquareSet(u64::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WinZones(pub [SquareSet; 3]);

impl WinZones {
    /// For the squares that the attacker needs.
    pub fn of(squares: SquareSet) -> WinZones {
        WinZones([squares; 3])
    }

    /// When nothing is known of a second extra mark.
    pub fn only_first(zone: SquareSet) -> WinZones {
        WinZones([zone, EVERYWHERE, EVERYWHERE])
    }

    /// For the lines of a `defender` who is to move, or will be after so many `more` marks.
    #[inline]
    pub(super) fn of_lines<const W: usize>(
        geometry: &Geometry<W>,
        defender: &Side<W>,
        more: usize,
    ) -> WinZones {
        let blanks = |need| defender.needs(geometry, defender.needing(need)).collect::<SquareSet>();
        let mut zone: SquareSet = (2..2 + more).map(blanks).collect();
        WinZones([2, 3, 4].map(|need| {
            zone |= blanks(need + more);
            zone
        }))
    }

    /// For the mover's `fork`.
    pub(super) fn of_fork<const W: usize>(
        geometry: &Geometry<W>,
        node: &Node<W>,
        fork: &Fork,
    ) -> WinZones {
        WinZones::of(fork.threats.with(fork.square)) | WinZones::of_lines(geometry, &node.waiter, 0)
    }

    /// For all the mover's replies that lose to a fork.
    pub(super) fn of_ignored_forks<const W: usize>(
        geometry: &Geometry<W>,
        node: &Node<W>,
    ) -> WinZones {
        let squares =
            threats::forks(geometry, &node.waiter).map(|fork| fork.threats.with(fork.square));
        WinZones::of(squares.collect()) | WinZones::of_lines(geometry, &node.mover, 1)
    }

    pub fn first(self) -> SquareSet {
        self.0[0]
    }

    /// What is left once the defender has had one extra mark.
    pub fn after_extra_mark(self) -> WinZones {
        WinZones([self.0[1], self.0[2], EVERYWHERE])
    }

    pub fn with(self, square: usize) -> WinZones {
        WinZones(self.0.map(|zone| zone.with(square)))
    }
}

impl BitOr for WinZones {
    type Output = WinZones;

    fn bitor(self, other: WinZones) -> WinZones {
        WinZones(std::array::from_fn(|nth| self.0[nth] | other.0[nth]))
    }
}
