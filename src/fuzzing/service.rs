//! Any sequence of messages, well formed or not, through the real handlers: one result for each
//! board, in order, equal to the library's.

use std::time::Duration;

use arbitrary::{Arbitrary, Unstructured};
use bytes::{BufMut, Bytes};
use futures_util::StreamExt;
use http_body::Frame;
use prost::Message;
use tonic::codec::{Codec, Streaming};
use tonic::codegen::Service as _;
use tonic::{Code, Status};

use super::observe::{self, assert_safe_to_print};
use crate::game::Size;
use crate::grpc::pb::judge_service_server::JudgeServiceServer;
use crate::grpc::pb::{self, case_result::Outcome, judge_text_request::Chunk};
use crate::grpc::{convert, service::Service};
use crate::judge::{Engine, Validator};
use crate::problem::Problem;
use crate::solver::{Budget, Solver};
use crate::text::{ReadOptions, read_case};

#[derive(Arbitrary, Debug)]
enum Call<'a> {
    Batches {
        is_unary: bool,
        messages: Vec<BatchMessage<'a>>,
    },
    File {
        options: u8,
        chunks: Vec<&'a [u8]>,
    },
    /// Only has to end with a status.
    Raw {
        method: u8,
        messages: Vec<&'a [u8]>,
    },
}

#[derive(Arbitrary, Debug)]
pub(super) enum BatchMessage<'a> {
    Raw(&'a [u8]),
    Typed { options: u8, explain: bool, id: &'a str, boards: Vec<BoardText<'a>>, is_repeated: bool },
}

#[derive(Arbitrary, Debug)]
pub(super) enum BoardText<'a> {
    Squares([u8; 9]),
    Any(&'a str),
}

impl BatchMessage<'_> {
    pub fn encode(&self) -> Vec<u8> {
        let (options, explain, id, boards, is_repeated) = match self {
            BatchMessage::Raw(bytes) => return bytes.to_vec(),
            BatchMessage::Typed { options, explain, id, boards, is_repeated } => {
                (observe::options(*options), *explain, id, boards, *is_repeated)
            }
        };
        let letters = if options.problem == Some(Problem::Winner) { b"BBXO" } else { b"..XO" };
        let spell = |board: &BoardText<'_>| match board {
            BoardText::Any(text) => (*text).to_owned(),
            BoardText::Squares(squares) => {
                let squares = squares.iter().cycle().take(options.size.squares() as usize);
                squares.map(|&square| char::from(letters[usize::from(square % 4)])).collect()
            }
        };
        let count = if is_repeated && explain { 257 } else { boards.len() };
        let request = pb::JudgeRequest {
            problem: convert::problem(options.problem),
            strict: options.strict,
            size: Some(convert::size(options.size)),
            boards: boards.iter().cycle().take(count).map(spell).collect(),
            id: (*id).to_owned(),
            explain,
            search_seconds: 0.0,
        };
        request.encode_to_vec()
    }
}

/// Checks one input.
pub fn check(data: &[u8]) {
    match Call::arbitrary_take_rest(Unstructured::new(data)) {
        Ok(Call::Batches { is_unary, messages }) => {
            let messages: Vec<_> = messages.iter().map(BatchMessage::encode).collect();
            match messages.first() {
                Some(first) if is_unary => check_batches("Judge", std::slice::from_ref(first)),
                _ => check_batches("JudgeStream", &messages),
            }
        }
        Ok(Call::File { options, chunks }) => check_file(observe::options(options), &chunks),
        Ok(Call::Raw { method, messages }) => {
            let methods = ["JudgeText", "Validate", "Check"];
            let messages: Vec<_> = messages.into_iter().map(Vec::from).collect();
            let (_, code) = call::<()>(methods[usize::from(method) % methods.len()], &messages);
            assert_ne!(code, Code::Unknown);
        }
        Err(_) => {}
    }
}

fn check_batches(method: &str, messages: &[Vec<u8>]) {
    let (responses, code) = call::<pb::JudgeResponse>(method, messages);
    let mut responses = responses.into_iter();
    for message in messages {
        // The generated message, which shares no decoding code of ours with the service's.
        let Ok(request) = pb::JudgeRequest::decode(message.as_slice()) else {
            return assert_eq!((responses.len(), code), (0, Code::Internal));
        };
        let Some(options) = acceptable(&request) else {
            return assert_eq!((responses.len(), code), (0, Code::InvalidArgument));
        };
        let response = responses.next().expect("a response for each request");
        assert_eq!((&response.id, response.results.len()), (&request.id, request.boards.len()));
        for (board, result) in request.boards.iter().zip(response.results) {
            assert_eq!(
                result.explanation.is_some(),
                request.explain && matches!(result.outcome, Some(Outcome::Answer(_)))
            );
            check_result(board, options, result.outcome.expect("every result has an outcome"));
        }
    }
    assert_eq!((responses.len(), code), (0, Code::Ok));
}

