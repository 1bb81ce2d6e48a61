//! The time and memory of `oxo review` on every game of 3×3, and on ten times as many.

use std::process::Command;

use oxo_judge::{Position, Size, Square};

use crate::measure::{alternating, child_cpu_seconds, peak_megabytes_of};
use crate::{Fallible, OXO};

type Spell = fn(&Square) -> String;

const NOTATIONS: [(&str, Spell); 5] = [
    ("name", Square::to_string),
    ("index0", |square| (3 * square.row + square.column).to_string()),
    ("index1", |square| (3 * square.row + square.column + 1).to_string()),
    ("pair0", |square| format!("{},{}", square.row, square.column)),
    ("pair1", |square| format!("({}, {})", square.row + 1, square.column + 1)),
];

fn add_games(position: Position, moves: &mut Vec<Square>, games: &mut Vec<Vec<Square>>) {
    games.extend(position.outcome().map(|_| moves.clone()));
    for (square, next) in position.moves() {
        moves.push(square);
        add_games(next, moves, games);
        moves.pop();
    }
}

pub fn run() -> Fallible {
    let mut games = Vec::new();
    add_games(Position::start(Size::CLASSIC), &mut Vec::new(), &mut games);
    println!(
        "\n| {} games | CPU: as CSV | As JSON | Peak memory: once, ten times over |\n|---|--:|--:|--:|",
        games.len()
    );
    let file = tempfile::NamedTempFile::new()?;
    for (notation, spell) in NOTATIONS {
        let line = |game: &Vec<Square>| game.iter().map(spell).collect::<Vec<_>>().join(" ") + "\n";
        let input: String = games.iter().map(line).collect();
        std::fs::write(&file, &input)?;
        let arguments = ["review", "--notation", notation];
        let seconds = |format: &str| {
            child_cpu_seconds(Command::new(OXO).args(arguments).arg(format).arg(file.path()))
        };
        println!(
            "| `{notation}` | {:.2} s | {:.2} s | {:.1} MB, {:.1} MB |",
            seconds("--format=csv")?,
            seconds("--format=json")?,
            peak_megabytes_of(&arguments, input.as_bytes())?,
            peak_megabytes_of(&arguments, input.repeat(10).as_bytes())?,
        );
    }
    compare_a_row_for_each_move(&games)
}

/// Both commands read the same log, in which each row has its board too.
fn compare_a_row_for_each_move(games: &[Vec<Square>]) -> Fallible {
    let log = |copies: usize| {
        let mut log = String::from("game,player,board,move\n");
        for (id, game) in games.iter().cycle().take(copies * games.len()).enumerate() {
            let mut position = Position::start(Size::CLASSIC);
            for &square in game {
                let mover = position.to_move().expect("the game goes on");
                log += &format!("{id},{mover},{},{square}\n", position.board());
                position = position.play(square).expect("the move is legal");
            }
        }
        log
    };
    let (file, once) = (tempfile::NamedTempFile::new()?, log(1));
    std::fs::write(&file, &once)?;
    let review = ["review", "--game-column=game", "--played=move", "--to-move-column=player"];
    let commands = [&review[..], &["analyze", "--played=move"]];
    let [ours, theirs] = alternating(5, |contender| {
        child_cpu_seconds(Command::new(OXO).args(commands[contender]).arg(file.path()))
    })?;
    println!(
        "\n{} rows of one move: `review` {ours:.2} s, `analyze --played` {theirs:.2} s, ratio {:.2}. Peak {:.1} MB, and {:.1} MB for five times as many games.",
        once.lines().count() - 1,
        ours / theirs,
        peak_megabytes_of(&review, once.as_bytes())?,
        peak_megabytes_of(&review, log(5).as_bytes())?,
    );
    Ok(())
}
