//! The library's own client and server, over loopback, on boards that need a search.

use oxo_judge::{AnalyzeOptions, Answer, Client, Grade, Problem, ReviewOptions, Server};

use crate::common::games::{Game, score};
use crate::common::plain::{Grid, Minimax};
use crate::service::wire;

thread_local! {
    static ENDS: (Client, Server) = {
        let server = Server::start("127.0.0.1:0", wire::engine()).expect("loopback has a free port");
        (Client::connect(&server.address().to_string()).expect("it listens"), server)
    };
}

/// For X.
fn plain_value(grid: &Grid) -> i8 {
    let ((mover, waiter), sign) = (grid.sides(), if grid.mover() == b'X' { 1 } else { -1 });
    grid.outcome().map_or_else(|| sign * Minimax::new(grid.size, mover, waiter).value(), score)
}

/// The `games` have unlike sizes, so the client must part them and put their results back in order.
pub(super) fn check(question: u8, games: &[Game<7>]) {
    // A game that no move could go on with has more blanks than plain minimax can take.
    let grids: Vec<&Grid> =
        games.iter().take(4).map(|game| &game.0).filter(|it| it.count(b'.') <= 7).collect();
    let boards: Vec<_> = grids.iter().map(|grid| grid.board()).collect();
    let answer = |grid: &Grid| {
        [Answer::OWins, Answer::Draw, Answer::XWins][(1 + plain_value(grid)) as usize]
    };
    ENDS.with(|(client, _)| match question % 4 {
        0 => {
            let found = client.answer(Problem::Winner, &boards);
            assert_eq!(found, Ok(grids.iter().map(|grid| Ok(answer(grid))).collect()), "{grids:?}");
        }
        1 => {
            for (grid, why) in
                grids.iter().zip(client.explain(Problem::Winner, &boards).expect("it answers"))
            {
                let why = why.expect("there is time");
                let end =
                    why.play.iter().fold(Grid::clone(grid), |grid, &square| grid.play(square));
                assert_eq!(
                    (why.answer, end.outcome().map(Answer::from)),
                    (answer(grid), Some(answer(grid)))
                );
                assert!(why.is_play_perfect && why.moves.len() == grid.count(b'.'), "{why:?}");
            }
        }
        2 => {
            let mut options = AnalyzeOptions::default();
            (options.move_values, options.plies) = (true, true);
            for (grid, facts) in
                grids.iter().zip(client.analyze(&boards, options).expect("it answers"))
            {
                let values: Vec<_> = grid
                    .holding(b'.')
                    .into_iter()
                    .map(|index| grid.square(index))
                    .map(|it| (it, plain_value(&grid.play(it))))
                    .collect();
                let found =
                    facts.move_values.iter().map(|it| (it.square, it.outcome.map_or(2, score)));
                let best = values.iter().filter(|it| it.1 == plain_value(grid)).map(|it| it.0);
                assert!(
                    found.eq(values.iter().copied()) && best.eq(facts.best_moves.iter().copied()),
                    "{facts:?}"
                );
                assert_eq!(facts.value.and_then(Result::ok).map(score), Some(plain_value(grid)));
                assert!(
                    facts.plies.is_some()
                        && facts.best_move.is_some_and(|it| facts.best_moves.contains(&it))
                );
            }
        }
        // Only a small board's whole game is quick to grade.
        _ => grids
            .iter()
            .filter(|grid| grid.size.squares() <= 12)
            .for_each(|grid| check_last_move(client, grid)),
    });
}

fn check_last_move(client: &Client, grid: &Grid) {
    let last = grid.holding(b'.')[0];
    let moves = grid.opening().into_iter().chain([last]).map(|index| grid.square(index)).collect();
    let mut options = ReviewOptions::default();
    options.size = grid.size;
    let review = client.review(&[moves], options).expect("it answers").remove(0);
    let is_best = plain_value(&grid.play(grid.square(last))) == plain_value(grid);
    assert_eq!(
        review.moves.last().map(|it| it.grade),
        Some(if is_best { Grade::Best } else { Grade::Mistake }),
        "{grid:?}"
    );
}
