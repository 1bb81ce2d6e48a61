//! The engine against a plain walk of the game tree, and against published totals.

use std::collections::{BTreeMap, BTreeSet};

use oxo_judge::*;

use crate::support::oxo;
use crate::support::plain::{CLASSIC, all_boards};

#[test]
fn the_plain_walk_gives_the_published_totals() {
    let reachable = CLASSIC.walk();
    assert_eq!(reachable.len(), 5_478);
    assert_eq!(reachable["........."].games, 255_168);

    let turn =
        |board: &String| [6, 3, 0, 7, 4, 1, 8, 5, 2].map(|index| &board[index..=index]).concat();
    let flip = |board: &String| [&board[6..], &board[3..6], &board[..3]].concat();
    let least_image = |board: &String| {
        let turns = std::iter::successors(Some(board.clone()), |board| Some(turn(board))).take(4);
        turns.flat_map(|board| [flip(&board), board]).min()
    };
    assert_eq!(reachable.keys().map(least_image).collect::<BTreeSet<_>>().len(), 765);

    let count = |is_over, value| {
        reachable.values().filter(|facts| (facts.is_over, facts.value) == (is_over, value)).count()
    };
    assert_eq!([1, -1, 0].map(|value| count(false, value)), [2_310, 1_158, 1_052]);
    assert_eq!([1, -1, 0].map(|value| count(true, value)), [626, 316, 16]);
}

#[test]
fn every_board_agrees_with_the_plain_walk_under_both_problems() {
    let (reachable, engine, budget) = (CLASSIC.walk(), Engine::default(), Budget::unlimited());
    for text in all_boards() {
        let (board, facts) = (text.parse().unwrap(), reachable.get(&text));
        let winner = engine.answer(Problem::Winner, board, &budget);
        assert_eq!(
            winner.ok().map(|answer| format!("{answer}\n")).as_deref(),
            facts.map(|facts| facts.winner_line()),
            "{text}"
        );
        let is_final = facts.is_some_and(|facts| facts.is_over);
        let expected = if is_final { Answer::Valid } else { Answer::Invalid };
        assert_eq!(engine.answer(Problem::FinalState, board, &budget), Ok(expected), "{text}");
    }
}

#[test]
fn whole_files_of_every_board_agree_with_the_plain_walk() {
    let reachable: BTreeMap<_, _> = CLASSIC.walk().into_iter().collect();
    let is_final = |board: &String| reachable.get(board).is_some_and(|facts| facts.is_over);
    let expected: String = all_boards()
        .iter()
        .map(|board| if is_final(board) { "valid\n" } else { "invalid\n" })
        .collect();
    assert_eq!(oxo(&["judge", "--strict"], all_boards().join("\n") + "\nend\n").stdout, expected);

    let unfinished = || reachable.iter().filter(|(_, facts)| !facts.is_over);
    let boards: String = unfinished().map(|(board, _)| board.replace('.', "B") + "\r\n").collect();
    let expected: String = unfinished().map(|(_, facts)| facts.winner_line()).collect();
    assert_eq!(oxo(&["judge"], format!("4520\r\n{boards}")).stdout, expected);
}

#[test]
fn an_unreachable_board_names_the_rule_that_it_breaks() {
    let reason = |text: &str| Position::new(text.parse().unwrap()).unwrap_err();
    assert_eq!(reason("XX./.../..."), Unreachable::MarkCounts { x: 2, o: 0 });
    assert_eq!(reason("O../.../..."), Unreachable::MarkCounts { x: 0, o: 1 });
    assert_eq!(reason("XXX/OOO/..."), Unreachable::BothHaveLines);
    assert_eq!(reason("XXX/OO./O.."), Unreachable::LoserMovedLast { winner: Player::X });
    assert_eq!(reason("OOO/XX./XX."), Unreachable::LoserMovedLast { winner: Player::O });
}
