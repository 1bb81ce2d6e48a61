//! The calls that take files.

use bytes::Bytes;
use oxo_judge::fuzzing::convert;
use oxo_judge::fuzzing::pb::{self, check_request, judge_text_request::Chunk};
use oxo_judge::{CheckOptions, ReadOptions, Size, Validator};
use prost::Message;
use tonic::Code;

use super::call::{Wire, assert_same_fault, library};
use crate::common::inputs::{Options, read_options};
use crate::common::skipping::done;
use crate::text::observe::{self};

/// Half of what could go as text does.
fn text_or_data<T>(bytes: impl Into<Bytes>, text: fn(String) -> T, data: fn(Bytes) -> T) -> T {
    let bytes = bytes.into();
    match std::str::from_utf8(&bytes) {
        Ok(whole) if whole.len() % 2 == 1 => text(whole.into()),
        _ => data(bytes),
    }
}

/// None, or so long that the limit on nodes comes first.
fn search_seconds(file: &[u8]) -> f64 {
    (file.len() % 3) as f64 * 1e3
}

pub(super) fn check_text(
    wire: Wire,
    options: ReadOptions,
    structured: bool,
    changes: Option<Options>,
    chunks: impl Iterator<Item = Bytes>,
    text: &[u8],
) {
    let setting = |ReadOptions { problem, strict, size, .. }| pb::JudgeTextRequest {
        problem: convert::problem(problem),
        size: Some(convert::size(size)),
        strict,
        structured,
        search_seconds: search_seconds(text),
        chunk: None,
    };
    // A later message may repeat the options, or leave them all out.
    let later = chunks.enumerate().map(|(nth, data)| {
        let mut message = if nth % 3 == 1 { setting(options) } else { Default::default() };
        message.chunk = Some(text_or_data(data, Chunk::Text, Chunk::Data));
        message
    });
    let messages = [setting(options)]
        .into_iter()
        .chain(changes.map(|changes| setting(changes.0)))
        .chain(later);
    let messages: Vec<_> = messages.map(|message| message.encode_to_vec()).collect();
    let Some((responses, code)) = wire.judge::<pb::JudgeTextResponse>("JudgeText", &messages)
    else {
        return done();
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

pub(super) fn check_validate(
    wire: Wire,
    options: ReadOptions,
    chunks: impl Iterator<Item = Bytes>,
    text: &[u8],
) {
    let (problem, size) = (convert::problem(options.problem), Some(convert::size(options.size)));
    let message = |data| pb::ValidateRequest {
        problem,
        size,
        chunk: Some(text_or_data(
            data,
            pb::validate_request::Chunk::Text,
            pb::validate_request::Chunk::Data,
        )),
    };
    let messages: Vec<_> =
        chunks.chain([Bytes::new()]).map(|data| message(data).encode_to_vec()).collect();
    let Some((responses, code)) = wire.judge::<pb::ValidateResponse>("Validate", &messages) else {
        return done();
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

pub(super) fn check_check(wire: Wire, reading: ReadOptions, input: Vec<u8>, output: Vec<u8>) {
    let mut options = CheckOptions::default();
    (options.reading, options.strict) =
        (read_options(reading.problem, false, reading.size), reading.strict);
    let expected = library(|engine, budget| {
        engine.check(input.as_slice(), output.as_slice(), options, budget)
    });
    let request = pb::CheckRequest {
        search_seconds: search_seconds(&input),
        problem: convert::problem(reading.problem),
        strict: reading.strict,
        size: Some(convert::size(reading.size)),
        input: Some(text_or_data(
            input,
            check_request::Input::InputText,
            check_request::Input::InputData,
        )),
        output: Some(text_or_data(
            output,
            check_request::Output::OutputText,
            check_request::Output::OutputData,
        )),
    };
    let Some((responses, code)) =
        wire.judge::<pb::CheckResponse>("Check", &[request.encode_to_vec()])
    else {
        return done();
    };
    match (expected, &responses[..]) {
        _ if code == Code::ResourceExhausted => assert_ne!(reading.size, Size::CLASSIC),
        (Ok(expected), [found]) => {
            let verdict = found.verdict().as_str_name().replace('_', " ").to_lowercase();
            assert_eq!(
                (verdict.replace(' ', ""), found.cases, code),
                (format!("verdict{:?}", expected.verdict).to_lowercase(), expected.cases, Code::Ok)
            );
            let fault =
                found.difference.as_ref().and_then(|difference| difference.diagnostic.as_ref());
            assert_same_fault(
                fault,
                expected.difference.as_ref().map(|difference| &difference.diagnostic),
            );
        }
        (Err(_), []) => assert_eq!(code, Code::InvalidArgument),
        (Err(oxo_judge::CheckError::Input(oxo_judge::Stopped::Undecided(_))), _) => {}
        mismatch => panic!("{mismatch:?}"),
    }
}
