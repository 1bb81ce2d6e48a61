//! The calls that take batches of boards.

use oxo_judge::fuzzing::pb::{self, case_result::Outcome};
use oxo_judge::fuzzing::{AnalysisInternals, convert, facts, read_case};
use oxo_judge::{Board, First, Player, ReadOptions, Size, Square};
use prost::Message;
use tonic::Code;

use super::call::{Wire, assert_same_fault, library, size_of};
use crate::common::inputs::{analyze_options, read_options};
use crate::common::skipping::done;

/// Each board with its result. The boards of a long batch repeat, and so must their results.
fn distinct<'a, T: PartialEq>(
    boards: &'a [String],
    results: &'a [T],
    may_search: bool,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    assert_eq!(boards.len(), results.len());
    let is_repeat = move |index: usize| index >= 6 && boards[index] == boards[index - 6];
    assert!(
        may_search
            || (0..boards.len())
                .all(|index| !is_repeat(index) || results[index] == results[index - 6])
    );
    (0..boards.len())
        .filter(move |&index| !is_repeat(index) || index + 1 == boards.len())
        .map(|index| (&boards[index], &results[index]))
}

pub(super) fn check_judge(wire: Wire, method: &str, messages: &[Vec<u8>]) {
    let Some((responses, code)) = wire.judge::<pb::JudgeResponse>(method, messages) else {
        return done();
    };
    let (mut responses, mut before) = (responses.into_iter(), ReadOptions::default());
    for message in messages {
        // The generated message, which shares no decoding code of ours with the service's.
        let Ok(request) = pb::JudgeRequest::decode(message.as_slice()) else {
            return assert_eq!((responses.len(), code), (0, Code::Internal));
        };
        if request.problem != 0 {
            before = read_options(
                convert::problem_from(request.problem),
                false,
                oxo_judge::Size::CLASSIC,
            );
        }
        let fits = request.boards.len() <= if request.explain { 256 } else { 4096 }
            && request.id.len() <= 256;
        let (Some(problem), Some(size), true) = (
            before.problem,
            size_of(request.size, before.size),
            fits && request.search_seconds >= 0.0,
        ) else {
            return assert_eq!((responses.len(), code), (0, Code::InvalidArgument));
        };
        before = read_options(before.problem, before.strict || request.strict, size);
        let response = responses.next().expect("a response for each request");
        assert_eq!(response.id, request.id);
        for (text, result) in distinct(&request.boards, &response.results, size != Size::CLASSIC) {
            let outcome = result.outcome.as_ref().expect("every result has an outcome");
            assert_eq!(
                result.explanation.is_some(),
                request.explain && matches!(outcome, Outcome::Answer(_))
            );
            match (read_case(text, before), outcome) {
                (Err(expected), Outcome::Rejection(found)) => {
                    assert_same_fault(Some(found), Some(&expected))
                }
                (Ok(board), Outcome::Undecided(_)) => {
                    assert!(problem == oxo_judge::Problem::Winner && board.size() != Size::CLASSIC)
                }
                (Ok(board), &Outcome::Answer(found)) => {
                    let expected = library(|engine, budget| engine.answer(problem, board, budget));
                    assert!(
                        expected
                            .ok()
                            .is_none_or(|expected| convert::answer_from(found) == Some(expected))
                    );
                }
                mismatch => panic!("{mismatch:?}"),
            }
        }
    }
    assert_eq!((responses.len(), code), (0, Code::Ok));
}

pub(super) fn check_analyze(wire: Wire, method: &str, messages: &[Vec<u8>]) {
    let Some((responses, code)) = wire.judge::<pb::AnalyzeResponse>(method, messages) else {
        return done();
    };
    let (mut responses, mut before) = (responses.into_iter(), (First::X, Size::CLASSIC));
    for message in messages {
        let Ok(request) = pb::AnalyzeRequest::decode(message.as_slice()) else {
            return assert_eq!((responses.len(), code), (0, Code::Internal));
        };
        let first = [First::X, First::X, First::O, First::Either].get(request.first as usize);
        let to_move = [None, Some(Player::X), Some(Player::O)].get(request.to_move as usize);
        let fits = request.boards.len() <= if request.move_values { 1024 } else { 4096 }
            && [0, request.boards.len()].contains(&request.played.len())
            && request.id.len() <= 256
            && request.search_seconds >= 0.0;
        let may_be_inherited = request.first == 0 && before.0 != First::X
            || request.size.is_none() && before.1 != Size::CLASSIC && before.1.squares() == 9;
        let is_sound =
            fits && !may_be_inherited && (request.to_move == 0 || first == Some(&First::Either));
        let (Some(&first), Some(&to_move), Some(size), true) =
            (first, to_move, size_of(request.size, Size::CLASSIC), is_sound)
        else {
            return assert_eq!((responses.len(), code), (0, Code::InvalidArgument));
        };
        let response = responses.next().expect("a response for each request");
        assert_eq!(response.id, request.id);
        assert_eq!(response.warnings, []);
        before = (first, size);
        let sent = request
            .played
            .iter()
            .map(|&square| Some(square).filter(|it| *it != pb::Square::default()));
        assert!(
            sent.zip(&response.results)
                .all(|(sent, found)| found.rejection.is_some() || found.played == sent)
        );
        let may_differ = size != Size::CLASSIC || !request.played.is_empty();
        for (text, found) in distinct(&request.boards, &response.results, may_differ) {
            let board = Board::parse(text, size);
            assert_same_fault(found.rejection.as_deref(), board.as_ref().err());
            let Ok(board) = board else { continue };
            let mut options = analyze_options(first, to_move, request.all_moves);
            options.plies = request.plies;
            options.move_values = request.move_values;
            options.played = found.played.map(|pb::Square { row, column }| Square {
                row: row.wrapping_sub(1),
                column: column.wrapping_sub(1),
            });
            let expected = library(|engine, budget| engine.analyze(board, options, budget));
            let status = found.status().as_str_name().replace('_', "-").to_lowercase();
            assert_eq!(
                (status, found.to_move),
                (
                    format!("status-{}", expected.status()),
                    convert::player(expected.reason.to_move())
                )
            );
            assert_eq!(
                (found.r#move.is_some(), found.winning_squares.len()),
                (found.to_move != 0, expected.winning_squares.len())
            );
            let is_illegal = expected.illegal().is_some();
            assert_eq!(found.grade() == pb::Grade::Illegal, is_illegal);
            assert_eq!(found.reason != 0, is_illegal || found.status() == pb::Status::Unreachable);
            let (message, mut found) = (found, expected.clone());
            facts::accept_analysis(message, &mut found).expect("the result is about its board");
            assert!(
                found == expected
                    || size != Size::CLASSIC
                        && (found.value == expected.value
                            || found.is_undecided()
                            || expected.is_undecided())
            );
        }
    }
    assert_eq!((responses.len(), code), (0, Code::Ok));
}
