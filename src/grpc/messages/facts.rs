//! Analyses and reviews as messages, and back.

use super::convert::{self, answer_from, diagnostic, move_value, player, square, square_from};
use super::pb;
use crate::game::{Board, Outcome, Player, Size, Square};
use crate::problem::{
    Analysis, Answer, Explanation, Grade, Illegal, MoveValue, Reason, Review, ReviewedMove,
};
use crate::solver::Undecided;
use crate::text::{Audience, Diagnostic};

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Player::X), Outcome::Win(Player::O), Outcome::Draw];

type Value = Result<Outcome, Undecided>;

fn value(value: Option<Value>) -> i32 {
    i32::from(match value {
        None => pb::Value::Unspecified,
        Some(Ok(Outcome::Win(Player::X))) => pb::Value::XWins,
        Some(Ok(Outcome::Win(Player::O))) => pb::Value::OWins,
        Some(Ok(Outcome::Draw)) => pb::Value::Draw,
        Some(Err(_)) => pb::Value::Undecided,
    })
}

/// `None` also for a number that the API does not have.
fn value_from(number: i32) -> Option<Value> {
    let mut values = OUTCOMES.map(Ok).into_iter().chain([Err(Undecided)]);
    values.find(|&candidate| value(Some(candidate)) == number)
}

fn grade(grade: Option<Grade>) -> i32 {
    i32::from(match grade {
        None => pb::Grade::Unspecified,
        Some(Grade::Best) => pb::Grade::Best,
        Some(Grade::Mistake) => pb::Grade::Mistake,
        Some(Grade::Undecided) => pb::Grade::Undecided,
        Some(Grade::Illegal(_)) => pb::Grade::Illegal,
    })
}

/// Why the board is unreachable, or the move illegal.
fn fault(analysis: &Analysis) -> i32 {
    i32::from(match (analysis.reason, analysis.illegal()) {
        (Reason::Unreachable(_), _) => return convert::reason(analysis.reason),
        (_, None) => pb::Reason::Unspecified,
        (_, Some(Illegal::Occupied)) => pb::Reason::Occupied,
        (_, Some(Illegal::OffBoard)) => pb::Reason::OffBoard,
        (_, Some(Illegal::AfterEnd)) => pb::Reason::AfterEnd,
    })
}

pub fn rejected(fault: Diagnostic) -> pb::Analysis {
    pb::Analysis {
        status: pb::Status::Error.into(),
        message: fault.message().into(),
        rejection: Some(Box::new(diagnostic(fault))),
        ..Default::default()
    }
}

fn status(reason: Reason) -> i32 {
    i32::from(match reason {
        Reason::GameOver(Outcome::Win(Player::X)) => pb::Status::XWon,
        Reason::GameOver(Outcome::Win(Player::O)) => pb::Status::OWon,
        Reason::GameOver(Outcome::Draw) => pb::Status::Draw,
        Reason::GameNotOver(_) | Reason::TurnUnknown => pb::Status::InProgress,
        Reason::Unreachable(_) => pb::Status::Unreachable,
    })
}

pub fn analysis(analysis: &Analysis) -> pb::Analysis {
    pb::Analysis {
        board: analysis.board.to_string(),
        status: status(analysis.reason),
        reason: fault(analysis),
        message: analysis.message(Audience::Service).unwrap_or_default(),
        to_move: player(analysis.reason.to_move()),
        value: value(analysis.value),
        r#move: analysis.best_move.as_ref().map(square),
        best_moves: analysis.best_moves.iter().map(square).collect(),
        plies: analysis.plies,
        winning_squares: analysis.winning_squares.iter().map(square).collect(),
        rejection: None,
        move_values: analysis.move_values.iter().map(move_value).collect(),
        played: analysis.played.as_ref().map(square),
        played_value: value(analysis.played_value),
        grade: grade(analysis.grade),
    }
}

