//! The engine's types as messages, and back.

use super::pb;
use crate::game::{First, Outcome, Player, Size, Square, Unreachable};
use crate::judge::check::{Checked, Verdict};
use crate::judge::{Stopped, Validation};
use crate::problem::{Answer, AnswerJob, Explanation, ExplanationJob, MoveValue, Problem, Reason};
use crate::text::{self, Audience, Case, Diagnostic, Fields};

// These are functions and not `From` impls, which would put generated types into the public API.

pub fn problem(problem: Option<Problem>) -> i32 {
    i32::from(match problem {
        None => pb::Problem::Unspecified,
        Some(Problem::Winner) => pb::Problem::Winner,
        Some(Problem::FinalState) => pb::Problem::FinalState,
    })
}

pub fn problem_from(number: i32) -> Option<Problem> {
    Problem::ALL.into_iter().find(|&candidate| problem(Some(candidate)) == number)
}

pub fn answer(answer: Answer) -> i32 {
    i32::from(match answer {
        Answer::XWins => pb::Answer::XWins,
        Answer::OWins => pb::Answer::OWins,
        Answer::Draw => pb::Answer::Draw,
        Answer::Valid => pb::Answer::Valid,
        Answer::Invalid => pb::Answer::Invalid,
    })
}

pub fn answer_from(number: i32) -> Option<Answer> {
    Answer::ALL.into_iter().find(|&candidate| answer(candidate) == number)
}

pub fn size(size: Size) -> pb::BoardSize {
    pb::BoardSize { rows: size.rows(), columns: size.columns(), line: size.line() }
}

pub fn diagnostic(diagnostic: Diagnostic) -> pb::Diagnostic {
    let help = diagnostic.help_for(Audience::Service);
    let Fields { code, message, line, column, excerpt, excerpt_column, .. } = *diagnostic.0;
    pb::Diagnostic { code: code.into(), message, line, column, help, excerpt, excerpt_column }
}

#[inline]
pub fn case_result(outcome: Result<Answer, Stopped>) -> pb::CaseResult {
    use pb::case_result::Outcome;
    let outcome = match outcome {
        Ok(found) => Outcome::Answer(answer(found)),
        Err(Stopped::Rejected(why)) => Outcome::Rejection(Box::new(diagnostic(why))),
        Err(Stopped::Undecided(why)) => Outcome::Undecided(Box::new(diagnostic(why))),
    };
    pb::CaseResult { outcome: Some(outcome), explanation: None }
}

pub fn answered(job: Result<AnswerJob, Diagnostic>) -> pb::CaseResult {
    let answer = |job: AnswerJob| job.answer.map_err(|cause| Stopped::at(cause, job.board, 0));
    case_result(job.map_err(Stopped::Rejected).and_then(answer))
}

pub fn explained(job: Result<ExplanationJob, Diagnostic>) -> pb::CaseResult {
    let why =
        |job: ExplanationJob| job.explanation.map_err(|cause| Stopped::at(cause, job.board, 0));
    let outcome = job.map_err(Stopped::Rejected).and_then(why);
    let explanation = outcome.as_ref().ok().map(|why| Box::new(explanation(why)));
    pb::CaseResult { explanation, ..case_result(outcome.map(|why| why.answer)) }
}

pub fn judged_case(case: &Case, found: Answer) -> pb::JudgedCase {
    let board = text::spell(case.board, case.problem);
    pb::JudgedCase { line: case.line, board, answer: answer(found) }
}

