//! Results as data.
//!
//! A struct has the names of its Rust fields. A board, a square and each kind of answer is the
//! string that the command line's JSON has for it, such as `"XO......."`, `"b2"` or `"x-wins"`.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Case, Diagnostic, value_name};
use crate::game::{Board, Outcome, Player, Position, Size, Square};
use crate::judge::Validation;
use crate::judge::check::{Checked, Difference, Expected, Verdict};
use crate::judge::generate::Test;
use crate::problem::{
    Analysis, Answer, Explanation, Grade, Illegal, MoveValue, Problem, Reason, Review, ReviewedMove,
};
use crate::proof::Verified;

macro_rules! as_string {
    ($($type:ty: |$it:ident| $text:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $it = self;
                serializer.collect_str(&$text)
            }
        }
    )*};
}

/// A field with no value beside it is the Rust field of that name.
macro_rules! as_struct {
    ($($type:ident: |$it:ident| { $($field:ident $(: $value:expr)?),* $(,)? })*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let ($it, length) = (self, [$(stringify!($field)),*].len());
                let mut fields = serializer.serialize_struct(stringify!($type), length)?;
                $(fields.serialize_field(stringify!($field), &as_struct!(@ $it.$field $(, $value)?))?;)*
                fields.end()
            }
        }
    )*};
    (@ $field:expr) => { $field };
    (@ $field:expr, $value:expr) => { $value };
}

as_string! {
    Answer: |answer| answer.name();
    Board: |board| board;
    Grade: |grade| grade.name();
    Illegal: |why| why.name();
    Outcome: |outcome| value_name(Ok(*outcome));
    Player: |player| player;
    Problem: |problem| problem;
    Reason: |reason| reason.name();
    Square: |square| square;
    Verdict: |verdict| match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong-answer",
        Verdict::PresentationError => "presentation-error",
    };
}

as_struct! {
    Analysis: |it| {
        board,
        status: it.reason.status(),
        reason,
        to_move: it.reason.to_move(),
        value: it.value.map(value_name),
        best_move,
        best_moves,
        plies,
        winning_squares,
        move_values,
        played: it.played.and_then(Square::named),
        played_value: it.played_value.map(value_name),
        grade,
        illegal: it.illegal(),
    }
    Case: |it| { problem, board, line }
    Checked: |it| { verdict, cases, difference, input_warnings, output_warnings }
    Diagnostic: |it| {
        code: it.code(),
        message: it.message(),
        help: it.help(),
        line: it.line(),
        column: it.column(),
        excerpt: it.excerpt(),
    }
    Difference: |it| { expected, found, diagnostic, explanation }
    Expected: |it| { number, case, answer }
    Explanation: |it| { board, answer, reason, to_move: it.reason.to_move(), moves, play, is_play_perfect }
    MoveValue: |it| { square, outcome, plies }
    Position: |it| {
        size: it.board().size(),
        board: it.board(),
        first: it.first(),
        to_move: it.to_move(),
    }
    Review: |it| { analysis, status: it.status(), length: it.length(), moves }
    ReviewedMove: |it| {
        number,
        player,
        played: it.played.named(),
        value: value_name(it.value),
        played_value: it.played_value.map(value_name),
        grade,
        best_move,
    }
    Size: |it| { rows: it.rows(), columns: it.columns(), line: it.line() }
    Test: |it| { board, answer }
    Validation: |it| { problem, boards, faults, fault_count }
    Verified: |it| { position, value, steps }
}