pub fn review(review: &Review) -> pb::GameReview {
    let last = analysis(&review.analysis);
    let reviewed = |each: &ReviewedMove| pb::ReviewedMove {
        number: each.number,
        player: player(Some(each.player)),
        played: Some(square(&each.played)),
        value: value(Some(each.value)),
        played_value: value(each.played_value),
        grade: grade(Some(each.grade)),
        r#move: each.best_move.as_ref().map(square),
    };
    pb::GameReview {
        board: last.board,
        status: review.illegal().map_or(last.status, |_| pb::Status::Illegal.into()),
        reason: last.reason,
        message: last.message,
        to_move: last.to_move,
        value: last.value,
        r#move: last.r#move,
        winning_squares: last.winning_squares,
        plies: last.plies,
        length: review.length(),
        first_mistake: review.first_mistake().map(|mistake| mistake.number),
        x_mistakes: review.mistakes(Player::X),
        o_mistakes: review.mistakes(Player::O),
        x_illegal: review.illegal_attempts(Player::X),
        o_illegal: review.illegal_attempts(Player::O),
        undecided_moves: review.undecided_moves(),
        moves: review.moves.iter().map(reviewed).collect(),
        status_after_move: review.analysis.reason_after_best_move().map(status).unwrap_or_default(),
    }
}

/// Adds what a server's search found to what is `known`. `None` if `message` does not fit its board.
pub fn accept_analysis(message: &pb::Analysis, known: &mut Analysis) -> Option<()> {
    let size = known.board.size();
    let fits = message.board == known.board.to_string()
        && message.move_values.len() == known.move_values.len();
    fits.then_some(())?;
    if is_news(known.value, message.value)? && (known.plies.is_none() || message.plies.is_some()) {
        (known.best_move, known.plies) = (move_from(message.r#move, size)?, message.plies);
    }
    known.value = replace_value(known.value, message.value)?;
    if !message.best_moves.is_empty() {
        known.best_moves =
            message.best_moves.iter().map(|best| square_on(best, size)).collect::<Option<_>>()?;
    }
    for (own, found) in known.move_values.iter_mut().zip(&message.move_values) {
        own.outcome = outcome_from(found).or(own.outcome);
    }
    known.played_value = replace_value(known.played_value, message.played_value)?;
    if let (Some(before), Some(after)) = (known.value, known.played_value) {
        known.grade = Some(Grade::of(before, after));
    }
    Some(())
}

/// The same for a game.
pub fn accept_review(message: &pb::GameReview, known: &mut Review) -> Option<()> {
    let board = known.analysis.board;
    (message.board == board.to_string() && message.moves.len() == known.moves.len())
        .then_some(())?;
    let last = &mut known.analysis;
    if is_news(last.value, message.value)? && (last.plies.is_none() || message.plies.is_some()) {
        (last.value, last.plies) = (Some(value_from(message.value)?), message.plies);
        last.best_move = move_from(message.r#move, board.size())?;
    }
    for (each, found) in known.moves.iter_mut().zip(&message.moves) {
        if is_news(Some(each.value), found.value)? {
            each.value = value_from(found.value)?;
            each.best_move = move_from(found.r#move, board.size())?;
        }
        each.played_value = replace_value(each.played_value, found.played_value)?;
        each.grade = each.played_value.map_or(each.grade, |after| Grade::of(each.value, after));
    }
    Some(())
}

/// The explanation of the `answer` for `board`, if `message` is one.
pub fn explanation_from(
    message: &pb::Explanation,
    board: Board,
    answer: Answer,
) -> Option<Explanation> {
    let on_board = |square: &pb::Square| square_on(square, board.size());
    let move_value = |found: &pb::MoveValue| {
        let (outcome, plies) = (outcome_from(found), Some(found.plies).filter(|&plies| plies > 0));
        Some(MoveValue { square: on_board(&found.square?)?, outcome, plies })
    };
    Some(Explanation {
        board,
        answer,
        reason: Reason::of(board),
        moves: message.moves.iter().map(move_value).collect::<Option<_>>()?,
        play: message.play.iter().map(on_board).collect::<Option<_>>()?,
        is_play_perfect: message.play_is_perfect,
    })
}

fn outcome_from(message: &pb::MoveValue) -> Option<Outcome> {
    OUTCOMES.into_iter().find(|&it| answer_from(message.answer) == Some(it.into()))
}

/// The rules say whether there is a value, and the server only which it is. What an earlier call has
/// decided stays so.
fn is_news(known: Option<Value>, found: i32) -> Option<bool> {
    known.map_or(Some(false), |known| Some(value_from(found)?.is_ok() || known.is_err()))
}

fn replace_value(known: Option<Value>, found: i32) -> Option<Option<Value>> {
    Some(if is_news(known, found)? { value_from(found) } else { known })
}

fn square_on(message: &pb::Square, size: Size) -> Option<Square> {
    Some(square_from(message)).filter(|square| square.index(size).is_some())
}

fn move_from(message: Option<pb::Square>, size: Size) -> Option<Option<Square>> {
    message.map_or(Some(None), |found| square_on(&found, size).map(Some))
}
