//! Calls of every RPC through the real gate and handlers. Each ends with exactly the status that the
//! API promises, after one result for each board, in order, equal to the library's.

use std::sync::Arc;

use arbitrary::Arbitrary;
use bytes::Bytes;
use prost::Message;
use tokio::runtime::Runtime;
use tonic::Code;
use tonic_reflection::pb::v1 as reflection;

use super::inputs::{Amount, Options, Text};
use super::observe::{self, assert_safe_to_print};
use super::wire::{self, Authorization, BatchMessage, MESSAGE_BYTES, framed, gzip};
use crate::game::{Board, First, Player, Size};
use crate::grpc::messages::pb::{
    self, case_result::Outcome, check_request, judge_text_request::Chunk,
};
use crate::grpc::messages::{convert, health_pb};
use crate::grpc::transport::{State, in_memory};
use crate::judge::{CheckOptions, Engine, Validator};
use crate::problem::AnalyzeOptions;
use crate::solver::Budget;
use crate::text::{Diagnostic, ReadOptions, Tolerance, read_case};

thread_local! {
    /// Kept from one input to the next, because they are slow to build.
    static WORLD: (Runtime, Arc<State>, Engine) = {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        (runtime.expect("a runtime starts"), wire::server(), wire::engine())
    };
}

/// A call, and how it travels.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    wire: Wire,
    call: Call<'a>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
struct Wire {
    /// The right token, unless this says otherwise.
    authorization: Option<Authorization>,
    is_gzipped: bool,
    /// The body arrives in pieces of one more than this.
    piece: Option<Amount>,
    /// The first message is filled to this size.
    padded_to: Option<Amount>,
}

#[derive(Arbitrary, Debug)]
enum Call<'a> {
    Batches {
        is_analyze: bool,
        first: BatchMessage<'a>,
        stream: Option<Box<[Option<BatchMessage<'a>>; 2]>>,
    },
    File {
        is_validate: bool,
        is_structured: bool,
        options: Options,
        changes: Option<Options>,
        chunk: Amount,
        text: Text<'a>,
    },
    Check {
        options: Options,
        input: Text<'a>,
        output: Text<'a>,
    },
    Health {
        is_list: bool,
        service: u8,
    },
    Reflection {
        is_alpha: bool,
        symbols: [u8; 2],
    },
    /// Any bytes as one message.
    Raw {
        method: u8,
        message: &'a [u8],
    },
}

/// Checks one input.
pub fn check(Input { wire, call }: Input<'_>) {
    match call {
        Call::Batches { is_analyze, first, stream } => {
            let messages =
                [&first].into_iter().chain(stream.iter().flat_map(|later| later.iter()).flatten());
            let messages: Vec<_> = messages.map(|message| message.encode(is_analyze)).collect();
            match (is_analyze, stream.is_some()) {
                (false, is_stream) => {
                    check_judge(wire, if is_stream { "JudgeStream" } else { "Judge" }, &messages)
                }
                (true, is_stream) => check_analyze(
                    wire,
                    if is_stream { "AnalyzeStream" } else { "Analyze" },
                    &messages,
                ),
            }
        }
        Call::File { is_validate, is_structured, options, changes, chunk, text } => {
            let text = text.expand(MESSAGE_BYTES);
            // Some tens of chunks at most, so that a large file is still quick.
            let chunks = text
                .chunks((chunk.up_to(MESSAGE_BYTES / 2) + 1).max(text.len() / 24))
                .map(Bytes::copy_from_slice);
            match is_validate {
                true => check_validate(wire, options.0, chunks, &text),
                false => check_text(wire, options.0, is_structured, changes, chunks, &text),
            }
        }
        Call::Check { options, input, output } => {
            check_check(wire, options.0, input.expand(8 << 10), output.expand(8 << 10))
        }
        Call::Health { is_list, service } => check_health(wire, is_list, service),
        Call::Reflection { is_alpha, symbols } => check_reflection(wire, is_alpha, symbols),
        Call::Raw { method, message } => {
            let (wire, messages) = (Wire { padded_to: None, ..wire }, [message.to_vec()]);
            match ["Judge", "Analyze", "JudgeText", "Validate", "Check", "Guess"]
                [usize::from(method % 6)]
            {
                "Judge" => check_judge(wire, "Judge", &messages),
                "Analyze" => check_analyze(wire, "Analyze", &messages),
                method => {
                    let expected =
                        [Code::Ok, Code::Internal, Code::InvalidArgument, Code::ResourceExhausted];
                    let code = wire.judge::<()>(method, &messages).map(|(_, code)| code);
                    assert!(code.is_none_or(|code| if method == "Guess" {
                        code == Code::Unimplemented
                    } else {
                        expected.contains(&code)
                    }));
                }
            }
        }
    }
}

