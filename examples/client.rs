//! Streams `winner` boards from standard input to an Oxo server, and prints a line for each.
//!
//!     echo XOBBBBBBB | cargo run --example client -- http://127.0.0.1:50051

#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::error::Error;
use std::time::Duration;

use pb::case_result::Outcome;
use pb::judge_service_client::JudgeServiceClient;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status};

// In a project of your own, generate this from the output of `oxo proto` with tonic-prost-build.
mod pb {
    include!(concat!(env!("OUT_DIR"), "/stock/oxo.v1.rs"));
}

const BOARDS_PER_MESSAGE: usize = 1000;
const ATTEMPTS: u32 = 8;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let url = std::env::args().nth(1).unwrap_or("http://127.0.0.1:50051".into());
    let mut client = JudgeServiceClient::new(Endpoint::from_shared(url)?.connect_lazy());
    let boards = std::io::stdin().lines().collect::<Result<Vec<_>, _>>()?;
    let batch = |(id, boards): (usize, &[String])| pb::JudgeRequest {
        id: id.to_string(),
        problem: pb::Problem::Winner.into(),
        boards: boards.to_vec(),
        ..Default::default()
    };
    let batches: Vec<_> = boards.chunks(BOARDS_PER_MESSAGE).enumerate().map(batch).collect();

    // The server keeps nothing between calls, so a new one just starts at the first unanswered id.
    let (mut next_id, mut attempt) = (0, 1);
    while let Err(status) = judge_from(&mut client, &batches, &mut next_id).await {
        // tonic reports a connection that broke in mid-call as UNKNOWN, with the cause attached.
        let is_passing = status.code() == Code::Unavailable || status.source().is_some();
        if !is_passing || attempt == ATTEMPTS {
            return Err(status.into());
        }
        eprintln!("{}; resuming at batch {next_id}", status.message());
        tokio::time::sleep(Duration::from_millis(100 << attempt)).await;
        attempt += 1;
    }
    Ok(())
}

async fn judge_from(
    client: &mut JudgeServiceClient<Channel>,
    batches: &[pb::JudgeRequest],
    next_id: &mut usize,
) -> Result<(), Status> {
    let unanswered = Vec::from(&batches[*next_id..]);
    let mut responses = client.judge_stream(tokio_stream::iter(unanswered)).await?.into_inner();
    while let Some(response) = responses.message().await? {
        let id: usize =
            response.id.parse().map_err(|_| Status::internal("the id came back changed"))?;
        for result in response.results {
            match result.outcome {
                Some(Outcome::Answer(answer)) => {
                    println!("{}", pb::Answer::try_from(answer).unwrap_or_default().as_str_name())
                }
                Some(Outcome::Rejection(why)) => {
                    println!("rejected [{}] {}", why.code, why.message)
                }
                _ => println!("undecided"),
            }
        }
        *next_id = id + 1;
    }
    Ok(())
}
