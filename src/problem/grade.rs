//! Whether a move was legal, and whether it was right.

use crate::game::{Board, Outcome, Player, Position, Size, Square};
use crate::solver::Undecided;

/// What a move did to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// It keeps the value. In a lost game, every move does.
    Best,
    /// It gives up a win or a draw.
    Mistake,
    /// The budget ran out before that could be told.
    Undecided,
    /// It could not be played.
    Illegal(Illegal),
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Illegal {
    /// Its square holds a mark.
    #[error("its square is taken")]
    Occupied,
    /// The board has no such square.
    #[error("it is off the board")]
    OffBoard,
    /// The game is over, whatever the square.
    #[error("the game is already over")]
    AfterEnd,
}

impl Grade {
    /// A stable name for programs, such as `mistake`.
    pub const fn name(self) -> &'static str {
        match self {
            Grade::Best => "best",
            Grade::Mistake => "mistake",
            Grade::Undecided => "undecided",
            Grade::Illegal(_) => "illegal",
        }
    }

    /// Of a legal move, from the values before and after it.
    pub(crate) fn of(
        before: Result<Outcome, Undecided>,
        after: Result<Outcome, Undecided>,
    ) -> Grade {
        match (before, after) {
            (Ok(before), Ok(after)) if before == after => Grade::Best,
            (Ok(_), Ok(_)) => Grade::Mistake,
            _ => Grade::Undecided,
        }
    }
}

/// Its [name](Grade::name).
impl std::fmt::Display for Grade {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl Illegal {
    /// A stable name for programs, such as `off-board`.
    pub const fn name(self) -> &'static str {
        match self {
            Illegal::Occupied => "occupied",
            Illegal::OffBoard => "off-board",
            Illegal::AfterEnd => "after-end",
        }
    }
}

/// Who plays `square`, and the position after it.
pub(crate) fn play(position: Position, square: Square) -> Result<(Player, Position), Illegal> {
    let mover = position.to_move().ok_or(Illegal::AfterEnd)?;
    square.index(position.board().size()).ok_or(Illegal::OffBoard)?;
    position.play(square).map(|next| (mover, next)).ok_or(Illegal::Occupied)
}

/// A game from its start. An illegal attempt leaves it as it was.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Replay {
    pub position: Position,
    length: u32,
}

impl Replay {
    pub fn new(size: Size, first: Player) -> Replay {
        let start = Position::with_first(Board::empty(size), first);
        Replay { position: start.expect("either side may begin"), length: 0 }
    }

    /// That of the next move.
    pub fn number(self) -> u32 {
        self.length + 1
    }

    /// Who makes it, or would if the game went on.
    pub fn player(self) -> Player {
        let first = self.position.first();
        if self.length.is_multiple_of(2) { first } else { first.opponent() }
    }

    pub fn attempt(&mut self, square: Square) -> Result<(), Illegal> {
        (self.position, self.length) = (play(self.position, square)?.1, self.length + 1);
        Ok(())
    }
}
