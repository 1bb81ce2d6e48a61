//! Streams the boards of a file to an Oxo server, and prints who wins each.
//!
//!     echo XOBBBBBBB | cargo run --example client -- 127.0.0.1:50051

#![allow(clippy::print_stdout)]

use std::error::Error;

use futures_util::{StreamExt, stream};
use oxo_judge::{AsyncClient, Board, Problem};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let server = std::env::args().nth(1).unwrap_or("127.0.0.1:50051".into());
    let client = AsyncClient::connect(&server).await?;
    let lines = std::io::stdin().lines().collect::<Result<Vec<_>, _>>()?;
    let boards: Vec<_> = lines.iter().map(|line| line.parse::<Board>()).collect();

    // The client sends them in batches, and sends a batch again if its call is lost.
    let sound_boards: Vec<Board> = boards.iter().flatten().copied().collect();
    let mut answers = client.answer_stream(Problem::Winner, stream::iter(sound_boards));
    for board in &boards {
        match board {
            Err(why) => println!("rejected [{}] {}", why.code(), why.message()),
            Ok(_) => match answers.next().await.ok_or("each board has an answer")?? {
                Ok(answer) => println!("{answer}"),
                Err(why) => println!("{why}"),
            },
        }
    }
    Ok(())
}
