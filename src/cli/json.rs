//! The objects of `--format json`. `docs/cli.md` describes them.

use serde_json::{Value, json};

use super::terminal::Severity;
use crate::game::{Outcome, Player, Square, Unreachable};
use crate::problem::{Answer, Explanation, MoveValue, Reason};
use crate::text::{self, Case, Diagnostic, printable};

/// `value` on a line of its own.
pub(super) fn line(value: &Value) -> String {
    format!("{value}\n")
}

pub(super) fn case(case: &Case, answer: Answer) -> Value {
    json!({
        "line": case.line,
        "problem": case.problem.name(),
        "board": text::spell(case.board, case.problem),
        "answer": answer.name(),
        "output": answer.as_str(),
    })
}

pub(super) fn diagnostic(file: &str, severity: Severity, diagnostic: &Diagnostic) -> Value {
    json!({
        "severity": severity.name(),
        "file": printable(file),
        "line": diagnostic.line(),
        "column": diagnostic.column(),
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "help": diagnostic.help(),
        "excerpt": diagnostic.excerpt(),
    })
}

pub(super) fn explanation(explanation: &Explanation) -> Value {
    let (reason, to_move) = match explanation.reason {
        Reason::GameOver(Outcome::Win(Player::X)) => ("x-has-won", None),
        Reason::GameOver(Outcome::Win(Player::O)) => ("o-has-won", None),
        Reason::GameOver(Outcome::Draw) => ("board-full", None),
        Reason::GameNotOver(mover) => ("game-not-over", Some(mover.to_string())),
        Reason::Unreachable(Unreachable::MarkCounts { .. }) => ("mark-counts", None),
        Reason::Unreachable(Unreachable::BothHaveLines) => ("both-have-lines", None),
        Reason::Unreachable(
            Unreachable::LoserMovedLast { .. } | Unreachable::SeparateLines { .. },
        ) => ("play-after-win", None),
    };
    json!({
        "answer": explanation.answer.name(),
        "output": explanation.answer.as_str(),
        "reason": reason,
        "summary": explanation.summary(),
        "to_move": to_move,
        "moves": explanation.moves.iter().map(move_value).collect::<Value>(),
        "play": explanation.play.iter().map(square).collect::<Value>(),
    })
}

fn move_value(value: &MoveValue) -> Value {
    let answer = value.outcome.map(|outcome| Answer::from(outcome).name());
    json!({ "square": square(&value.square), "answer": answer, "plies": value.plies })
}

fn square(square: &Square) -> Value {
    json!({ "row": square.row + 1, "column": square.column + 1 })
}
