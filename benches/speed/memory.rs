//! The server's memory with every stream that it allows stalled on the largest messages.

use std::time::Duration;

use crate::Fallible;
use crate::load::costliest;
use crate::measure::take_peak_megabytes;
use crate::raw_call::{self, frame};
use crate::server::Server;

const CONNECTIONS: usize = 8;
const STREAMS_EACH: usize = 128;
const STALL: Duration = Duration::from_secs(8);
const REST: Duration = Duration::from_secs(3);

pub fn run() -> Fallible {
    println!(
        "\n| `--max-memory` | Messages | Peak | {REST:?} after the clients leave |\n|---|---|--:|--:|"
    );
    for limit in ["1G", "256M"] {
        for (name, is_gzipped) in [("plain", false), ("gzipped", true)] {
            let server = Server::oxo(&["--max-memory", limit])?;
            // The connections close with the runtime.
            tokio::runtime::Runtime::new()?.block_on(stall(&server, is_gzipped))?;
            std::thread::sleep(REST);
            let peak = take_peak_megabytes(server.process.id())?;
            let now = take_peak_megabytes(server.process.id())?;
            println!("| {limit} | {name} | {peak:.0} MB | {now:.0} MB |");
        }
    }
    Ok(())
}

async fn stall(server: &Server, is_gzipped: bool) -> Fallible {
    let (message, mut calls) = (frame(&costliest(), is_gzipped)?, Vec::new());
    for _ in 0..CONNECTIONS {
        let connection = raw_call::connect(server).await?;
        for _ in 0..STREAMS_EACH {
            let (response, mut requests) =
                raw_call::open(connection.clone(), "JudgeStream", None).await?;
            // The server may already have refused the call.
            let _ = (0..4).try_for_each(|_| requests.send_data(message.clone(), false));
            calls.push((response, requests));
        }
    }
    tokio::time::sleep(STALL).await;
    Ok(())
}
