//! The values that are written and read back, each through a struct that is its stored form.
//!
//! A form only gains fields, at its end, and reads without them. What follows from the others, such
//! as `status`, is written for people and not read.

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};

use crate::game::{Board, First, Outcome, Player, Size, Square, Unreachable};
use crate::problem::{self, Analysis, Grade, Illegal, MoveValue, Reason, Review, ReviewedMove};
use crate::solver::Undecided;
use crate::text::value_name;

type Value = Result<Outcome, Undecided>;

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];
const ILLEGAL: [Illegal; 3] = [Illegal::Occupied, Illegal::OffBoard, Illegal::AfterEnd];
const FIRSTS: [(&str, First); 3] = [("x", First::X), ("o", First::O), ("either", First::Either)];

/// Reads each type as another, and converts that.
macro_rules! read_as {
    ($($type:ty: $stored:ty, $convert:expr;)*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let convert: fn($stored) -> Result<$type, String> = $convert;
                convert(<$stored>::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    )*};
}

/// The same, and writes each as its stored form.
macro_rules! store_as {
    ($($type:ty: $stored:ident;)*) => {$(
        read_as!($type: $stored, $stored::read;);

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $stored::of(self).serialize(serializer)
            }
        }
    )*};
}

read_as! {
    Board: String, |letters| board(&letters, Size::CLASSIC);
    Illegal: String, |name| named(&name, ILLEGAL, Illegal::name);
    Outcome: String, |name| named(&name, OUTCOMES, |outcome| value_name(Ok(outcome)));
    Player: String, |name| named(&name, [Player::X, Player::O], Player::letter);
    Square: String, |name| name.parse().map_err(|why| format!("{why}"));
}

store_as! {
    Analysis: StoredAnalysis;
    MoveValue: StoredMoveValue;
    Review: StoredReview;
    ReviewedMove: StoredMove;
    Size: StoredSize;
}

fn named<T: Copy>(
    name: &str,
    all: impl IntoIterator<Item = T> + Clone,
    name_of: fn(T) -> &'static str,
) -> Result<T, String> {
    all.clone().into_iter().find(|&each| name_of(each) == name).ok_or_else(|| {
        format!("expected one of {}", all.into_iter().map(name_of).collect::<Vec<_>>().join(", "))
    })
}

fn value(name: &str) -> Result<Value, String> {
    named(name, OUTCOMES.map(Ok).into_iter().chain([Err(Undecided)]), value_name)
}

fn grade(name: &str, illegal: Option<Illegal>) -> Result<Grade, String> {
    let legal = [Grade::Best, Grade::Mistake, Grade::Undecided];
    named(name, legal.into_iter().chain(illegal.map(Grade::Illegal)), Grade::name)
}

fn board(letters: &str, size: Size) -> Result<Board, String> {
    let marks =
        |mark: u8| letters.bytes().rev().fold(0, |bits, it| bits << 1 | u64::from(it == mark));
    let read = Board::from_bitboards(size, marks(b'X'), marks(b'O'));
    read.filter(|board| board.to_string() == letters).ok_or_else(|| {
        format!("expected a board of {size} as X, O and '.'; one with no `size` beside it is 3x3")
    })
}

#[derive(Deserialize, Serialize)]
#[serde(rename = "Size")]
struct StoredSize {
    rows: u32,
    columns: u32,
    line: u32,
}

impl StoredSize {
    fn of(size: &Size) -> Self {
        StoredSize { rows: size.rows(), columns: size.columns(), line: size.line() }
    }

    fn read(self) -> Result<Size, String> {
        Size::new(self.rows, self.columns, self.line).map_err(|why| why.to_string())
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename = "MoveValue")]
struct StoredMoveValue {
    square: Square,
    outcome: Option<Outcome>,
    plies: Option<u32>,
}

impl StoredMoveValue {
    fn of(&MoveValue { square, outcome, plies }: &MoveValue) -> Self {
        StoredMoveValue { square, outcome, plies }
    }

    fn read(self) -> Result<MoveValue, String> {
        Ok(MoveValue { square: self.square, outcome: self.outcome, plies: self.plies })
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename = "Analysis")]
struct StoredAnalysis {
    board: String,
    status: String,
    reason: String,
    to_move: Option<Player>,
    value: Option<String>,
    best_move: Option<Square>,
    best_moves: Vec<Square>,
    plies: Option<u32>,
    winning_squares: Vec<Square>,
    move_values: Vec<MoveValue>,
    played: Option<Square>,
    played_value: Option<String>,
    grade: Option<String>,
    illegal: Option<Illegal>,
    #[serde(default)]
    size: Size,
    /// For an unreachable board, who was taken to have begun.
    first: Option<String>,
    /// Whether a move was played that names no square.
    #[serde(default)]
    played_nowhere: bool,
}

/// Why no game that `first` began reaches `board`, if that is so.
fn unreachable(board: Board, first: First) -> Option<Unreachable> {
    match problem::position(board, first, None) {
        Err(Reason::Unreachable(why)) => Some(why),
        _ => None,
    }
}

