//! Oxo as O on 6×6 with four in a row, which is lost, against a plain Monte Carlo player.

use std::process::Command;
use std::time::Duration;

use oxo_judge::fuzzing::Random;
use oxo_judge::{Outcome, Player, Position, Square};

use crate::server::Server;
use crate::{Fallible, OXO, beside, pb};

const GAMES: u64 = 100;
/// For each of its moves.
const PLAYOUTS: usize = 300;
const DEADLINE: Duration = Duration::from_millis(300);

/// The move whose playouts end best for X.
fn monte_carlo_move(position: Position, random: &mut Random) -> Square {
    let moves: Vec<(Square, Position)> = position.moves().collect();
    let mut playout = |mut position: Position| loop {
        match position.outcome() {
            Some(Outcome::Win(winner)) => return if winner == Player::X { 1 } else { -1 },
            Some(Outcome::Draw) => return 0,
            None => {
                let square = Square { row: random.below(6) as u32, column: random.below(6) as u32 };
                position = position.play(square).unwrap_or(position);
            }
        }
    };
    let score =
        |(_, next): &&(Square, Position)| (0..PLAYOUTS).map(|_| playout(*next)).sum::<i32>();
    moves.iter().max_by_key(score).expect("the game goes on").0
}

async fn losses(program: &str) -> Fallible<u64> {
    let server = Server::start(Command::new(program).args(["serve", "--listen=127.0.0.1:0"]))?;
    let (mut client, mut losses) = (server.client().await?, 0);
    for seed in 0..GAMES {
        let (mut position, mut random) = (Position::start("6,6,4".parse()?), Random::new(seed));
        let mut game = pb::Game::default();
        while let Some(mover) = position.to_move() {
            let square = if mover == Player::X {
                monte_carlo_move(position, &mut random)
            } else {
                let size = Some(pb::BoardSize { rows: 6, columns: 6, line: 4 });
                let mut request = tonic::Request::new(pb::ReviewRequest {
                    games: vec![game.clone()],
                    size,
                    skip_grades: true,
                    ..Default::default()
                });
                request.set_timeout(DEADLINE);
                let reply = client.review(request).await?.into_inner().results[0]
                    .r#move
                    .ok_or("no reply")?;
                Square { row: reply.row - 1, column: reply.column - 1 }
            };
            game.moves.push(pb::Square { row: square.row + 1, column: square.column + 1 });
            position = position.play(square).ok_or("an illegal move")?;
        }
        losses += u64::from(position.outcome() == Some(Outcome::Win(Player::X)));
    }
    Ok(losses)
}

pub fn run() -> Fallible {
    for program in [OXO.to_owned()].into_iter().chain(beside()) {
        let losses = tokio::runtime::Runtime::new()?.block_on(losses(&program))?;
        println!("{program} lost {losses} of {GAMES} games as O on 6×6, K=4");
    }
    Ok(())
}
