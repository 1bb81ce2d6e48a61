//! The command line as a client of a server.

use std::io::Write;

use crate::support::*;

#[test]
fn the_command_line_sends_smaller_batches_to_a_server_with_small_limits() {
    let server = Server::start(&["--max-message-size=16K", "--max-streams-per-connection=1"]);
    let input = "XO.OX...X\n.........\n".repeat(10_000) + "end\n";
    for command in ["judge", "analyze"] {
        assert!(oxo(&[command, "--server", &server.address], &input) == oxo(&[command], &input));
    }
}

#[tokio::test]
async fn the_loss_of_the_only_server_is_named_and_so_is_the_incomplete_output() {
    let server = Server::start(&["--search-time=1000"]);
    let flags = ["judge", "--size=8x8", "--line=5", "--server", &server.address];
    let child = command(&flags).spawn().unwrap();
    write!(
        child.stdin.as_ref().unwrap(),
        "2\nXXXXBBBBOOOO{}\n{}\n",
        "B".repeat(52),
        "B".repeat(64)
    )
    .unwrap();
    server.wait_for_metric(r#"oxo_cases_total{answer="x-wins"}"#, 1.0).await;
    drop(server);
    let ran = finish(child);
    assert!(
        ran.status == 3
            && ran.stderr.contains("was lost")
            && ran.stderr.contains("incomplete")
            && !ran.stderr.contains("https"),
        "{ran:?}"
    );
}

#[test]
fn a_bad_port_is_wrong_usage() {
    for address in
        ["127.0.0.1:99999", "127.0.0.1:0", "127.0.0.1:", "127.0.0.1:http", "user@127.0.0.1:1"]
    {
        let ran = oxo(&["judge", "--server", address], WINNER_IN);
        assert!(ran.status == 2 && ran.stderr.contains("a port from 1 to 65535"), "{ran:?}");
    }
}