impl Wire {
    fn judge<T: Message + Default>(
        self,
        method: &str,
        messages: &[Vec<u8>],
    ) -> Option<(Vec<T>, Code)> {
        self.call(&format!("/oxo.v1.JudgeService/{method}"), MESSAGE_BYTES, messages)
    }

    /// The responses and the status, unless the call had to be refused for its token or its size.
    fn call<T: Message + Default>(
        self,
        path: &str,
        limit: usize,
        messages: &[Vec<u8>],
    ) -> Option<(Vec<T>, Code)> {
        let mut messages = messages.to_vec();
        wire::pad(&mut messages[0], self.padded_to.map_or(0, |length| length.up_to(limit)));
        let pack = |message: &Vec<u8>| {
            if self.is_gzipped { framed(&gzip(message), true) } else { framed(message, false) }
        };
        let body = messages.iter().map(pack).collect::<Vec<_>>().concat();
        let mut request = http::Request::post(path);
        let authorization = self.authorization.unwrap_or(Authorization::Right);
        if let Some(header) = authorization.header() {
            request = request.header("authorization", header);
        }
        if self.is_gzipped {
            request = request.header("grpc-encoding", "gzip");
        }
        let request = request.body(body.as_slice()).expect("the path and headers are valid");
        let piece = self.piece.map_or(usize::MAX, |piece| (piece.0 + 1).max(body.len() / 64));
        let (reply, code) = WORLD.with(|(runtime, server, _)| {
            let answered = runtime.block_on(in_memory::call(server, request, piece));
            assert_eq!(server.bytes_held(), 0, "an ended call is still on the books");
            answered
        });
        if !authorization.is_right() && !path.contains("health") {
            assert_eq!((reply.len(), code), (0, Code::Unauthenticated));
            return None;
        } else if messages[0].len() > limit && !path.ends_with("Guess") {
            assert_eq!(
                (reply.len(), code),
                (0, if self.is_gzipped { Code::ResourceExhausted } else { Code::OutOfRange })
            );
            return None;
        } else if messages.iter().any(|message| message.len() > limit) {
            return None;
        }
        let (mut unread, mut responses) = (reply.as_slice(), Vec::new());
        while let Some((&[0, ref length @ ..], rest)) = unread.split_first_chunk::<5>() {
            let message;
            (message, unread) = rest.split_at(u32::from_be_bytes(*length) as usize);
            assert!(message.len() <= 4 << 20, "clients would refuse this reply");
            responses.push(T::decode(message).expect("a response is of its method's type"));
        }
        assert!(unread.is_empty());
        Some((responses, code))
    }
}

fn library<T>(ask: impl FnOnce(&Engine, &Budget) -> T) -> T {
    WORLD.with(|(.., engine)| {
        ask(engine, &Budget::unlimited().at_most_nodes(8 * wire::SEARCH_NODES))
    })
}

fn size_of(size: Option<pb::BoardSize>, otherwise: Size) -> Option<Size> {
    size.map_or(Some(otherwise), |size| {
        Size::new(size.rows, size.columns, if size.line == 0 { 3 } else { size.line }).ok()
    })
}

fn assert_same_fault(found: Option<&pb::Diagnostic>, expected: Option<&Diagnostic>) {
    expected.inspect(|expected| assert_safe_to_print(expected));
    assert!(found.is_none_or(|found| found.encoded_len() <= 768));
    assert_eq!(
        found.map(|found| (found.code.as_str(), found.line, found.column, found.excerpt.as_str())),
        expected.map(|expected| (
            expected.code(),
            expected.line(),
            expected.column(),
            expected.excerpt()
        ))
    );
}

