//! The engine's types as messages, and back.

use super::pb;
use crate::game::{Outcome, Player, Size, Square, Unreachable};
use crate::judge::{Checked, Stopped, Validation, Verdict};
use crate::problem::{Answer, Explanation, MoveValue, Problem, Reason};
use crate::text::{self, Case, Diagnostic, Fields, printable};

// These are functions and not `From` impls, which would put generated types into the public API.

pub(crate) fn problem(problem: Option<Problem>) -> i32 {
    let message = match problem {
        None => pb::Problem::Unspecified,
        Some(Problem::Winner) => pb::Problem::Winner,
        Some(Problem::FinalState) => pb::Problem::FinalState,
    };
    message.into()
}

pub(crate) fn problem_from(number: i32) -> Option<Problem> {
    Problem::ALL.into_iter().find(|&candidate| problem(Some(candidate)) == number)
}

pub(crate) fn answer(answer: Answer) -> i32 {
    let message = match answer {
        Answer::XWins => pb::Answer::XWins,
        Answer::OWins => pb::Answer::OWins,
        Answer::Draw => pb::Answer::Draw,
        Answer::Valid => pb::Answer::Valid,
        Answer::Invalid => pb::Answer::Invalid,
    };
    message.into()
}

pub(crate) fn answer_from(number: i32) -> Option<Answer> {
    Answer::ALL.into_iter().find(|&candidate| answer(candidate) == number)
}

pub(crate) fn size(size: Size) -> pb::BoardSize {
    pb::BoardSize { rows: size.rows(), columns: size.columns(), line: size.line() }
}

pub(crate) fn diagnostic(diagnostic: Diagnostic) -> pb::Diagnostic {
    let Fields { code, message, help, line, column, excerpt, excerpt_column } = *diagnostic.0;
    pb::Diagnostic { code: code.into(), message, line, column, help, excerpt, excerpt_column }
}

/// Escapes the text again: a diagnostic promises to be safe to print, whatever server sent it.
pub(crate) fn diagnostic_from(message: pb::Diagnostic) -> Diagnostic {
    Diagnostic(Box::new(Fields {
        code: printable(&message.code).into(),
        message: printable(&message.message),
        help: printable(&message.help),
        line: message.line,
        column: message.column,
        excerpt: printable(&message.excerpt),
        excerpt_column: message.excerpt_column,
    }))
}

#[inline]
pub(crate) fn case_result(outcome: Result<Answer, Stopped>) -> pb::CaseResult {
    use pb::case_result::Outcome;
    let outcome = match outcome {
        Ok(found) => Outcome::Answer(answer(found)),
        Err(Stopped::Rejected(why)) => Outcome::Rejection(Box::new(diagnostic(why))),
        Err(Stopped::Undecided(why)) => Outcome::Undecided(Box::new(diagnostic(why))),
    };
    pb::CaseResult { outcome: Some(outcome), explanation: None }
}

pub(crate) fn judged_case(case: &Case, found: Answer) -> pb::JudgedCase {
    pb::JudgedCase {
        line: case.line,
        board: text::spell(case.board, case.problem),
        answer: answer(found),
    }
}

pub(crate) fn explanation(explanation: &Explanation) -> pb::Explanation {
    let (reason, to_move) = match explanation.reason {
        Reason::GameOver(Outcome::Win(Player::X)) => (pb::Reason::XHasWon, None),
        Reason::GameOver(Outcome::Win(Player::O)) => (pb::Reason::OHasWon, None),
        Reason::GameOver(Outcome::Draw) => (pb::Reason::BoardFull, None),
        Reason::GameNotOver(Player::X) => (pb::Reason::GameNotOver, Some(pb::Player::X)),
        Reason::GameNotOver(Player::O) => (pb::Reason::GameNotOver, Some(pb::Player::O)),
        Reason::Unreachable(Unreachable::MarkCounts { .. }) => (pb::Reason::MarkCounts, None),
        Reason::Unreachable(Unreachable::BothHaveLines) => (pb::Reason::BothHaveLines, None),
        Reason::Unreachable(
            Unreachable::LoserMovedLast { .. } | Unreachable::SeparateLines { .. },
        ) => (pb::Reason::PlayAfterWin, None),
    };
    pb::Explanation {
        reason: reason.into(),
        summary: explanation.summary(),
        drawing: explanation.board.drawing(),
        to_move: to_move.unwrap_or_default().into(),
        moves: explanation.moves.iter().map(move_value).collect(),
        play: explanation.play.iter().map(square).collect(),
    }
}

fn move_value(value: &MoveValue) -> pb::MoveValue {
    pb::MoveValue {
        square: Some(square(&value.square)),
        answer: value.outcome.map(|outcome| answer(outcome.into())).unwrap_or_default(),
        plies: value.plies.unwrap_or_default(),
    }
}

fn square(square: &Square) -> pb::Square {
    pb::Square { row: square.row + 1, column: square.column + 1 }
}

pub(crate) fn validation(validation: Validation) -> pb::ValidateResponse {
    pb::ValidateResponse {
        valid: validation.is_valid(),
        problem: problem(validation.problem),
        boards: validation.boards,
        fault_count: validation.fault_count,
        faults: validation.faults.into_iter().map(diagnostic).collect(),
    }
}

pub(crate) fn checked(checked: Checked) -> pb::CheckResponse {
    let verdict = match checked.verdict {
        Verdict::Accepted => pb::Verdict::Accepted,
        Verdict::WrongAnswer => pb::Verdict::WrongAnswer,
        Verdict::PresentationError => pb::Verdict::PresentationError,
    };
    let difference = checked.difference.map(|difference| pb::Difference {
        case_number: difference.expected.map_or(0, |expected| expected.number),
        expected: difference.expected.map(|expected| judged_case(&expected.case, expected.answer)),
        found: difference.mismatch.found.unwrap_or_default(),
        diagnostic: Some(diagnostic(difference.mismatch.diagnostic)),
        explanation: difference.explanation.as_ref().map(explanation),
    });
    pb::CheckResponse {
        verdict: verdict.into(),
        cases: checked.cases,
        difference,
        input_warnings: checked.input_warnings.into_iter().map(diagnostic).collect(),
        output_warnings: checked.output_warnings.into_iter().map(diagnostic).collect(),
    }
}
