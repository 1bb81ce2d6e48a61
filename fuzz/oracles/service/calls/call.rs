//! One call to the server, and the same question to the library.

use std::sync::Arc;

use arbitrary::Arbitrary;
use bytes::Bytes;
use oxo_judge::fuzzing::{State, pb};
use oxo_judge::{Budget, Diagnostic, Engine, Size};
use prost::Message;
use tokio::runtime::Runtime;
use tonic::Code;

use crate::common::inputs::Amount;
use crate::common::skipping::skip;
use crate::service::client::{Call, Reply};
use crate::service::wire::{self, Authorization, MESSAGE_BYTES, framed, gzip};
use crate::text::observe::assert_safe_to_print;

thread_local! {
    /// Kept from one input to the next, because they are slow to build.
    static WORLD: (Runtime, Arc<State>, Engine) = {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        (runtime.expect("a runtime starts"), wire::server(), wire::engine())
    };
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Wire {
    /// The right token, unless this says otherwise.
    pub authorization: Option<Authorization>,
    pub gzip: Option<Gzip>,
    /// The body is cut into frames of one more than this. Without it, the messages share a frame.
    pub frame: Option<Amount>,
    /// The client's window is so much above the least that is tried.
    pub window: Option<u8>,
    /// The first message is filled to this size.
    pub padded_to: Option<Amount>,
    /// Picks a deadline that is too far off to matter.
    pub timeout: Option<u8>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Gzip {
    /// Whether the client takes compressed replies.
    is_accepted: bool,
    form: GzipForm,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum GzipForm {
    Whole,
    /// gRPC lets each message say whether it is compressed.
    EveryOtherMessage,
    /// The first member ends at this byte.
    TwoMembers(u8),
    /// This byte follows the end.
    Garbage(u8),
}

impl Wire {
    fn pack(self, nth: usize, message: &[u8]) -> Vec<u8> {
        let compressed = match self.gzip.map(|gzip| gzip.form) {
            None => return framed(message, false),
            Some(GzipForm::EveryOtherMessage) if nth % 2 == 1 => return framed(message, false),
            Some(GzipForm::Whole | GzipForm::EveryOtherMessage) => gzip(message),
            Some(GzipForm::TwoMembers(cut)) => {
                let (first, second) = message.split_at(message.len().min(cut.into()));
                [gzip(first), gzip(second)].concat()
            }
            Some(GzipForm::Garbage(byte)) => [gzip(message), vec![byte]].concat(),
        };
        framed(&compressed, true)
    }

    fn send<T: Message + Default + 'static>(self, path: &str, messages: &[Vec<u8>]) -> Reply<T> {
        let packed = messages.iter().enumerate().flat_map(|(nth, it)| self.pack(nth, it));
        let body: Vec<u8> = packed.collect();
        let frame = self.frame.map_or(usize::MAX, |frame| (frame.0 + 1).max(body.len() / 32));
        let token = self.authorization.unwrap_or(Authorization::Right).header();
        let gzip = |is_said: bool| is_said.then(|| b"gzip".to_vec());
        // Each unit with the fewest digits that make an hour. gRPC allows eight.
        let timeout = self.timeout.map(usize::from).map(|choice| {
            let (unit, least) = [("H", 1), ("M", 2), ("S", 4), ("m", 7)][choice % 4];
            ("9".repeat(least + choice / 4 % (9 - least)) + unit).into_bytes()
        });
        let headers = [
            ("grpc-timeout", timeout),
            ("authorization", token),
            ("grpc-encoding", gzip(self.gzip.is_some())),
            ("grpc-accept-encoding", gzip(self.gzip.is_some_and(|gzip| gzip.is_accepted))),
        ];
        let call = Call {
            path,
            headers: headers.into_iter().filter_map(|(name, it)| Some((name, it?))).collect(),
            frames: body.chunks(frame).map(Bytes::copy_from_slice).collect(),
            window: self.window.map_or(1 << 20, |more| 64 + u32::from(more)),
        };
        WORLD.with(|(runtime, server, _)| call.make_within_its_charge(runtime, server))
    }

    pub fn judge<T: Message + Default + 'static>(
        self,
        method: &str,
        messages: &[Vec<u8>],
    ) -> Option<(Vec<T>, Code)> {
        #[cfg(test)]
        crate::service::every_field::note(method, messages);
        self.call(&format!("/oxo.v1.JudgeService/{method}"), MESSAGE_BYTES, messages)
    }

    /// The responses and the status, unless the call had to be refused for its token, its size or
    /// its compression.
    pub fn call<T: Message + Default + 'static>(
        self,
        path: &str,
        limit: usize,
        messages: &[Vec<u8>],
    ) -> Option<(Vec<T>, Code)> {
        let mut messages = messages.to_vec();
        wire::pad(&mut messages[0], self.padded_to.map_or(0, |length| length.up_to(limit)));
        let Reply { headers, messages: responses, code } = self.send(path, &messages);
        let is_compressed = headers.contains_key("grpc-encoding");
        assert!(!is_compressed || self.gzip.is_some_and(|gzip| gzip.is_accepted));

        let has_token = self.authorization.is_none_or(Authorization::is_right);
        let refusal = match self.gzip.map(|gzip| gzip.form) {
            _ if !has_token && !path.contains("health") => Code::Unauthenticated,
            _ if path.ends_with("Guess") => Code::Unimplemented,
            // Either fault may be seen first.
            Some(GzipForm::Garbage(_)) if messages[0].len() > limit => {
                assert!([Code::Internal, Code::ResourceExhausted].contains(&code));
                code
            }
            Some(GzipForm::Garbage(_)) => Code::Internal,
            Some(_) if messages[0].len() > limit => Code::ResourceExhausted,
            None if messages[0].len() > limit => Code::OutOfRange,
            _ if messages.iter().any(|message| message.len() > limit) => {
                skip();
                return None;
            }
            form => {
                assert!(form.is_none() || headers.contains_key("grpc-accept-encoding"));
                return Some((responses, code));
            }
        };
        assert_eq!((responses.len(), code), (0, refusal));
        None
    }
}

pub(super) fn library<T>(ask: impl FnOnce(&Engine, &Budget) -> T) -> T {
    WORLD.with(|(.., engine)| {
        ask(engine, &Budget::unlimited().at_most_nodes(8 * wire::SEARCH_NODES))
    })
}

pub(super) fn size_of(size: Option<pb::BoardSize>, otherwise: Size) -> Option<Size> {
    size.map_or(Some(otherwise), |size| {
        let may_lack_line = size.line == 0 && (size.rows < 4 || size.columns < 4);
        Size::new(size.rows, size.columns, if may_lack_line { 3 } else { size.line }).ok()
    })
}

pub(super) fn assert_same_fault(found: Option<&pb::Diagnostic>, expected: Option<&Diagnostic>) {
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
