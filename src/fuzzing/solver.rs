//! The solver against plain minimax on late positions of every size, and against itself on
//! positions too early for that.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use arbitrary::Unstructured;

use super::plain::{Grid, any_size};
use crate::game::{Outcome, Player, Position, Size, Symmetries};
use crate::judge::Engine;
use crate::problem::{Answer, Problem};
use crate::solver::{Budget, Solver, Undecided};

/// The most blanks for plain minimax, and the most for the solver alone.
const PLAIN_BLANKS: usize = 9;
const DEEP_BLANKS: usize = 18;

/// Checks one input.
pub fn check(data: &[u8]) {
    let _ = try_check(&mut Unstructured::new(data));
}

fn try_check(choices: &mut Unstructured<'_>) -> arbitrary::Result<()> {
    // One bucket makes every pair of positions collide.
    let tiny = Solver::with_table_size(*choices.choose(&[0, 128, 4096])?);
    let reused = Solver::with_table_size(1 << 16);
    let size = any_size(choices)?;
    let blanks = choices.int_in_range(1..=DEEP_BLANKS)?;
    let grid = late_position(size, blanks, choices)?;
    let value = solve(&reused, &grid);

    if grid.count(b'.') <= PLAIN_BLANKS {
        assert_eq!(value, grid.minimax(&mut HashMap::new()), "{grid:?}");
    }
    assert_eq!(solve(&tiny, &grid), value, "{grid:?}");
    for image in [grid.mirrored(), grid.turned(), grid.turned().turned()] {
        assert_eq!(solve(&reused, &image), value, "{image:?}");
    }
    let mover = grid.mover();
    let children: Vec<i8> = grid
        .holding(b'.')
        .into_iter()
        .map(|index| solve(&reused, &grid.with(index, mover)))
        .collect();
    assert_eq!(
        if mover == b'X' { children.iter().max() } else { children.iter().min() },
        Some(&value),
        "{grid:?}"
    );

    // The same squares under another rule must not be mistaken for these in the table.
    if let Ok(size) = Size::new(size.rows(), size.columns(), size.line() + 1) {
        let longer = Grid { size, ..grid.clone() };
        assert_eq!(solve(&reused, &longer), solve(&tiny, &longer), "{longer:?}");
    }
    check_symmetries(&grid);
    check_budgets(&grid, value, choices)?;
    check_explanation(Engine::new(reused), grid, value, &children);
    Ok(())
}

/// The table's key is the least image of a position, and a zone stored under it maps back whole.
fn check_symmetries(grid: &Grid) {
    let marks = |grid: &Grid| [Player::X, Player::O].map(|player| grid.board().bitboard(player));
    let turns = std::iter::successors(Some(grid.clone()), |grid| Some(grid.turned())).take(4);
    let images = turns
        .filter(|turn| turn.size == grid.size)
        .flat_map(|turn| [marks(&turn), marks(&turn.mirrored())]);
    let ([x, o], symmetries) = (marks(grid), Symmetries::of(grid.size));
    let (key, symmetry) = symmetries.canonical(x, o);
    assert_eq!(
        (Some(key), key.map(|squares| symmetry.undo(squares))),
        (images.min(), [x, o]),
        "{grid:?}"
    );
}

/// A search that is stopped says so, and leaves nothing false in the table.
fn check_budgets(late: &Grid, value: i8, choices: &mut Unstructured<'_>) -> arbitrary::Result<()> {
    let solver = Solver::with_table_size(1 << 14);
    let position = |grid: &Grid| Position::new(grid.board()).expect("it was reached by legal play");
    let cancelled = Budget::unlimited();
    cancelled.clone().cancel();
    let no_time = Budget::per_search(Duration::ZERO);
    for spent in
        [cancelled, no_time.shared_from_now(), no_time, Budget::unlimited().until(Instant::now())]
    {
        assert_eq!((solver.solve(position(late), &spent), spent.nodes()), (Err(Undecided), 0));
    }
    let early = late_position(late.size, choices.int_in_range(1..=64)?, choices)?;
    let brief = Budget::per_search(Duration::from_micros(200));
    if let [Ok(first), Ok(second)] =
        [&early, &early.turned()].map(|grid| solver.solve(position(grid), &brief))
    {
        assert!(first == second && brief.nodes() >= 2, "{early:?}");
    }
    assert_eq!(solve(&solver, late), value, "{late:?}");
    Ok(())
}

/// Plays moves that end no game until `blanks` are left, or every move would end it.
fn late_position(
    size: Size,
    blanks: usize,
    choices: &mut Unstructured<'_>,
) -> arbitrary::Result<Grid> {
    let mut grid = Grid::empty(size);
    while grid.count(b'.') > blanks {
        let (mover, mut moves) = (grid.mover(), grid.holding(b'.'));
        let first = choices.choose_index(moves.len())?;
        moves.rotate_left(first);
        match moves.into_iter().find(|&index| !grid.with(index, mover).is_on_line(index)) {
            Some(index) => grid = grid.with(index, mover),
            None => break,
        }
    }
    Ok(grid)
}

fn score(outcome: Outcome) -> i8 {
    match outcome {
        Outcome::Win(Player::X) => 1,
        Outcome::Draw => 0,
        Outcome::Win(Player::O) => -1,
    }
}

fn solve(solver: &Solver, grid: &Grid) -> i8 {
    let position = Position::new(grid.board()).expect("it was reached by legal play");
    score(solver.solve(position, &Budget::unlimited()).expect("the budget has no end"))
}

fn check_explanation(engine: Engine, mut grid: Grid, value: i8, children: &[i8]) {
    let budget = Budget::unlimited();
    let why = engine
        .explain(Problem::Winner, grid.board(), &budget)
        .expect("it was reached by legal play");
    assert_eq!(engine.answer(Problem::Winner, grid.board(), &budget), Ok(why.answer));
    assert_eq!(
        why.moves.iter().filter_map(|child| child.outcome.map(score)).collect::<Vec<_>>(),
        children
    );
    let (words, mover) = (why.to_string(), char::from(grid.mover()));
    let prospect = ["but loses", "and neither", "and can force"]
        [(1 + if mover == 'X' { value } else { -value }) as usize];
    assert!(words.contains(&format!("{mover} moves, {prospect}")), "{words}");
    assert!(words.contains(&format!("Perfect play: {mover} {}", why.play[0])), "{words}");
    for (child, value) in why.moves.iter().zip(children) {
        let ending = ["O wins", "draw", "X wins"][(1 + value) as usize];
        let length = child
            .plies
            .filter(|_| *value != 0)
            .map_or("\n".into(), |plies| format!(" in {plies} move"));
        assert!(words.contains(&format!(" {} {ending}{length}", child.square)), "{words}");
    }
    for square in why.play {
        grid = grid.play(square);
        assert_eq!(
            engine.answer(Problem::Winner, grid.board(), &budget),
            Ok(why.answer),
            "{grid:?}"
        );
    }
    assert_eq!(
        grid.outcome().map(|end| (score(end), Answer::from(end))),
        Some((value, why.answer))
    );
}
