//! The solver and the facts built on it, against plain minimax on late positions of every size.

use std::time::{Duration, Instant};

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{BudgetInternals, SquareSet, Symmetries};
use oxo_judge::{
    Analysis, AnalyzeOptions, Answer, Board, Budget, Engine, First, Outcome, Player, Problem, Size,
    Solver, Square,
};

use crate::common::games::{Game, score};
use crate::common::inputs::analyze_options;
use crate::common::plain::{Grid, Minimax, holds_line, squares_in};
use crate::common::skipping::skip;

/// The most blanks for plain minimax.
const PLAIN_BLANKS: usize = 9;

/// A position, and the one thing that is asked about it beyond its value.
#[derive(Arbitrary, Debug)]
pub struct Input {
    question: Question,
    game: Game<14>,
}

#[derive(Arbitrary, Debug)]
enum Question {
    /// One bucket makes every pair of positions collide.
    TinyTable {
        has_one_bucket: bool,
    },
    Symmetry,
    SpentBudget,
    Analysis {
        o_began: bool,
    },
    Explanation,
    Length {
        /// One that is switched off, if there is such a rule.
        rule: u8,
        has_helper: bool,
    },
}

/// Checks one input.
pub fn check(Input { question, game: Game(grid) }: Input) {
    let solver = Solver::with_table_size(1 << 12);
    let value = solve(&solver, &grid);
    if grid.count(b'.') <= PLAIN_BLANKS {
        let (mover, waiter) = grid.sides();
        assert_eq!(value * sign(&grid), Minimax::new(grid.size, mover, waiter).value(), "{grid:?}");
    }
    match question {
        Question::TinyTable { has_one_bucket } => {
            assert_eq!(
                solve(&Solver::with_table_size(if has_one_bucket { 0 } else { 256 }), &grid),
                value,
                "{grid:?}"
            );
        }
        Question::Symmetry => check_symmetries(&solver, &grid, value),
        Question::SpentBudget => check_spent_budgets(solver, &grid, value),
        Question::Analysis { o_began } => check_analysis(solver, &grid, value, o_began),
        Question::Length { rule, has_helper } => {
            let threads = 1 + usize::from(has_helper);
            if !super::lengths::check(&grid, value * sign(&grid), rule % 16, threads) && value != 0
            {
                skip();
            }
        }
        Question::Explanation => check_explanation(solver, grid, value),
    }
}

/// 1 if X is to move, and otherwise -1.
fn sign(grid: &Grid) -> i8 {
    if grid.mover() == b'X' { 1 } else { -1 }
}

fn solve(solver: &Solver, grid: &Grid) -> i8 {
    score(solver.solve(grid.position(), &Budget::unlimited()).expect("the budget has no end"))
}

/// Each move with its value, the best of which must be the position's.
fn children(solver: &Solver, grid: &Grid, value: i8) -> Vec<(Square, i8)> {
    let (mover, columns) = (grid.mover(), grid.size.columns());
    let child = |index: usize| {
        (
            Square { row: index as u32 / columns, column: index as u32 % columns },
            solve(solver, &grid.with(index, mover)),
        )
    };
    let children: Vec<_> = grid.holding(b'.').into_iter().map(child).collect();
    assert_eq!(
        children.iter().map(|(_, value)| value * sign(grid)).max(),
        Some(value * sign(grid)),
        "{grid:?}"
    );
    children
}

/// The table's key is the least image of a position, and a zone stored under it maps back whole.
fn check_symmetries(solver: &Solver, grid: &Grid, value: i8) {
    let marks = |grid: &Grid| [grid.marks(b'X'), grid.marks(b'O')];
    let turns: Vec<Grid> =
        std::iter::successors(Some(grid.clone()), |grid| Some(grid.turned())).take(4).collect();
    for image in [&grid.mirrored(), &turns[1], &turns[2]] {
        assert_eq!(solve(solver, image), value, "{image:?}");
    }
    let images = turns
        .iter()
        .filter(|turn| turn.size == grid.size)
        .flat_map(|turn| [marks(turn), marks(&turn.mirrored())]);
    let ([x, o], symmetries) = (marks(grid), Symmetries::of(grid.size));
    let (key, symmetry) = symmetries.canonical(SquareSet(x), SquareSet(o));
    assert_eq!(
        (
            Some(key.map(|squares| squares.0)),
            key.map(|squares| symmetries.apply(Symmetries::inverse(symmetry), squares).0)
        ),
        (images.min(), [x, o]),
        "{grid:?}"
    );
}

/// With no time there is no search, but still a sensible move.
fn check_spent_budgets(solver: Solver, grid: &Grid, value: i8) {
    let cancelled = Budget::unlimited();
    cancelled.clone().cancel();
    let (no_time, now) = (Budget::per_search(Duration::ZERO), Instant::now());
    let hour = Duration::from_secs(3600);
    let late = Budget::unlimited().until(now).until(now + hour);
    for spent in [&cancelled, &no_time.shared_from_now(), &no_time, &late] {
        assert_eq!((solver.solve(grid.position(), spent).ok(), spent.nodes()), (None, 0));
    }
    let ample = Budget::per_search(hour).until(now + hour).shared_from_now();
    assert_eq!(solver.solve(grid.position(), &ample).map(score), Ok(value));
    let options = analyze_options(First::X, None, true);
    let engine = Engine::new(solver);
    let facts = engine.analyze(grid.board(), options, &cancelled);
    if let Ok(why) = engine.explain(Problem::Winner, grid.board(), &cancelled) {
        // The value is that of the best move, and in a lost position that of them all.
        let keeping = why.moves.iter().filter(|child| child.outcome.map(score) == Some(value));
        assert!(
            keeping.count() >= if value == -sign(grid) { why.moves.len() } else { 1 },
            "{why:?}"
        );
    }
    if grid.size == Size::CLASSIC {
        let explain = |budget| engine.explain(Problem::Winner, grid.board(), budget);
        assert_eq!(explain(&cancelled), explain(&Budget::unlimited()), "3×3 needs no budget");
    }
    assert!(
        facts
            .value
            .expect("the turn is known")
            .map_or(facts.is_undecided(), |found| score(found) == value)
    );
    assert_natural(grid, &facts);
}

