//! The RPCs, through a stock client and a real server.

use pb::Answer::{Draw, Invalid, Unspecified, Valid, XWins};
use prost::Message;
use tonic::Code;
use tonic_types::StatusExt;

use crate::support::*;

fn violated_field(status: &tonic::Status) -> String {
    assert_eq!(status.code(), Code::InvalidArgument, "{status}");
    status.get_details_bad_request().unwrap().field_violations.remove(0).field
}

#[tokio::test]
async fn both_samples_give_their_answers_through_all_three_rpcs() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let finals = [Invalid, Valid, Invalid, Valid, Valid, Invalid, Invalid, Invalid];
    for (problem, input, output, expected) in [
        (pb::Problem::Winner, WINNER_IN, WINNER_OUT, &[XWins, Draw][..]),
        (pb::Problem::FinalState, FINAL_IN, FINAL_OUT, &finals),
    ] {
        let boards: Vec<_> = input.lines().filter(|line| line.len() == 9).collect();
        let response = client
            .judge(pb::JudgeRequest { id: "é".into(), ..batch(problem, &boards) })
            .await
            .unwrap()
            .into_inner();
        assert_eq!((answers(&response).as_slice(), response.id.as_str()), (expected, "é"));

        let requests: Vec<_> = boards.iter().map(|board| batch(problem, &[board])).collect();
        let (responses, status) =
            drain(client.judge_stream(tokio_stream::iter(requests)).await.unwrap().into_inner())
                .await;
        assert_eq!(responses.iter().flat_map(answers).collect::<Vec<_>>(), expected);
        assert!(status.is_none());

        let text = pb::JudgeTextRequest {
            chunk: Some(pb::judge_text_request::Chunk::Text(input.into())),
            ..Default::default()
        };
        let (responses, status) = judge_text(&mut client, vec![text]).await;
        assert_eq!((joined_output(&responses).as_str(), responses[0].problem()), (output, problem));
        assert!(status.is_none());
    }
}

#[tokio::test]
async fn a_client_that_waits_gets_headers_and_then_each_answer_before_it_sends_more() {
    let server = Server::start(&[]);
    let (sender, mut responses) = open_stream(&mut server.client().await).await.unwrap();
    for (board, answer) in [("XOBBBBBBB", XWins), ("nonsense", Unspecified), ("BBBBBBBBB", Draw)] {
        sender.send(winner(&[board])).await.unwrap();
        assert_eq!(answers(&responses.message().await.unwrap().unwrap()), [answer]);
    }
    drop(sender);
    assert_eq!(responses.message().await.unwrap(), None);
}

#[tokio::test]
async fn a_bad_request_ends_the_call_after_the_answers_before_it() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let good = winner(&["XOBBBBBBB"]);
    for (field, bad) in [
        ("problem", pb::JudgeRequest { problem: 0, ..good.clone() }),
        ("problem", pb::JudgeRequest { problem: 7, ..good.clone() }),
        ("boards", winner(&["XOBBBBBBB"; 4097])),
        ("boards", winner(&vec![""; 2_000_000])),
        ("boards", pb::JudgeRequest { explain: true, ..winner(&["XOBBBBBBB"; 257]) }),
        ("id", pb::JudgeRequest { id: "i".repeat(257), ..good.clone() }),
        (
            "size",
            pb::JudgeRequest {
                size: Some(pb::BoardSize { rows: 9, columns: 9, line: 5 }),
                ..good.clone()
            },
        ),
        ("search_seconds", pb::JudgeRequest { search_seconds: f64::NAN, ..good.clone() }),
    ] {
        assert_eq!(violated_field(&client.judge(bad.clone()).await.unwrap_err()), field);
        // On a stream, a later message may leave the problem out.
        let problem = if bad.problem == 0 { 7 } else { bad.problem };
        let requests =
            tokio_stream::iter([good.clone(), pb::JudgeRequest { problem, ..bad }, good.clone()]);
        let (responses, status) =
            drain(client.judge_stream(requests).await.unwrap().into_inner()).await;
        assert_eq!((responses.len(), violated_field(&status.unwrap())), (1, field.into()));
    }
}

#[tokio::test]
async fn the_largest_replies_fit_a_default_client() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let wordy = "\u{10ffff}".repeat(200);
    let response = client
        .judge(pb::JudgeRequest { id: "i".repeat(256), ..winner(&[wordy.as_str(); 4096]) })
        .await
        .unwrap()
        .into_inner();
    assert_eq!(response.results.len(), 4096);
    assert!(response.results[0].encoded_len() <= 768);

    let boards = 400_000;
    let file = pb::JudgeTextRequest {
        structured: true,
        ..chunk(format!("{boards}\n{}", "BBBBBBBBB\n".repeat(boards)))
    };
    let (responses, status) = judge_text(&mut client, vec![file]).await;
    assert!(status.is_none() && joined_output(&responses) == CAT.repeat(boards));
    assert_eq!(responses.iter().map(|response| response.cases.len()).sum::<usize>(), boards);
}