fn acceptable(request: &pb::JudgeRequest) -> Option<ReadOptions> {
    let size = request.size.map_or(Ok(Size::CLASSIC), |size| {
        Size::new(size.rows, size.columns, if size.line == 0 { 3 } else { size.line })
    });
    let fits = request.boards.len() <= if request.explain { 256 } else { 4096 };
    let options = ReadOptions {
        problem: Some(convert::problem_from(request.problem)?),
        strict: request.strict,
        size: size.ok()?,
    };
    (fits && request.id.len() <= 256 && request.search_seconds >= 0.0).then_some(options)
}

fn engine() -> Engine {
    Engine::new(Solver::with_table_size(1 << 16))
}

fn check_result(text: &str, options: ReadOptions, outcome: Outcome) {
    let problem = options.problem.expect("a batch names its problem");
    match (read_case(text, options), outcome) {
        (Err(expected), Outcome::Rejection(found)) => {
            assert!(found.encoded_len() <= 768);
            assert_safe_to_print(&expected);
            assert_eq!(convert::diagnostic_from(*found), expected);
        }
        (Ok(_), Outcome::Undecided(_)) => assert!(problem.needs_search(options.size)),
        (Ok(board), Outcome::Answer(found)) => {
            assert_eq!(
                engine().answer(problem, board, &Budget::unlimited()).map(convert::answer),
                Ok(found)
            );
        }
        mismatch => panic!("{mismatch:?}"),
    }
}

fn check_file(options: ReadOptions, chunks: &[&[u8]]) {
    let (problem, size) = (convert::problem(options.problem), Some(convert::size(options.size)));
    let data = || chunks.iter().map(|chunk| Bytes::copy_from_slice(chunk));
    let first = pb::JudgeTextRequest {
        problem,
        size,
        strict: options.strict,
        structured: true,
        ..Default::default()
    };
    let later = data()
        .map(|data| pb::JudgeTextRequest { chunk: Some(Chunk::Data(data)), ..Default::default() });
    let messages: Vec<_> =
        [first].into_iter().chain(later).map(|message| message.encode_to_vec()).collect();
    let (responses, code) = call::<pb::JudgeTextResponse>("JudgeText", &messages);

    let expected = observe::read(options, &chunks.concat());
    let cases: Vec<_> = responses.iter().flat_map(|response| &response.cases).collect();
    let mut output = String::new();
    for (found, case) in cases.iter().zip(&expected.cases) {
        let answer = engine()
            .answer(case.problem, case.board, &Budget::unlimited())
            .expect("the parser admitted it");
        assert_eq!(**found, convert::judged_case(case, answer));
        output += &format!("{answer}\n");
    }
    assert_eq!(
        responses.iter().map(|response| response.output.as_str()).collect::<String>(),
        output
    );
    if code != Code::ResourceExhausted {
        let rejection =
            responses.last().and_then(|last| last.rejection.clone()).map(convert::diagnostic_from);
        let warnings = responses
            .iter()
            .flat_map(|response| response.warnings.clone())
            .map(convert::diagnostic_from);
        assert_eq!(code, if expected.fault.is_some() { Code::InvalidArgument } else { Code::Ok });
        assert_eq!(
            (cases.len(), warnings.collect(), rejection),
            (expected.cases.len(), expected.warnings, expected.fault)
        );
    }

    let message = |data| pb::ValidateRequest {
        problem,
        size,
        chunk: Some(pb::validate_request::Chunk::Data(data)),
    };
    let messages: Vec<_> =
        data().chain([Bytes::new()]).map(|data| message(data).encode_to_vec()).collect();
    let mut validator = Validator::new(options.problem, options.size);
    validator.feed(&chunks.concat());
    assert_eq!(
        call("Validate", &messages),
        (vec![convert::validation(validator.finish())], Code::Ok)
    );
}

/// `message` with gRPC's five-byte prefix.
pub(super) fn framed(message: &[u8], is_compressed: bool) -> Vec<u8> {
    let mut frame = vec![u8::from(is_compressed)];
    frame.put_u32(message.len() as u32);
    frame.extend(message);
    frame
}

/// Calls the service with no network, and returns its messages and its status.
fn call<T: Message + Default + 'static>(method: &str, messages: &[Vec<u8>]) -> (Vec<T>, Code) {
    let frames: Vec<_> = messages
        .iter()
        .map(|message| Ok::<_, Status>(Frame::data(Bytes::from(framed(message, false)))))
        .collect();
    let body = http_body_util::StreamBody::new(futures_util::stream::iter(frames));
    let request = http::Request::post(format!("/oxo.v1.JudgeService/{method}"))
        .body(body)
        .expect("the path is valid");
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .expect("a runtime starts");
    runtime.block_on(async {
        let service = Service::unobserved(engine(), Duration::from_millis(2));
        let Ok(response) = JudgeServiceServer::new(service).call(request).await;
        if let Some(status) = Status::from_header_map(response.headers()) {
            return (Vec::new(), status.code());
        }
        let decoder = tonic_prost::ProstCodec::<(), T>::new().decoder();
        let mut stream = Streaming::new_response(
            decoder,
            response.into_body(),
            http::StatusCode::OK,
            None,
            None,
        );
        let mut responses = Vec::new();
        loop {
            match stream.next().await {
                Some(Ok(response)) => responses.push(response),
                Some(Err(status)) => return (responses, status.code()),
                None => return (responses, Code::Ok),
            }
        }
    })
}