/// The move takes a win on the spot, and otherwise blocks a threat.
fn assert_natural(grid: &Grid, facts: &Analysis) {
    let (mover, waiter) = grid.sides();
    let wins = |marks| {
        squares_in(grid.marks(b'.'))
            .filter(|square| holds_line(grid.size, marks | square))
            .sum::<u64>()
    };
    let played =
        grid.marks(b'.') ^ grid.play(facts.best_move.expect("the game goes on")).marks(b'.');
    let urgent = [wins(mover), wins(waiter), played].into_iter().find(|&squares| squares != 0);
    assert!(urgent.is_some_and(|squares| squares & played != 0), "{facts:?}");
}

fn check_analysis(solver: Solver, grid: &Grid, value: i8, o_began: bool) {
    let best: Vec<Square> = children(&solver, grid, value)
        .into_iter()
        .filter(|child| child.1 == value)
        .map(|child| child.0)
        .collect();
    let (x, o) = (grid.marks(b'X'), grid.marks(b'O'));
    let (board, first, flip) = match o_began {
        true => {
            (Board::from_bitboards(grid.size, o, x).expect("it is the same squares"), First::O, -1)
        }
        false => (grid.board(), First::X, 1),
    };
    let (engine, budget) = (Engine::new(solver), Budget::unlimited());
    let facts = engine.analyze(board, analyze_options(first, None, true), &budget);
    let mover = if sign(grid) * flip == 1 { Player::X } else { Player::O };
    assert_eq!(
        (facts.value.map(|value| value.map(score)), facts.reason.to_move()),
        (Some(Ok(value * flip)), Some(mover))
    );
    assert!(
        facts.best_moves == best && facts.best_move.is_some_and(|square| best.contains(&square)),
        "{facts:?}"
    );
    assert!(
        facts.winning_squares.is_empty()
            && facts.plies.is_some() == (grid.size == Size::CLASSIC)
            && !facts.is_undecided()
    );
    assert_natural(grid, &facts);

    let either = engine.analyze(board, analyze_options(First::Either, Some(mover), false), &budget);
    assert_eq!((either.value, either.reason), (facts.value, facts.reason));
    assert!(either.best_move.is_some_and(|square| best.contains(&square)), "{either:?}");
    assert_eq!(either.best_moves.is_empty(), grid.size != Size::CLASSIC);
    let [once, again] = [(); 2].map(|()| {
        let engine = Engine::new(Solver::with_table_size(1 << 12));
        engine.analyze(board, analyze_options(first, None, false), &budget)
    });
    assert_eq!(once, again, "one thread chooses the same move on every run");
}

fn check_explanation(solver: Solver, mut grid: Grid, value: i8) {
    let children = children(&solver, &grid, value);
    let (engine, budget) = (Engine::new(solver), Budget::unlimited());
    let why = engine
        .explain(Problem::Winner, grid.board(), &budget)
        .expect("it was reached by legal play");
    assert!(
        why.moves
            .iter()
            .map(|child| (child.square, child.outcome.map_or(2, score)))
            .eq(children.iter().copied())
    );
    let (words, mover) = (why.to_string(), char::from(grid.mover()));
    let prospect =
        ["but loses", "and neither", "and can force"][(1 + value * sign(&grid)) as usize];
    assert!(
        words.contains(&format!("{mover} moves, {prospect}")) && !words.contains("ran out"),
        "{words}"
    );
    assert!(words.contains(&format!("Perfect play: {mover} {}", why.play[0])), "{words}");
    for (child, (_, value)) in why.moves.iter().zip(&children) {
        let ending = ["O wins", "draw", "X wins"][(1 + value) as usize];
        let length = child
            .plies
            .filter(|_| *value != 0)
            .map_or("\n".into(), |plies| format!(" in {plies} move"));
        assert!(words.contains(&format!(" {} {ending}{length}", child.square)), "{words}");
    }
    // The winner hurries and the loser delays.
    let lengths = why
        .moves
        .iter()
        .filter(|child| child.outcome.map(score) == Some(value))
        .filter_map(|child| child.plies);
    let plies = if value == sign(&grid) { lengths.min() } else { lengths.max() };
    assert_eq!(plies, (grid.size == Size::CLASSIC).then_some(why.play.len() as u32));
    assert_eq!(engine.analyze(grid.board(), AnalyzeOptions::default(), &budget).plies, plies);
    let mut with_plies = AnalyzeOptions::default();
    with_plies.plies = true;
    assert_eq!(
        engine.analyze(grid.board(), with_plies, &budget).plies,
        Some(why.play.len() as u32)
    );
    for square in why.play {
        assert_eq!(
            engine.answer(Problem::Winner, grid.board(), &budget),
            Ok(why.answer),
            "{grid:?}"
        );
        grid = grid.play(square);
    }
    assert_eq!(
        grid.outcome().map(|end: Outcome| (score(end), Answer::from(end))),
        Some((value, why.answer))
    );
}