/// Each board with its result. The boards of a long batch repeat, and so must their results.
fn distinct<'a, T: PartialEq>(
    boards: &'a [String],
    results: &'a [T],
    may_search: bool,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    assert_eq!(boards.len(), results.len());
    let is_repeat = move |index: usize| index >= 6 && boards[index] == boards[index - 6];
    assert!(
        may_search
            || (0..boards.len())
                .all(|index| !is_repeat(index) || results[index] == results[index - 6])
    );
    (0..boards.len())
        .filter(move |&index| !is_repeat(index) || index + 1 == boards.len())
        .map(|index| (&boards[index], &results[index]))
}

fn check_judge(wire: Wire, method: &str, messages: &[Vec<u8>]) {
    let Some((responses, code)) = wire.judge::<pb::JudgeResponse>(method, messages) else { return };
    let (mut responses, mut before) = (responses.into_iter(), ReadOptions::default());
    for message in messages {
        // The generated message, which shares no decoding code of ours with the service's.
        let Ok(request) = pb::JudgeRequest::decode(message.as_slice()) else {
            return assert_eq!((responses.len(), code), (0, Code::Internal));
        };
        if request.problem != 0 {
            before = ReadOptions {
                problem: convert::problem_from(request.problem),
                ..ReadOptions::default()
            };
        }
        let fits = request.boards.len() <= if request.explain { 256 } else { 4096 }
            && request.id.len() <= 256;
        let (Some(problem), Some(size), true) = (
            before.problem,
            size_of(request.size, before.size),
            fits && request.search_seconds >= 0.0,
        ) else {
            return assert_eq!((responses.len(), code), (0, Code::InvalidArgument));
        };
        before = ReadOptions { size, strict: before.strict || request.strict, ..before };
        let response = responses.next().expect("a response for each request");
        assert_eq!(response.id, request.id);
        for (text, result) in distinct(&request.boards, &response.results, size != Size::CLASSIC) {
            let outcome = result.outcome.as_ref().expect("every result has an outcome");
            assert_eq!(
                result.explanation.is_some(),
                request.explain && matches!(outcome, Outcome::Answer(_))
            );
            match (read_case(text, before), outcome) {
                (Err(expected), Outcome::Rejection(found)) => {
                    assert_same_fault(Some(found), Some(&expected))
                }
                (Ok(board), Outcome::Undecided(_)) => {
                    assert!(problem.prepare(board).is_ok_and(|work| work.is_continue()))
                }
                (Ok(board), &Outcome::Answer(found)) => {
                    let expected = library(|engine, budget| engine.answer(problem, board, budget));
                    assert!(
                        expected
                            .ok()
                            .is_none_or(|expected| convert::answer_from(found) == Some(expected))
                    );
                }
                mismatch => panic!("{mismatch:?}"),
            }
        }
    }
    assert_eq!((responses.len(), code), (0, Code::Ok));
}

