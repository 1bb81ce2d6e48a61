//! Boards that some legal game reaches.

use std::ops::ControlFlow;

use super::{Board, Player, Size, Square, SquareSet};

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// This player completes a line.
    Win(Player),
    /// The board fills up with no line on it.
    Draw,
}

/// Who began the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum First {
    /// X, as in both contest problems.
    #[default]
    X,
    /// O.
    O,
    /// Whoever the marks on the board allow.
    Either,
}

impl From<Player> for First {
    fn from(player: Player) -> First {
        match player {
            Player::X => First::X,
            Player::O => First::O,
        }
    }
}

/// Why no legal game reaches a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Unreachable {
    /// The players cannot have taken turns.
    #[error("X has {x} and O has {o}, but X moves first and so has as many marks as O or one more")]
    MarkCounts {
        /// The number of X marks.
        x: u32,
        /// The number of O marks.
        o: u32,
    },
    /// Each player has a line.
    #[error("both X and O have a line, but the first line ends the game")]
    BothHaveLines,
    /// The loser moved last.
    #[error("play went on after a win: {winner} has a line, but {} moved last", winner.opponent())]
    LoserMovedLast {
        /// The player with a line.
        winner: Player,
    },
    /// No single move completes all of the winner's lines.
    #[error("play went on after a win: no one move completes all of {winner}'s lines")]
    SeparateLines {
        /// The player with the lines.
        winner: Player,
    },
    /// The players cannot have taken turns, in a game that O began.
    #[error("X has {x} and O has {o}, but O moves first and so has as many marks as X or one more")]
    MarkCountsWithOFirst {
        /// The number of X marks.
        x: u32,
        /// The number of O marks.
        o: u32,
    },
    /// The players cannot have taken turns, whoever began.
    #[error("X has {x} and O has {o}, but players who take turns are never more than one apart")]
    MarkCountsWithEitherFirst {
        /// The number of X marks.
        x: u32,
        /// The number of O marks.
        o: u32,
    },
}

/// A board that some legal game reaches.
///
/// ```
/// use oxo_judge::{Board, Outcome, Player, Position, Square, Unreachable};
///
/// // X X .
/// // O O .
/// // . . .
/// let position = Position::new("XX./OO./...".parse()?)?;
/// assert_eq!(position.to_move(), Some(Player::X));
///
/// let won = position.play(Square { row: 0, column: 2 }).expect("the square is blank");
/// assert_eq!(won.outcome(), Some(Outcome::Win(Player::X)));
///
/// let both: Board = "XXX/OOO/...".parse()?;
/// assert_eq!(Position::new(both), Err(Unreachable::BothHaveLines));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    first: Player,
    outcome: Option<Outcome>,
}

impl Position {
    /// The empty board, with X to move.
    pub const fn start(size: Size) -> Position {
        Position { board: Board::empty(size), first: Player::X, outcome: None }
    }

    /// Proves that a game which X began reaches `board`.
    ///
    /// # Errors
    ///
    /// With the first rule that the board breaks, in the order of [`Unreachable`]'s variants.
    pub fn new(board: Board) -> Result<Position, Unreachable> {
        Position::with_first(board, Player::X)
    }

    /// Proves that a game which `first` began reaches `board`.
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new).
    pub fn with_first(board: Board, first: Player) -> Result<Position, Unreachable> {
        // These tests are also sufficient: take back a square common to the winner's lines and no
        // line is left, so the other marks may be played in any alternating order.
        let (x, o) = (board.count(Player::X), board.count(Player::O));
        match first {
            Player::X if x != o && x != o + 1 => return Err(Unreachable::MarkCounts { x, o }),
            Player::O if o != x && o != x + 1 => {
                return Err(Unreachable::MarkCountsWithOFirst { x, o });
            }
            _ => {}
        }
        let winner = match (board.has_line(Player::X), board.has_line(Player::O)) {
            (true, true) => return Err(Unreachable::BothHaveLines),
            (true, false) => Player::X,
            (false, true) => Player::O,
            (false, false) => return Ok(Position::without_line(board, first)),
        };
        if next_player(board, first) == winner {
            Err(Unreachable::LoserMovedLast { winner })
        } else if board.common_to_all_lines(winner).is_empty() {
            Err(Unreachable::SeparateLines { winner })
        } else {
            Ok(Position { board, first, outcome: Some(Outcome::Win(winner)) })
        }
    }

    fn without_line(board: Board, first: Player) -> Position {
        Position { board, first, outcome: board.blanks().is_empty().then_some(Outcome::Draw) }
    }

    /// The marks on the board.
    pub const fn board(self) -> Board {
        self.board
    }

    /// Who made the first move.
    pub const fn first(self) -> Player {
        self.first
    }

    /// How the game ended, or `None` while it goes on.
    pub const fn outcome(self) -> Option<Outcome> {
        self.outcome
    }

    /// Whose turn it is, or `None` once the game is over.
    pub fn to_move(self) -> Option<Player> {
        self.state().continue_value()
    }

    /// How the game ended, or else whose turn it is.
    pub(crate) fn state(self) -> ControlFlow<Outcome, Player> {
        self.outcome
            .map_or(ControlFlow::Continue(next_player(self.board, self.first)), ControlFlow::Break)
    }

    /// Each legal move, row by row, with the position after it.
    pub fn moves(self) -> impl Iterator<Item = (Square, Position)> {
        self.playable()
            .indices()
            .map(move |index| (Square::at(index, self.board.size()), self.after(index)))
    }

    /// The position after a move, or `None` if the move is not legal.
    pub fn play(self, square: Square) -> Option<Position> {
        let index = square.index(self.board.size())?;
        self.playable().contains(index).then(|| self.after(index))
    }

    /// The moves of one legal game that reaches this position.
    pub(crate) fn history(self) -> Vec<Square> {
        let last = match self.outcome {
            Some(Outcome::Win(winner)) => self.board.common_to_all_lines(winner).first(),
            _ => None,
        };
        let mut moves_of = [self.first, self.first.opponent()].map(|player| {
            let marks = || self.board.marks(player).indices();
            let is_last = move |&index: &usize| Some(index) == last;
            marks().filter(move |index| !is_last(index)).chain(marks().filter(is_last))
        });
        (0..)
            .map_while(|ply: usize| moves_of[ply % 2].next())
            .map(|index| Square::at(index, self.board.size()))
            .collect()
    }

    fn playable(self) -> SquareSet {
        if self.outcome.is_none() { self.board.blanks() } else { SquareSet::EMPTY }
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(self, index: usize) -> Position {
        let mover = next_player(self.board, self.first);
        let board = self.board.with(index, Some(mover));
        if board.has_line(mover) {
            Position { board, first: self.first, outcome: Some(Outcome::Win(mover)) }
        } else {
            Position::without_line(board, self.first)
        }
    }
}

fn next_player(board: Board, first: Player) -> Player {
    if board.count(Player::X) == board.count(Player::O) { first } else { first.opponent() }
}