impl StoredAnalysis {
    fn of(analysis: &Analysis) -> Self {
        let Analysis { board, reason, best_move, plies, played, .. } = *analysis;
        let gives_reason = |(_, first): &(_, First)| {
            unreachable(board, *first).map(Reason::Unreachable) == Some(reason)
        };
        StoredAnalysis {
            board: board.to_string(),
            status: reason.status().into(),
            reason: reason.name().into(),
            to_move: reason.to_move(),
            value: analysis.value.map(|value| value_name(value).into()),
            best_move,
            best_moves: analysis.best_moves.clone(),
            plies,
            winning_squares: analysis.winning_squares.clone(),
            move_values: analysis.move_values.clone(),
            played: played.and_then(Square::named),
            played_value: analysis.played_value.map(|value| value_name(value).into()),
            grade: analysis.grade.map(|grade| grade.name().into()),
            illegal: analysis.illegal(),
            size: board.size(),
            first: FIRSTS.into_iter().find(gives_reason).map(|(name, _)| name.into()),
            played_nowhere: played == Some(Square::NOWHERE),
        }
    }

    fn read(self) -> Result<Analysis, String> {
        let board = board(&self.board, self.size)?;
        let firsts =
            FIRSTS.into_iter().filter(|(name, _)| self.first.as_ref().is_none_or(|it| it == name));
        let reasons = firsts.map(|(_, first)| {
            problem::position(board, first, self.to_move).map_or_else(|reason| reason, Reason::at)
        });
        let reason =
            named(&self.reason, reasons.filter(|it| it.to_move() == self.to_move), Reason::name)?;
        let is_nowhere = self.played_nowhere || self.illegal.is_some();
        Ok(Analysis {
            board,
            reason,
            value: self.value.as_deref().map(value).transpose()?,
            best_move: self.best_move,
            best_moves: self.best_moves,
            plies: self.plies,
            winning_squares: self.winning_squares,
            move_values: self.move_values,
            played: self.played.or(is_nowhere.then_some(Square::NOWHERE)),
            played_value: self.played_value.as_deref().map(value).transpose()?,
            grade: self.grade.map(|name| grade(&name, self.illegal)).transpose()?,
        })
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename = "ReviewedMove")]
struct StoredMove {
    number: u32,
    player: Player,
    played: Option<Square>,
    value: String,
    played_value: Option<String>,
    grade: String,
    best_move: Option<Square>,
    illegal: Option<Illegal>,
}

impl StoredMove {
    fn of(each: &ReviewedMove) -> Self {
        StoredMove {
            number: each.number,
            player: each.player,
            played: each.played.named(),
            value: value_name(each.value).into(),
            played_value: each.played_value.map(|value| value_name(value).into()),
            grade: each.grade.name().into(),
            best_move: each.best_move,
            illegal: ILLEGAL.into_iter().find(|&why| each.grade == Grade::Illegal(why)),
        }
    }

    fn read(self) -> Result<ReviewedMove, String> {
        Ok(ReviewedMove {
            number: self.number,
            player: self.player,
            played: self.played.unwrap_or(Square::NOWHERE),
            value: value(&self.value)?,
            played_value: self.played_value.as_deref().map(value).transpose()?,
            grade: grade(&self.grade, self.illegal)?,
            best_move: self.best_move,
        })
    }
}

#[derive(Deserialize, Serialize)]
#[serde(rename = "Review")]
struct StoredReview {
    analysis: Analysis,
    status: String,
    length: u32,
    moves: Vec<StoredMove>,
    x_illegal: Option<u32>,
    o_illegal: Option<u32>,
}

impl StoredReview {
    fn of(review: &Review) -> Self {
        StoredReview {
            analysis: review.analysis.clone(),
            status: review.status().into(),
            length: review.length(),
            moves: review.moves.iter().map(StoredMove::of).collect(),
            x_illegal: Some(review.illegal_attempts(Player::X)),
            o_illegal: Some(review.illegal_attempts(Player::O)),
        }
    }

    /// A form with no counts has at most one illegal move, which its `analysis` tells of.
    fn read(self) -> Result<Review, String> {
        let (analysis, illegal) = (&self.analysis, self.analysis.illegal());
        let next_player = match analysis.reason {
            Reason::GameNotOver(mover) => mover,
            Reason::GameOver(Outcome::Win(winner)) => winner.opponent(),
            _ if analysis.board.count(Player::X) > analysis.board.count(Player::O) => Player::O,
            _ => Player::X,
        };
        let count = |stored: Option<u32>, player| {
            stored.unwrap_or((illegal.is_some() && player == next_player).into())
        };
        let read =
            |each: StoredMove| StoredMove { illegal: each.illegal.or(illegal), ..each }.read();
        Ok(Review {
            illegal_attempts: [count(self.x_illegal, Player::X), count(self.o_illegal, Player::O)],
            moves: self.moves.into_iter().map(read).collect::<Result<_, _>>()?,
            analysis: self.analysis,
        })
    }
}
