//! The client, against a gateway that fails in the ways that gRPC describes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytes::Bytes;
use oxo_judge::{Answer, AsyncClient, Board, ClientError, Problem};
use prost::Message;

use crate::support::raw::framed;
use crate::support::*;

enum Fault {
    DiesInItsReply,
    Says(tonic::Code, Option<&'static str>),
}

/// Asks about 100 boards, and also says how many calls had any. `fault` gets a call's number and its count of boards.
async fn ask(fault: fn(usize, usize) -> Option<Fault>) -> (Result<(), ClientError>, usize) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, calls) =
        (listener.local_addr().unwrap().to_string(), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&calls);
    tokio::spawn(async move {
        let mut connection =
            h2::server::handshake(listener.accept().await.unwrap().0).await.unwrap();
        while let Some(Ok((request, respond))) = connection.accept().await {
            tokio::spawn(reply(request.into_body(), respond, Arc::clone(&counter), fault));
        }
    });
    let client = AsyncClient::connect(&address).await.unwrap();
    let answers =
        client.answer(Problem::Winner, &[".........".parse::<Board>().unwrap(); 100]).await;
    (answers.map(|all| assert_eq!(all, vec![Ok(Answer::Draw); 100])), calls.load(Relaxed))
}

async fn reply(
    mut body: h2::RecvStream,
    mut respond: h2::server::SendResponse<Bytes>,
    calls: Arc<AtomicUsize>,
    fault: fn(usize, usize) -> Option<Fault>,
) {
    let mut request = Vec::new();
    while let Some(data) = body.data().await {
        request.extend(data.unwrap());
    }
    let boards = pb::JudgeRequest::decode(&request[5..]).unwrap().boards.len();
    let fault = (boards > 0).then(|| fault(calls.fetch_add(1, Relaxed), boards)).flatten();
    if let Some(Fault::Says(code, pushback)) = fault {
        let mut head = tonic::Status::new(code, "no").into_http::<()>();
        if let Some(pushback) = pushback {
            head.headers_mut().insert("grpc-retry-pushback-ms", pushback.parse().unwrap());
        }
        return drop(respond.send_response(head, true));
    }
    let outcome = Some(pb::case_result::Outcome::Answer(pb::Answer::Draw.into()));
    let results = vec![pb::CaseResult { outcome, ..Default::default() }; boards];
    let message =
        framed(&pb::JudgeResponse { results, ..Default::default() }.encode_to_vec(), false);
    let head = http::Response::builder().header("content-type", "application/grpc").body(());
    let mut stream = respond.send_response(head.unwrap(), false).unwrap();
    if fault.is_some() {
        return stream.send_data(message[..20].to_vec().into(), true).unwrap();
    }
    stream.send_data(message.into(), false).unwrap();
    stream
        .send_trailers([("grpc-status".parse().unwrap(), 0.into())].into_iter().collect())
        .unwrap();
}

#[tokio::test]
async fn a_reply_that_breaks_off_is_asked_for_again_but_a_servers_own_fault_is_not() {
    assert_eq!(ask(|nth, _| (nth == 0).then_some(Fault::DiesInItsReply)).await, (Ok(()), 2));
    let (outcome, calls) = ask(|_, _| Some(Fault::Says(tonic::Code::Internal, None))).await;
    assert_eq!((outcome.unwrap_err().status(), calls), (Some("Internal"), 1));
}

#[tokio::test]
async fn a_batch_that_is_too_large_for_a_gateway_is_halved() {
    let fault =
        |_, boards| (boards > 30).then_some(Fault::Says(tonic::Code::ResourceExhausted, None));
    assert_eq!(ask(fault).await, (Ok(()), 2 + 4));
}

#[tokio::test]
async fn a_servers_pushback_is_obeyed() {
    let busy = |nth, _| (nth < 3).then_some(Fault::Says(tonic::Code::ResourceExhausted, Some("1")));
    assert_eq!(ask(busy).await, (Ok(()), 4));
    let (outcome, calls) =
        ask(|_, _| Some(Fault::Says(tonic::Code::Unavailable, Some("-1")))).await;
    assert_eq!((outcome.is_err(), calls), (true, 1));
}

#[test]
fn probes_that_queue_behind_calls_do_not_make_a_server_frozen() {
    let server = Server::start(&["--max-streams-per-connection=1", "--search-time=9"]);
    // A quick machine finds this game's value in that time, but its length takes over ten minutes.
    let flags = format!("analyze --size=4x16 --line=4 --plies --server={}", server.address);
    let ran = oxo(&words(&flags), ".".repeat(64));
    assert!(ran.stdout.contains("in-progress") && ran.stdout.ends_with(",,,\n"), "{ran:?}");
    assert_eq!(server.metric(r#"oxo_calls_total{method="Analyze",status="Cancelled"}"#), 0.0);
}
