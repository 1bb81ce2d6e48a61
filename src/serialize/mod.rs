//! Results as data. Those in `stored` can also be read back.
//!
//! A struct has the names of its Rust fields. A board, a square and each kind of answer is the
//! string that the command line's JSON has for it, such as `"XO......."`, `"b2"` or `"x-wins"`.

mod stored;

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

use crate::game::{Board, Outcome, Player, Position, Size, Square};
use crate::judge::Validation;
use crate::judge::check::{Checked, Difference, Expected, Verdict};
use crate::judge::generate::Test;
use crate::problem::{Answer, Explanation, Grade, Illegal, Problem, Reason};
use crate::proof::Verified;
use crate::text::{Case, Diagnostic, value_name};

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

/// A lone board is stored without its size, so any nine squares read back as the classic game.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let size = self.size();
        if size != Size::CLASSIC && size.squares() == Size::CLASSIC.squares() {
            return Err(S::Error::custom(format_args!(
                "a board of {size} would read back as the classic game: store its `to_string()` and its `size()`"
            )));
        }
        serializer.collect_str(self)
    }
}

as_string! {
    Answer: |answer| answer.name();
    Grade: |grade| grade.name();
    Illegal: |why| why.name();
    Outcome: |outcome| value_name(Ok(*outcome));
    Player: |player| player;
    Problem: |problem| problem;
    Reason: |reason| reason.name();
    Square: |square| square;
    Verdict: |verdict| verdict.to_string().replace(' ', "-");
}

as_struct! {
    Case: |it| { problem, board: it.board.to_string(), line }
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
    Explanation: |it| {
        board: it.board.to_string(),
        answer,
        reason,
        to_move: it.reason.to_move(),
        moves,
        play,
        is_play_perfect,
    }
    Position: |it| {
        size: it.board().size(),
        board: it.board().to_string(),
        first: it.first(),
        to_move: it.to_move(),
    }
    Test: |it| { board: it.board.to_string(), answer }
    Validation: |it| { problem, boards, faults, fault_count }
    Verified: |it| { position, value, steps }
}
