//! The call that takes a batch of games.

use oxo_judge::fuzzing::{facts, pb};
use oxo_judge::{Player, ReviewOptions, Size, Square};
use prost::Message;
use tonic::Code;

use super::call::{Wire, library, size_of};
use crate::common::skipping::done;

pub(super) fn check_review(wire: Wire, message: &[u8]) {
    let Some((responses, code)) = wire.judge::<pb::ReviewResponse>("Review", &[message.into()])
    else {
        return done();
    };
    let Ok(request) = pb::ReviewRequest::decode(message) else {
        return assert_eq!((responses.len(), code), (0, Code::Internal));
    };
    let fits =
        request.games.len() <= 1024 && request.id.len() <= 256 && request.search_seconds >= 0.0;
    let lengths = || request.games.iter().map(|game| game.moves.len());
    let fits = fits
        && request.games.iter().all(|game| (0..=2).contains(&game.first))
        && (!request.retries
            || lengths().all(|it| it <= 1000) && lengths().sum::<usize>() <= 65_536);
    let first = [Player::X, Player::X, Player::O].get(request.first as usize);
    let (Some(&first), Some(size), true) = (first, size_of(request.size, Size::CLASSIC), fits)
    else {
        return assert_eq!((responses.len(), code), (0, Code::InvalidArgument));
    };
    assert_eq!((responses.len(), code), (1, Code::Ok));
    assert_eq!((&responses[0].id, responses[0].results.len()), (&request.id, request.games.len()));

    let mut options = ReviewOptions::default();
    (options.size, options.retries, options.skip_grades) =
        (size, request.retries, request.skip_grades);
    for (game, found) in request.games.iter().zip(&responses[0].results).take(4) {
        options.first = [first, Player::X, Player::O][game.first as usize];
        let from_zero = |number: u32| number.checked_sub(1).unwrap_or(u32::MAX);
        let square =
            |at: &pb::Square| Square { row: from_zero(at.row), column: from_zero(at.column) };
        let moves: Vec<Square> = game.moves.iter().map(square).collect();
        let expected = library(|engine, budget| engine.review(&moves, options, budget));
        assert_eq!(found.length, expected.length());
        assert_eq!(
            [found.x_illegal, found.o_illegal],
            [Player::X, Player::O].map(|it| expected.illegal_attempts(it))
        );
        assert_eq!(found.status() == pb::Status::Illegal, expected.illegal().is_some());
        assert!(found.moves.iter().zip(&game.moves).all(|(each, sent)| each.played == Some(*sent)));
        if let Some(reply) = &found.r#move {
            let counted = if request.retries { moves.len() } else { found.length as usize };
            let replied = [&moves[..counted], &[square(reply)]].concat();
            let mut replay = options;
            replay.skip_grades = true;
            let after = library(|engine, budget| engine.review(&replied, replay, budget));
            assert_eq!(found.status_after_move, facts::review(&after).status);
        }

        let mut received = expected.clone();
        facts::accept_review(found, &mut received).expect("the result is about its game");
        assert!(size != Size::CLASSIC || received == expected);
        assert_eq!(found.first_mistake, received.first_mistake().map(|mistake| mistake.number));
        for (received, expected) in received.moves.iter().zip(&expected.moves) {
            assert!(
                received.value.is_err()
                    || expected.value.is_err()
                    || received.value == expected.value
            );
        }
    }
}
