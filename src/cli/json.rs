//! The objects of `--format json`. `docs/cli.md` describes them.

use serde_json::{Value, json};

use crate::game::{Board, Outcome, Square};
use crate::problem::{Answer, Explanation, MoveValue};
use crate::solver::Undecided;
use crate::text::{self, Audience, Case, Diagnostic, printable, value_name};

/// `value` on a line of its own.
pub(super) fn line(value: &Value) -> String {
    format!("{value}\n")
}

/// A case on a line of its own. There are millions, and none of its strings needs an escape, so it
/// is written without a tree.
pub(super) fn write_case(out: &mut Vec<u8>, case: &Case, answer: Answer) {
    out.extend_from_slice(b"{\"line\":");
    serde_json::to_writer(&mut *out, &case.line).expect("writing to memory succeeds");
    let write = |out: &mut Vec<u8>, parts: &[&str]| {
        parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()))
    };
    write(out, &[",\"problem\":\"", case.problem.name(), "\",\"board\":\""]);
    out.extend(text::letters(case.board, case.problem));
    write(out, &["\",\"answer\":\"", answer.name(), "\",\"output\":\"", answer.as_str(), "\"}\n"]);
}

/// What `solve` and `verify` both say.
pub(super) fn position(board: Board, value: Result<Outcome, Undecided>) -> Value {
    let size = board.size();
    json!({ "size": format!("{}x{}", size.rows(), size.columns()), "line": size.line(), "board": board.to_string(), "value": value_name(value) })
}

pub(super) fn error(file: &str, fault: &Diagnostic) -> Value {
    diagnostic(file, "error", fault)
}

pub(super) fn diagnostic(file: &str, severity: &str, diagnostic: &Diagnostic) -> Value {
    json!({
        "severity": severity,
        "file": printable(file),
        "line": diagnostic.line(),
        "column": diagnostic.column(),
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "help": diagnostic.help_for(Audience::Shell),
        "excerpt": diagnostic.excerpt(),
    })
}

pub(super) fn explanation(explanation: &Explanation) -> Value {
    json!({
        "answer": explanation.answer.name(),
        "output": explanation.answer.as_str(),
        "reason": explanation.reason.name(),
        "summary": explanation.summary(Audience::Shell),
        "to_move": explanation.reason.to_move().map(|mover| mover.to_string()),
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

/// Words for people as a name for programs.
pub(super) fn name(words: &str) -> String {
    words.replace(' ', "-")
}
