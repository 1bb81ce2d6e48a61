//! A review, against the plain rules and plain minimax.

use std::time::{Duration, Instant};

use oxo_judge::{
    AnalyzeOptions, Budget, Engine, First, Grade, Illegal, Outcome, Player, Problem, Reason,
    Review, ReviewOptions, Solver, Square,
};

use super::shown::cells_of;
use crate::common::games::score;
use crate::common::plain::{Grid, Minimax};

/// Plain minimax is too slow with more.
const MAX_BLANKS: usize = 8;

thread_local!(static ENGINE: Engine = Engine::new(Solver::with_table_size(1 << 14)));

/// For the side that began, whose mark in a grid is always X.
fn plain_value(grid: &Grid) -> Option<i8> {
    let ((mover, waiter), sign) = (grid.sides(), if grid.mover() == b'X' { 1 } else { -1 });
    let searched = || sign * Minimax::new(grid.size, mover, waiter).value();
    grid.outcome().map(score).or_else(|| (grid.count(b'.') <= MAX_BLANKS).then(searched))
}

pub(super) fn plain_fault(grid: &Grid, Square { row, column }: Square) -> Option<Illegal> {
    match grid.squares.get(row as usize * grid.size.columns() as usize + column as usize) {
        _ if grid.outcome().is_some() => Some(Illegal::AfterEnd),
        None => Some(Illegal::OffBoard),
        Some(b'.') => None,
        Some(_) => Some(Illegal::Occupied),
    }
}

pub(super) fn check(squares: &[Square], mut options: ReviewOptions, nodes: u8) -> Review {
    let (size, is_o_first) = (options.size, options.first == Player::O);
    let mut budget = Budget::unlimited().at_most_nodes(nodes.into());
    if nodes % 2 == 1 {
        // It is never reached, but makes the positions share the time.
        budget = budget.until(Instant::now() + Duration::from_secs(86_400));
    }
    let review = ENGINE.with(|engine| engine.review(squares, options, &budget));
    let for_opener = |outcome: Outcome| score(outcome) * if is_o_first { -1 } else { 1 };
    let agrees = |found: Option<Outcome>, expected: Option<i8>| {
        found.zip(expected).is_none_or(|(found, expected)| for_opener(found) == expected)
    };

    let (mut grid, mut fault, mut moves) = (Grid::empty(size), None, review.moves.iter());
    let (mut before, mut number, words) = (plain_value(&grid), 1, review.to_string());
    for &square in squares {
        let found = moves.next().expect("every move up to an illegal one is listed");
        assert_eq!((found.played, found.player == options.first), (square, grid.mover() == b'X'));
        assert_eq!(found.number, number);
        assert!(agrees(found.value.ok(), before), "{found:?} on {grid:?}");
        if let Some(best) = found.best_move.filter(|_| before.is_some()) {
            assert_eq!(plain_value(&grid.play(best)), before, "{found:?} on {grid:?}");
        }
        if let Some(why) = plain_fault(&grid, square) {
            assert_eq!((found.grade, found.played_value), (Grade::Illegal(why), None));
            if options.retries {
                continue;
            }
            fault = Some(why);
            break;
        }
        let next = grid.play(square);
        let after = plain_value(&next);
        assert!(agrees(found.played_value.and_then(Result::ok), after), "{found:?} on {grid:?}");
        let wins = |index: &usize| grid.with(*index, grid.mover()).has_line(grid.mover());
        let is_missed = next.outcome().is_none() && grid.holding(b'.').iter().any(wins);
        let says_so = words.contains(&format!("Move {number}, {} {square}, misses", found.player));
        assert_eq!(says_so, is_missed && found.grade != Grade::Mistake, "{words}");
        if before.is_some() {
            let expected = if before == after { Grade::Best } else { Grade::Mistake };
            assert!([expected, Grade::Undecided].contains(&found.grade), "{found:?} on {grid:?}");
            assert_eq!(grade_alone(&grid, square), Some(expected), "{square} on {grid:?}");
        }
        (grid, before, number) = (next, after, number + 1);
    }
    assert_eq!((moves.next(), review.illegal()), (None, fault));
    assert_eq!(review.length() as usize, grid.squares.len() - grid.count(b'.'));
    assert!(agrees(review.analysis.value.and_then(Result::ok), before));
    let goes_on = review.analysis.best_move.map(|best| grid.play(best).outcome().is_none());
    let reason = review.analysis.reason_after_best_move();
    assert_eq!(reason.map(|reason| matches!(reason, Reason::GameNotOver(_))), goes_on);
    if before.is_some() && grid.outcome().is_none() {
        check_picture_of_values(&grid);
        // Above, `undecided` is always allowed. With no limit on the search, it is not.
        options.skip_grades = true;
        let ungraded = ENGINE.with(|engine| engine.review(squares, options, &Budget::unlimited()));
        assert_eq!(ungraded.analysis.value.and_then(Result::ok).map(for_opener), before);
    }
    review
}

/// Each blank square of an explanation's picture shows the value of playing there.
fn check_picture_of_values(grid: &Grid) {
    let explain =
        |engine: &Engine| engine.explain(Problem::Winner, grid.board(), &Budget::unlimited());
    let picture = ENGINE.with(explain).expect("legal moves led here").to_svg();
    let cells = cells_of(&picture);
    for blank in grid.holding(b'.') {
        let expected = match plain_value(&grid.with(blank, grid.mover())) {
            Some(1) => ">X wins<",
            Some(-1) => ">O wins<",
            _ => ">draw<",
        };
        assert!(cells[blank].contains(expected), "{} on {grid:?}", cells[blank]);
    }
}

/// With no limit on the search, and so never undecided. The value of every move must agree with it.
fn grade_alone(grid: &Grid, square: Square) -> Option<Grade> {
    let mut options = AnalyzeOptions::default();
    (options.first, options.played, options.move_values) = (First::X, Some(square), true);
    let facts = ENGINE.with(|engine| engine.analyze(grid.board(), options, &Budget::unlimited()));
    let listed = facts.move_values.iter().find(|value| value.square == square);
    assert_eq!(listed.and_then(|value| value.outcome), facts.played_value.and_then(Result::ok));
    assert_eq!(facts.move_values.len(), grid.count(b'.'));
    facts.grade
}