#[tokio::test]
async fn a_fault_in_a_long_upload_comes_after_every_earlier_answer_and_before_the_status() {
    let server = Server::start(&[]);
    let good = || std::iter::repeat_n(chunk("XO.OX...X\n".repeat(5_000)), 40);
    let messages = good().chain([chunk(""), chunk("X0"), chunk("\n")]).chain(good()).collect();
    let (responses, status) = judge_text(&mut server.client().await, messages).await;
    assert!(joined_output(&responses) == "valid\n".repeat(200_000));
    let (last, earlier) = responses.split_last().unwrap();
    assert!(
        earlier.iter().all(|response| !response.output.is_empty() && response.rejection.is_none())
    );
    assert_eq!(last.rejection.as_ref().unwrap().line, 200_001);
    assert_eq!(
        status.unwrap().message(),
        "line 200001, column 2: expected X, O or '.', found '0' [bad-square]"
    );
}

#[tokio::test]
async fn later_chunks_may_repeat_the_options_but_not_change_them() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let with = |problem: pb::Problem, text| pb::JudgeTextRequest {
        problem: problem.into(),
        ..chunk(text)
    };
    let first = with(pb::Problem::Winner, "2\nXOBBBBBBB\n");
    let (responses, status) =
        judge_text(&mut client, vec![first.clone(), with(pb::Problem::Winner, "BBBBBBBBB\n")])
            .await;
    assert!(status.is_none() && joined_output(&responses) == WINNER_OUT);
    for (field, later) in [
        ("problem", with(pb::Problem::FinalState, "")),
        ("strict", pb::JudgeTextRequest { strict: true, ..chunk("") }),
        ("structured", pb::JudgeTextRequest { structured: true, ..chunk("") }),
        ("search_seconds", pb::JudgeTextRequest { search_seconds: 1.0, ..chunk("") }),
        (
            "size",
            pb::JudgeTextRequest {
                size: Some(pb::BoardSize { rows: 4, columns: 4, line: 0 }),
                ..chunk("")
            },
        ),
    ] {
        let (responses, status) = judge_text(&mut client, vec![first.clone(), later]).await;
        assert_eq!(
            (joined_output(&responses), violated_field(&status.unwrap())),
            (X_WINS.into(), field.into())
        );
    }
}

#[tokio::test]
async fn validate_reports_faults_as_a_result() {
    let server = Server::start(&[]);
    let mut client = server.client().await;
    let mut validate = async |input: &str, chunk_length| {
        let message = |data: &[u8]| pb::ValidateRequest {
            chunk: Some(pb::validate_request::Chunk::Data(data.into())),
            ..Default::default()
        };
        let messages: Vec<_> = input.as_bytes().chunks(chunk_length).map(message).collect();
        client.validate(tokio_stream::iter(messages)).await.unwrap().into_inner()
    };
    let valid = validate(FINAL_IN, 1).await;
    assert_eq!((valid.valid, valid.problem(), valid.boards), (true, pb::Problem::FinalState, 8));
    let faulty = validate(&"xO.OX...X\n".repeat(150), 7).await;
    assert_eq!((faulty.valid, faulty.faults.len(), faulty.fault_count), (false, 100, 151));
    assert_eq!(validate("", 1).await.faults[0].code, "no-boards");
    assert_eq!(validate(&"X".repeat(1 << 20), 4096).await.faults[0].code, "line-too-long");
}

#[tokio::test]
async fn a_client_that_sends_small_messages_and_reads_late_loses_nothing() {
    const MESSAGES: usize = 100_000;
    let server = Server::start(&[]);
    let mut client = Client::new(
        server.endpoint().initial_stream_window_size(16 << 10).connect().await.unwrap(),
    );
    let (sender, responses) = open_stream(&mut client).await.unwrap();
    let (stalled, is_stalled) = tokio::sync::oneshot::channel();
    tokio::spawn(async move {
        let mut stalled = Some(stalled);
        for id in 0..MESSAGES {
            if tokio::time::timeout(std::time::Duration::from_millis(300), sender.reserve())
                .await
                .is_err()
            {
                stalled.take().map(|stalled| stalled.send(()));
            }
            sender
                .send(pb::JudgeRequest { id: id.to_string(), ..winner(&["XOBBBBBBB"]) })
                .await
                .unwrap();
            // Lets each message leave in a frame of its own.
            tokio::task::yield_now().await;
        }
    });
    is_stalled.await.expect("backpressure reaches the sender");
    let (responses, status) = drain(responses).await;
    assert!(status.is_none(), "{status:?}");
    assert!(responses.iter().map(|response| response.id.parse()).eq((0..MESSAGES).map(Ok)));
}