fn check_analyze(wire: Wire, method: &str, messages: &[Vec<u8>]) {
    let Some((responses, code)) = wire.judge::<pb::AnalyzeResponse>(method, messages) else {
        return;
    };
    let mut responses = responses.into_iter();
    for message in messages {
        let Ok(request) = pb::AnalyzeRequest::decode(message.as_slice()) else {
            return assert_eq!((responses.len(), code), (0, Code::Internal));
        };
        let first = [First::X, First::X, First::O, First::Either].get(request.first as usize);
        let to_move = [None, Some(Player::X), Some(Player::O)].get(request.to_move as usize);
        let fits = request.boards.len() <= 4096
            && request.id.len() <= 256
            && request.search_seconds >= 0.0;
        let is_sound = fits && (request.to_move == 0 || first == Some(&First::Either));
        let (Some(&first), Some(&to_move), Some(size), true) =
            (first, to_move, size_of(request.size, Size::CLASSIC), is_sound)
        else {
            return assert_eq!((responses.len(), code), (0, Code::InvalidArgument));
        };
        let response = responses.next().expect("a response for each request");
        assert_eq!(response.id, request.id);
        for (text, found) in distinct(&request.boards, &response.results, size != Size::CLASSIC) {
            let board = Board::parse(text, size);
            assert_same_fault(found.rejection.as_deref(), board.as_ref().err());
            let Ok(board) = board else { continue };
            let options = AnalyzeOptions { first, to_move, all_moves: request.all_moves };
            let expected = library(|engine, budget| engine.analyze(board, options, budget));
            let status = found.status().as_str_name().replace('_', "-").to_lowercase();
            assert_eq!(
                (status, found.to_move),
                (
                    format!("status-{}", expected.reason.status()),
                    convert::player(expected.reason.to_move())
                )
            );
            assert_eq!(
                (found.r#move.is_some(), found.winning_squares.len()),
                (found.to_move != 0, expected.winning_squares.len())
            );
            assert_eq!(found.reason != 0, found.status() == pb::Status::Unreachable);
            let found = convert::analysis_from(found, expected.clone())
                .expect("the result is about its board");
            assert!(
                found == expected
                    || size != Size::CLASSIC
                        && (found.value == expected.value
                            || found.is_undecided()
                            || expected.is_undecided())
            );
        }
    }
    assert_eq!((responses.len(), code), (0, Code::Ok));
}

fn check_text(
    wire: Wire,
    options: ReadOptions,
    structured: bool,
    changes: Option<Options>,
    chunks: impl Iterator<Item = Bytes>,
    text: &[u8],
) {
    let setting = |ReadOptions { problem, strict, size }| pb::JudgeTextRequest {
        problem: convert::problem(problem),
        size: Some(convert::size(size)),
        strict,
        structured,
        ..Default::default()
    };
    let later = chunks
        .map(|data| pb::JudgeTextRequest { chunk: Some(Chunk::Data(data)), ..Default::default() });
    let messages = [setting(options)]
        .into_iter()
        .chain(changes.map(|changes| setting(changes.0)))
        .chain(later);
    let messages: Vec<_> = messages.map(|message| message.encode_to_vec()).collect();
    let Some((responses, code)) = wire.judge::<pb::JudgeTextResponse>("JudgeText", &messages)
    else {
        return;
    };
    if let Some(Options(later)) = changes
        && (later.size != options.size
            || later.strict && !options.strict
            || later.problem.is_some_and(|named| Some(named) != options.problem))
    {
        return assert_eq!((responses.len(), code), (0, Code::InvalidArgument));
    }
    let expected = observe::read(options, text);
    let output: String = responses.iter().map(|response| response.output.as_str()).collect();
    let mut cases = responses.iter().flat_map(|response| &response.cases);
    for (line, case) in output.lines().zip(&expected.cases) {
        let answer = library(|engine, budget| engine.answer(case.problem, case.board, budget)).ok();
        assert!(answer.is_none_or(|answer| answer.as_str() == line));
        assert_eq!(cases.next().map(|found| found.line), structured.then_some(case.line));
    }
    assert!(cases.next().is_none() && responses.iter().all(|response| response.encoded_len() > 2));
    let (answered, last) = (output.lines().count(), responses.last().cloned().unwrap_or_default());
    if let Some(undecided) = last.undecided {
        return assert_eq!(
            (code, undecided.line),
            (Code::ResourceExhausted, expected.cases[answered].line)
        );
    }
    let warnings: Vec<_> = responses.iter().flat_map(|response| &response.warnings).collect();
    assert_eq!(code, if expected.fault.is_some() { Code::InvalidArgument } else { Code::Ok });
    assert_eq!((answered, warnings.len()), (expected.cases.len(), expected.warnings.len()));
    warnings
        .into_iter()
        .zip(&expected.warnings)
        .for_each(|(found, expected)| assert_same_fault(Some(found), Some(expected)));
    assert_same_fault(last.rejection.as_ref(), expected.fault.as_ref());
}

fn check_validate(
    wire: Wire,
    options: ReadOptions,
    chunks: impl Iterator<Item = Bytes>,
    text: &[u8],
) {
    let (problem, size) = (convert::problem(options.problem), Some(convert::size(options.size)));
    let message = |data| pb::ValidateRequest {
        problem,
        size,
        chunk: Some(pb::validate_request::Chunk::Data(data)),
    };
    let messages: Vec<_> =
        chunks.chain([Bytes::new()]).map(|data| message(data).encode_to_vec()).collect();
    let Some((responses, code)) = wire.judge::<pb::ValidateResponse>("Validate", &messages) else {
        return;
    };
    let mut validator = Validator::new(options.problem, options.size);
    validator.feed(text);
    let (expected, found) = (validator.finish(), &responses[0]);
    assert_eq!(
        (
            code,
            found.valid,
            found.boards,
            found.fault_count,
            found.faults.len(),
            convert::problem_from(found.problem)
        ),
        (
            Code::Ok,
            expected.is_valid(),
            expected.boards,
            expected.fault_count,
            expected.faults.len(),
            expected.problem
        )
    );
    assert_same_fault(found.faults.last(), expected.faults.last());
}

fn check_check(wire: Wire, reading: ReadOptions, input: Vec<u8>, output: Vec<u8>) {
    let options = CheckOptions {
        reading: ReadOptions { strict: false, ..reading },
        tolerance: Tolerance::of(reading.strict),
    };
    let expected = library(|engine, budget| {
        engine.check(input.as_slice(), output.as_slice(), options, budget)
    });
    let request = pb::CheckRequest {
        problem: convert::problem(reading.problem),
        strict: reading.strict,
        size: Some(convert::size(reading.size)),
        input: Some(check_request::Input::InputData(input.into())),
        output: Some(check_request::Output::OutputData(output.into())),
        search_seconds: 0.0,
    };
    let Some((responses, code)) =
        wire.judge::<pb::CheckResponse>("Check", &[request.encode_to_vec()])
    else {
        return;
    };
    match (expected, &responses[..]) {
        _ if code == Code::ResourceExhausted => assert_ne!(reading.size, Size::CLASSIC),
        (Ok(expected), [found]) => {
            let verdict = found.verdict().as_str_name().replace('_', " ").to_lowercase();
            assert_eq!(
                (verdict, found.cases, code),
                (format!("verdict {}", expected.verdict.name()), expected.cases, Code::Ok)
            );
            let fault =
                found.difference.as_ref().and_then(|difference| difference.diagnostic.as_ref());
            assert_same_fault(
                fault,
                expected.difference.as_ref().map(|difference| &difference.mismatch.diagnostic),
            );
        }
        (Err(_), []) => assert_eq!(code, Code::InvalidArgument),
        (Err(crate::judge::CheckError::Input(crate::judge::Stopped::Undecided(_))), _) => {}
        mismatch => panic!("{mismatch:?}"),
    }
}

fn check_health(wire: Wire, is_list: bool, service: u8) {
    let service = ["", "oxo.v1.JudgeService", "oxo.v1.Judge"][usize::from(service % 3)];
    let request = [health_pb::HealthCheckRequest { service: service.into() }.encode_to_vec()];
    if is_list {
        let listed = wire.call::<health_pb::HealthListResponse>(
            "/grpc.health.v1.Health/List",
            4 << 10,
            &request,
        );
        assert!(listed.is_none_or(|(lists, _)| {
            lists[0].statuses.values().map(|health| health.status).eq([1, 1])
        }));
    } else if let Some((found, code)) = wire.call::<health_pb::HealthCheckResponse>(
        "/grpc.health.v1.Health/Check",
        4 << 10,
        &request,
    ) {
        let expected =
            if service == "oxo.v1.Judge" { (None, Code::NotFound) } else { (Some(1), Code::Ok) };
        assert_eq!((found.first().map(|health| health.status), code), expected);
    }
}

/// An unknown symbol is answered inside the stream, which goes on.
fn check_reflection(wire: Wire, is_alpha: bool, symbols: [u8; 2]) {
    use reflection::server_reflection_request::MessageRequest;
    use reflection::server_reflection_response::MessageResponse;
    let symbols = symbols.map(|choice| {
        ["oxo.v1.JudgeService.Analyze", "grpc.health.v1.Health", "oxo.v1.Square.row", "oxo.v2"]
            [usize::from(choice % 4)]
    });
    let messages = symbols.map(|symbol| {
        let message_request = Some(MessageRequest::FileContainingSymbol(symbol.into()));
        reflection::ServerReflectionRequest { host: String::new(), message_request }.encode_to_vec()
    });
    let path = format!(
        "/grpc.reflection.v1{}.ServerReflection/ServerReflectionInfo",
        if is_alpha { "alpha" } else { "" }
    );
    let Some((responses, code)) =
        wire.call::<reflection::ServerReflectionResponse>(&path, 4 << 10, &messages)
    else {
        return;
    };
    let are_known = responses.iter().map(|response| {
        matches!(response.message_response, Some(MessageResponse::FileDescriptorResponse(_)))
    });
    assert!(code == Code::Ok && are_known.eq(symbols.map(|symbol| symbol != "oxo.v2")));
}
