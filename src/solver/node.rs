//! A position as the search sees it: what each side still needs to complete each line.

use crate::game::{Player, Position, Size};

/// One player's view of the board.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub marks: u64,
    /// For each line free of the opponent's marks, its blank squares.
    pub needs: &'a [u64],
}

impl Side<'_> {
    /// The blank squares that lie on one of this side's open lines.
    pub fn useful_squares(&self) -> u64 {
        self.needs.iter().fold(0, |squares, need| squares | need)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub mover: Side<'a>,
    pub waiter: Side<'a>,
}

/// Room for the line lists of `nodes` nodes.
pub(super) fn scratch(size: Size, nodes: usize) -> Vec<u64> {
    let starts = |side: u32| (side + 1).saturating_sub(size.line());
    let (down, across) = (starts(size.rows()), starts(size.columns()));
    let lines = size.rows() * across + size.columns() * down + 2 * down * across;
    vec![0; 2 * lines as usize * nodes]
}

impl<'a> Node<'a> {
    /// The node for these marks, and the scratch space that it leaves free.
    pub fn new(
        size: Size,
        mover: u64,
        waiter: u64,
        scratch: &'a mut [u64],
    ) -> (Node<'a>, &'a mut [u64]) {
        let side = |marks: u64, other: u64, scratch| {
            let open = size.lines_within(size.all_squares() & !other);
            let (needs, rest) = store(open.map(|line| line & !marks), scratch);
            (Side { marks, needs }, rest)
        };
        let (first, scratch) = side(mover, waiter, scratch);
        let (second, scratch) = side(waiter, mover, scratch);
        (Node { mover: first, waiter: second }, scratch)
    }

    /// The same for a position in which it is the turn of `mover`.
    pub fn root(
        position: Position,
        mover: Player,
        scratch: &'a mut [u64],
    ) -> (Node<'a>, &'a mut [u64]) {
        let board = position.board();
        Node::new(board.size(), board.bitboard(mover), board.bitboard(mover.opponent()), scratch)
    }

    /// The node after the mover takes `square`, and the scratch space that it leaves free.
    pub fn play<'b>(&self, square: u64, scratch: &'b mut [u64]) -> (Node<'b>, &'b mut [u64]) {
        let (advanced, scratch) =
            store(self.mover.needs.iter().map(|need| need & !square), scratch);
        // Written without a branch, which would be mispredicted about once per blocked line.
        let mut kept = 0;
        for &need in self.waiter.needs {
            scratch[kept] = need;
            kept += usize::from(need & square == 0);
        }
        let (unblocked, scratch) = scratch.split_at_mut(kept);
        let mover = Side { marks: self.waiter.marks, needs: unblocked };
        let waiter = Side { marks: self.mover.marks | square, needs: advanced };
        (Node { mover, waiter }, scratch)
    }

    /// The blank squares on which a mark could still matter.
    pub fn live_squares(&self) -> u64 {
        self.mover.useful_squares() | self.waiter.useful_squares()
    }
}

fn store(needs: impl Iterator<Item = u64>, scratch: &mut [u64]) -> (&[u64], &mut [u64]) {
    let count = scratch.iter_mut().zip(needs).map(|(slot, need)| *slot = need).count();
    let (stored, rest) = scratch.split_at_mut(count);
    (stored, rest)
}
