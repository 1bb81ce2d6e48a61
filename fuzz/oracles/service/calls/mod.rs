//! Calls of every RPC through the whole server, with or without gzip. Each ends with exactly the
//! status that the API promises, after one result for each board, in order, equal to the library's.

mod batches;
mod call;
mod files;
mod games;
mod public_client;
mod standard;

use arbitrary::Arbitrary;
use bytes::Bytes;
use tonic::Code;

use crate::common::games::Game;
use crate::common::inputs::{Amount, Options, Text};
use crate::common::shrinking::Shrinking;
use crate::service::wire::{BatchMessage, MESSAGE_BYTES, ReviewMessage};
use batches::{check_analyze, check_judge};
use call::Wire;
use files::{check_check, check_text, check_validate};
use games::check_review;
use standard::{check_health, check_reflection};

/// A call, and how it travels.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    shrinking: Shrinking,
    wire: Wire,
    call: Call<'a>,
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
    Review(ReviewMessage),
    Health {
        is_list: bool,
        service: u8,
    },
    Reflection {
        is_alpha: bool,
        symbols: [u8; 2],
    },
    PublicClient {
        question: u8,
        games: Vec<Game<7>>,
    },
    /// Any bytes as one message.
    Raw {
        method: u8,
        message: &'a [u8],
    },
}

/// Checks one input.
pub fn check(Input { shrinking, wire, call }: Input<'_>) {
    let _shrunk = shrinking.apply();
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
        Call::Review(message) => check_review(wire, &message.encode()),
        Call::PublicClient { question, games } => public_client::check(question, &games),
        Call::Health { is_list, service } => check_health(wire, is_list, service),
        Call::Reflection { is_alpha, symbols } => check_reflection(wire, is_alpha, symbols),
        Call::Raw { method, message } => {
            let (wire, messages) = (Wire { padded_to: None, ..wire }, [message.to_vec()]);
            match ["Judge", "Analyze", "JudgeText", "Validate", "Check", "Guess", "Review"]
                [usize::from(method % 7)]
            {
                "Judge" => check_judge(wire, "Judge", &messages),
                "Analyze" => check_analyze(wire, "Analyze", &messages),
                "Review" => check_review(wire, &messages[0]),
                method => {
                    let expected =
                        [Code::Ok, Code::Internal, Code::InvalidArgument, Code::ResourceExhausted];
                    let code = wire.judge::<()>(method, &messages).map(|(_, code)| code);
                    assert!(code.is_none_or(|code| expected.contains(&code)));
                }
            }
        }
    }
}
