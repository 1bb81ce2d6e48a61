//! Generated tests are what `docs/cli.md` promises.

use std::collections::{BTreeSet, HashSet};

use super::plain::Grid;
use crate::game::{Board, Player, Size};
use crate::judge::Engine;
use crate::judge::generate::{Category, Random, Sample, Sampling, Test, candidate};
use crate::problem::Problem;
use crate::solver::{Budget, Solver};
use crate::text::{ReadOptions, read_case, spell};

pub(super) fn sample(problem: Problem, size: Size, count: u64, seed: u64) -> Vec<Test> {
    Sample::new(&Sampling { problem, size, count, seed, blanks: None }).into_tests().collect()
}

pub(super) fn check(problem: Problem, choice: u8) {
    let size = |rows, columns, line| Size::new(rows, columns, line).expect("it is possible");
    let (seed, variant) = (u64::from(choice), usize::from(choice / 4));
    match choice % 4 {
        0 => {
            let (count, blanks) = [(6, None), (700, None), (5, Some(2..=3))][variant % 3].clone();
            check_sample(&Sampling { problem, size: size(2, 3, 2), count, seed, blanks });
        }
        // So many blanks make for few games.
        1 => check_sample(&Sampling {
            problem: Problem::Winner,
            size: size(4, 4, 3),
            count: 60,
            seed,
            blanks: Some(14..=16),
        }),
        2 => check_playouts(
            problem,
            size(4, 5, 4),
            [None, Some((0, 2)), Some((5, 7)), Some((19, 20))][variant % 4],
            seed,
        ),
        _ => check_stream(seed),
    }
}

/// The tests obey the statement, have the right answers, and differ for as long as they can.
fn check_sample(sampling: &Sampling) {
    let &Sampling { problem, size, count, ref blanks, .. } = sampling;
    let (sample, engine) = (Sample::new(sampling), Engine::new(Solver::with_table_size(1 << 12)));
    let (distinct, tests) = (sample.distinct(), sample.into_tests().collect::<Vec<_>>());
    let strictly = ReadOptions { problem: Some(problem), strict: true, size };
    for test in &tests {
        assert_eq!(read_case(&spell(test.board, problem), strictly), Ok(test.board));
        assert_eq!(engine.answer(problem, test.board, &Budget::unlimited()), Ok(test.answer));
        assert!(blanks.as_ref().is_none_or(|blanks| blanks.contains(&test.board.blanks().len())));
    }
    let boards: HashSet<Board> = tests.iter().map(|test| test.board).collect();
    assert_eq!((tests.len() as u64, boards.len() as u64), (count, distinct));
    assert!(distinct == count || problem == Problem::Winner && count > 100, "{sampling:?}");
    assert!(
        size.squares() > 6 || tests.iter().any(|test| test.answer != tests[0].answer),
        "{sampling:?}"
    );
}

/// Random games reach each number of blanks, each square, and each kind of board.
fn check_playouts(problem: Problem, size: Size, blanks: Option<(u32, u32)>, seed: u64) {
    let (mut random, range) = (Random::new(seed), blanks.map(|(least, most)| least..=most));
    let boards: Vec<Board> =
        (0..400).map(|_| candidate(problem, size, range.as_ref(), &mut random)).collect();
    let is_early = blanks.is_some_and(|(least, _)| least > 14);
    for player in [Player::X, Player::O].into_iter().filter(|_| !is_early) {
        assert_eq!(
            boards.iter().fold(0, |all, board| all | board.bitboard(player)),
            size.all_squares().0
        );
    }
    let kinds: BTreeSet<_> = boards.iter().map(|&board| Category::of(problem, board)).collect();
    if problem == Problem::FinalState && blanks.is_none() {
        let wanted = [
            Category::MarkCounts,
            Category::PlayAfterWin,
            Category::NotOver,
            Category::Won(Player::O),
            Category::Drawn,
        ];
        let went_on = |board: &&Board| {
            matches!(
                Category::of(problem, **board),
                Category::PlayAfterWin | Category::BothHaveLines
            )
        };
        assert!(boards.iter().filter(went_on).count() >= 8);
        return assert!(wanted.iter().all(|kind| kinds.contains(kind)), "{kinds:?}");
    }
    assert!(
        problem == Problem::Winner
            || is_early
            || kinds.iter().any(|kind| matches!(kind, Category::Won(_))),
        "{kinds:?}"
    );
    let (least, most) = blanks.unwrap_or((1, 14));
    let least = least.max(u32::from(problem == Problem::Winner));
    let counts: BTreeSet<u32> = boards.iter().map(|board| board.blanks().len()).collect();
    assert!(counts.first() == Some(&least) && (least..=most).all(|count| counts.contains(&count)));
    for board in boards {
        let grid = Grid { size, squares: board.to_string().into_bytes() };
        let ends = |&index: &usize| grid.with(index, grid.mover()).outcome().is_some();
        let is_in_range = board.blanks().len() <= most || grid.holding(b'.').iter().all(ends);
        assert!(grid.is_reachable(), "{grid:?}");
        assert!(
            problem == Problem::FinalState || grid.outcome().is_none() && is_in_range,
            "{grid:?}"
        );
    }
}

/// A seed gives the same 3×3 tests in every release.
fn check_stream(seed: u64) {
    let mut first_outputs = Random::new(0);
    let published = [0xe220_a839, 0x6e78_9e6a, 0x06c4_5d18];
    assert_eq!(
        published.map(|_| first_outputs.below(1 << 31)),
        published.map(|top: usize| top >> 1)
    );
    if seed == 3 {
        let boards = sample(Problem::Winner, Size::CLASSIC, 3, 1);
        let spelled: Vec<_> =
            boards.iter().map(|test| spell(test.board, Problem::Winner)).collect();
        assert_eq!(spelled, ["BXBBXBOBO", "BOXXXOOBX", "OBBXOXOXB"]);
    }
}

#[test]
fn every_choice_holds() {
    (0..=u8::MAX)
        .for_each(|choice| Problem::ALL.into_iter().for_each(|problem| check(problem, choice)));
}
