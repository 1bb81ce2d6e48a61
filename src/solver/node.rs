//! A position as the search sees it: how many marks each side still needs on each line.

use super::geometry::{Geometry, LineSet};
use crate::game::{Player, Position, SquareSet};

/// Lines that need this many marks or more are not told apart.
pub(super) const FAR: usize = 6;

/// One player's view of the board.
#[derive(Clone, Copy)]
pub(super) struct Side<const W: usize> {
    pub marks: SquareSet,
    /// The lines free of the opponent's marks, by how many more marks they need, less one.
    by_need: [LineSet<W>; FAR],
}

#[derive(Clone, Copy)]
pub(super) struct Node<const W: usize> {
    pub mover: Side<W>,
    pub waiter: Side<W>,
}

impl<const W: usize> Side<W> {
    fn new(geometry: &Geometry<W>, marks: SquareSet, opponent: SquareSet) -> Self {
        let mut side = Side { marks, by_need: [LineSet::EMPTY; FAR] };
        side.file(
            geometry,
            opponent
                .indices()
                .fold(geometry.all, |open, square| open.without(geometry.through(square))),
        );
        side
    }

    fn file(&mut self, geometry: &Geometry<W>, lines: LineSet<W>) {
        for line in lines.lines() {
            let need = geometry.line(line).without(self.marks).len() as usize;
            self.by_need[need.clamp(1, FAR) - 1].insert(line);
        }
    }

    /// The open lines that need just so many more marks.
    #[inline]
    pub fn needing(&self, marks: usize) -> LineSet<W> {
        self.by_need[marks - 1]
    }

    #[inline]
    pub fn open(&self) -> LineSet<W> {
        self.by_need.into_iter().fold(LineSet::EMPTY, |open, lines| open | lines)
    }

    /// The blank squares of each of `lines`, which must be open.
    #[inline]
    pub fn needs(
        &self,
        geometry: &Geometry<W>,
        lines: LineSet<W>,
    ) -> impl Iterator<Item = SquareSet> {
        geometry.squares(lines).map(|line| line.without(self.marks))
    }
}

impl<const W: usize> Node<W> {
    /// Neither side may have a line.
    pub fn new(geometry: &Geometry<W>, mover: SquareSet, waiter: SquareSet) -> Self {
        Node {
            mover: Side::new(geometry, mover, waiter),
            waiter: Side::new(geometry, waiter, mover),
        }
    }

    pub fn root(geometry: &Geometry<W>, position: Position, mover: Player) -> Self {
        Node::new(geometry, position.board().marks(mover), position.board().marks(mover.opponent()))
    }

    /// The node after the mover takes `square`, which must complete no line.
    #[inline]
    pub fn play(&self, geometry: &Geometry<W>, square: usize) -> Self {
        let (through, before) = (geometry.through(square), &self.mover.by_need);
        let by_need = std::array::from_fn(|level| match level + 2 < FAR {
            true => before[level].without(through) | before[level + 1] & through,
            false => before[level].without(through),
        });
        let mut played = Side { marks: self.mover.marks.with(square), by_need };
        played.file(geometry, before[FAR - 1] & through);
        let blocked = Side {
            marks: self.waiter.marks,
            by_need: self.waiter.by_need.map(|lines| lines.without(through)),
        };
        Node { mover: blocked, waiter: played }
    }

    #[inline]
    pub fn blanks(&self, geometry: &Geometry<W>) -> SquareSet {
        geometry.size.all_squares().without(self.mover.marks | self.waiter.marks)
    }

    /// The blank squares on which a mark could still matter.
    #[inline]
    pub fn live(&self, geometry: &Geometry<W>) -> SquareSet {
        let open = self.mover.open() | self.waiter.open();
        let is_live =
            |square: usize| u64::from(!(geometry.through(square) & open).is_empty()) << square;
        SquareSet(self.blanks(geometry).indices().map(is_live).sum())
    }

    /// This node without the lines that cannot be completed while the mover has so many `moves`, and
    /// the waiter one fewer.
    #[inline]
    pub fn within(mut self, moves: usize) -> Self {
        for (side, moves) in [(&mut self.mover, moves), (&mut self.waiter, moves - 1)] {
            side.by_need[moves.min(FAR)..].fill(LineSet::EMPTY);
        }
        self
    }

    /// The same marks with the other side to move.
    pub fn passed(&self) -> Self {
        Node { mover: self.waiter, waiter: self.mover }
    }
}
