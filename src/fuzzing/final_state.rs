//! A board is `valid` exactly when some legal game ends on it, at every size.

use arbitrary::Unstructured;

use super::plain::{Grid, any_size};
use crate::game::{Board, Player, Position, Size, SizeError, Square, Unreachable};
use crate::judge::Engine;
use crate::problem::{Answer, Problem, Reason};
use crate::solver::Budget;

/// Checks one input.
pub fn check(data: &[u8]) {
    let _ = try_check(&mut Unstructured::new(data));
}

fn try_check(choices: &mut Unstructured<'_>) -> arbitrary::Result<()> {
    let size = any_size(choices)?;
    check_sizes(choices.arbitrary()?);
    let engine = Engine::default();

    // Forwards: a game's last board is valid, and no earlier one is.
    let (mut grid, mut position) = (Grid::empty(size), Position::start(size));
    while grid.outcome().is_none() {
        assert_eq!(
            engine.answer(Problem::FinalState, grid.board(), &Budget::unlimited()),
            Ok(Answer::Invalid)
        );
        assert_eq!(
            position.to_move().map(|mover| mover.to_string().into_bytes()),
            Some(vec![grid.mover()])
        );
        let (square, next) = position
            .moves()
            .nth(choices.choose_index(grid.count(b'.'))?)
            .expect("a move for each blank");
        assert_eq!((position.play(square), next.play(square)), (Some(next), None));
        assert_eq!(next.board().get(square), position.to_move());
        (grid, position) = (grid.play(square), next);
        assert_eq!((position.board(), position.outcome()), (grid.board(), grid.outcome()));
    }
    assert_eq!((position.moves().count(), position.to_move()), (0, None));
    for outside in
        [Square { row: size.rows(), column: 0 }, Square { row: 0, column: size.columns() }]
    {
        assert_eq!(
            (position.board().get(outside), Position::start(size).play(outside)),
            (None, None)
        );
    }
    assert_eq!(Board::from_bitboards(size, 1, 1), None);
    assert!(
        1u64.checked_shl(size.squares())
            .is_none_or(|beyond| Board::from_bitboards(size, 0, beyond).is_none())
    );

    // Backwards: after any edits, the answer is what taking back moves finds.
    check_board(&engine, &grid);
    for _ in 0..choices.int_in_range(0..=16)? {
        let index = choices.choose_index(grid.squares.len())?;
        let (letter, mark) =
            *choices.choose(&[(b'X', Some(Player::X)), (b'O', Some(Player::O)), (b'.', None)])?;
        assert_eq!(grid.board().with(index, mark), grid.with(index, letter).board());
        grid = grid.with(index, letter);
        check_board(&engine, &grid);
    }
    Ok(())
}

fn check_board(engine: &Engine, grid: &Grid) {
    let (board, budget) = (grid.board(), Budget::unlimited());
    let why =
        engine.explain(Problem::FinalState, board, &budget).expect("every board has an answer");
    assert_eq!(engine.answer(Problem::FinalState, board, &budget), Ok(why.answer));
    let is_reachable = grid.is_reachable();
    assert_eq!(why.answer == Answer::Valid, is_reachable && grid.outcome().is_some(), "{grid:?}");

    let winner = if grid.has_line(b'X') { Player::X } else { Player::O };
    let mover = if grid.mover() == b'X' { Player::X } else { Player::O };
    let expected = match grid.outcome() {
        Some(outcome) if is_reachable => Reason::GameOver(outcome),
        None if is_reachable => Reason::GameNotOver(mover),
        _ if !grid.has_possible_counts() => Reason::Unreachable(Unreachable::MarkCounts {
            x: grid.count(b'X') as u32,
            o: grid.count(b'O') as u32,
        }),
        _ if grid.has_line(b'X') && grid.has_line(b'O') => {
            Reason::Unreachable(Unreachable::BothHaveLines)
        }
        _ if mover == winner => Reason::Unreachable(Unreachable::LoserMovedLast { winner }),
        _ => Reason::Unreachable(Unreachable::SeparateLines { winner }),
    };
    assert_eq!(why.reason, expected, "{grid:?}");
    if why.answer == Answer::Valid {
        assert_eq!(
            &why.play.iter().fold(Grid::empty(grid.size), |grid, &square| grid.play(square)),
            grid
        );
    }
    let words = why.to_string();
    let drawn: Vec<u8> = words
        .lines()
        .skip(1)
        .take(grid.size.rows() as usize)
        .flat_map(str::bytes)
        .filter(|byte| b"XO.".contains(byte))
        .collect();
    assert_eq!(drawn, grid.squares);
    let letters = || ('a'..='z').map(String::from);
    let heads = letters()
        .chain(letters().flat_map(|first| letters().map(move |second| first.clone() + &second)));
    let top: Vec<String> = heads.take(grid.size.columns() as usize).chain(["1".into()]).collect();
    assert!(words.split_whitespace().take(top.len()).eq(&top), "{words}");
    assert_eq!(
        Square { row: 9, column: grid.size.columns() - 1 }.to_string(),
        format!("{}10", top[top.len() - 2])
    );
    assert_eq!(words.contains("A game that ends here: X "), why.answer == Answer::Valid, "{words}");
    let state = match expected {
        Reason::GameOver(_) => "game is over",
        Reason::GameNotOver(_) => "game is not over",
        _ => "No game reaches",
    };
    assert!(words.contains(state) && !words.contains("Each move"), "{words}");
}

fn check_sizes([rows, columns, line]: [u8; 3]) {
    let [rows, columns, line] = [rows, columns, line].map(u32::from);
    let longest = rows.max(columns);
    let expected = match rows * columns {
        0 => Err(SizeError::NoSquares),
        65.. => Err(SizeError::TooManySquares { rows, columns }),
        _ if (1..=longest).contains(&line) => Ok(format!("{rows}x{columns} with {line} in a row")),
        _ => Err(SizeError::LineDoesNotFit { line, longest }),
    };
    assert_eq!(Size::new(rows, columns, line).map(|size| size.to_string()), expected);
}