pub(super) fn reason(reason: Reason) -> i32 {
    i32::from(match reason {
        Reason::GameOver(Outcome::Win(Player::X)) => pb::Reason::XHasWon,
        Reason::GameOver(Outcome::Win(Player::O)) => pb::Reason::OHasWon,
        Reason::GameOver(Outcome::Draw) => pb::Reason::BoardFull,
        Reason::GameNotOver(_) | Reason::TurnUnknown => pb::Reason::GameNotOver,
        Reason::Unreachable(Unreachable::BothHaveLines) => pb::Reason::BothHaveLines,
        Reason::Unreachable(
            Unreachable::LoserMovedLast { .. } | Unreachable::SeparateLines { .. },
        ) => pb::Reason::PlayAfterWin,
        Reason::Unreachable(
            Unreachable::MarkCounts { .. }
            | Unreachable::MarkCountsWithOFirst { .. }
            | Unreachable::MarkCountsWithEitherFirst { .. },
        ) => pb::Reason::MarkCounts,
    })
}

pub fn player(player: Option<Player>) -> i32 {
    i32::from(match player {
        None => pb::Player::Unspecified,
        Some(Player::X) => pb::Player::X,
        Some(Player::O) => pb::Player::O,
    })
}

pub fn first(first: First) -> i32 {
    i32::from(match first {
        First::X => pb::First::X,
        First::O => pb::First::O,
        First::Either => pb::First::Either,
    })
}

/// `None` for a number that the API does not have.
pub fn player_from(number: i32) -> Option<Option<Player>> {
    [None, Some(Player::X), Some(Player::O)].into_iter().find(|&it| player(it) == number)
}

pub fn first_from(number: i32) -> Option<First> {
    if number == i32::from(pb::First::Unspecified) {
        return Some(First::default());
    }
    [First::X, First::O, First::Either].into_iter().find(|&candidate| first(candidate) == number)
}

pub fn explanation(explanation: &Explanation) -> pb::Explanation {
    pb::Explanation {
        reason: reason(explanation.reason),
        summary: explanation.summary(Audience::Service),
        drawing: text::drawing(explanation.board),
        to_move: player(explanation.reason.to_move()),
        moves: explanation.moves.iter().map(move_value).collect(),
        play: explanation.play.iter().map(square).collect(),
        play_is_perfect: explanation.is_play_perfect,
    }
}

pub(super) fn move_value(value: &MoveValue) -> pb::MoveValue {
    pb::MoveValue {
        square: Some(square(&value.square)),
        answer: value.outcome.map(|outcome| answer(outcome.into())).unwrap_or_default(),
        plies: value.plies.unwrap_or_default(),
    }
}

/// Rows and columns wrap round, so that a 0 in a request stays off the board, and comes back as 0.
pub fn square(square: &Square) -> pb::Square {
    pb::Square { row: square.row.wrapping_add(1), column: square.column.wrapping_add(1) }
}

pub fn square_from(square: &pb::Square) -> Square {
    Square { row: square.row.wrapping_sub(1), column: square.column.wrapping_sub(1) }
}

pub fn validation(validation: Validation) -> pb::ValidateResponse {
    pb::ValidateResponse {
        valid: validation.is_valid(),
        problem: problem(validation.problem),
        boards: validation.boards,
        fault_count: validation.fault_count,
        faults: validation.faults.into_iter().map(diagnostic).collect(),
        warnings: Vec::new(),
    }
}

pub fn checked(checked: Checked) -> pb::CheckResponse {
    let verdict = match checked.verdict {
        Verdict::Accepted => pb::Verdict::Accepted,
        Verdict::WrongAnswer => pb::Verdict::WrongAnswer,
        Verdict::PresentationError => pb::Verdict::PresentationError,
    };
    let difference = checked.difference.map(|difference| pb::Difference {
        case_number: difference.expected.map_or(0, |expected| expected.number),
        expected: difference.expected.map(|expected| judged_case(&expected.case, expected.answer)),
        found: difference.found.unwrap_or_default(),
        diagnostic: Some(diagnostic(difference.diagnostic)),
        explanation: difference.explanation.as_ref().map(explanation),
    });
    pb::CheckResponse {
        verdict: verdict.into(),
        cases: checked.cases,
        difference,
        input_warnings: checked.input_warnings.into_iter().map(diagnostic).collect(),
        output_warnings: checked.output_warnings.into_iter().map(diagnostic).collect(),
        warnings: Vec::new(),
    }
}
