//! One call to `Check`.

use std::io::{self, Read};

use bytes::{Buf, Bytes};
use tonic::Status;

use super::cost::{FILE_BYTES, THREAD_BYTES};
use super::handler::Handler;
use super::request;
use crate::buffers::Buffer;
use crate::game::Size;
use crate::grpc::messages::pb::check_request::{Input, Output};
use crate::grpc::messages::{convert, pb};
use crate::grpc::transport::Share;
use crate::judge::Stopped;
use crate::judge::check::{CheckError, CheckOptions};
use crate::solver::Budget;
use crate::text::{Audience, ReadOptions};

pub(super) async fn check(
    handler: &Handler,
    message: pb::CheckRequest,
) -> Result<pb::CheckResponse, Status> {
    let (problem, size) = (request::problem(message.problem)?, request::size(message.size)?);
    let reading = ReadOptions { problem, strict: false, size };
    let options = CheckOptions { reading, strict: message.strict };
    let input = message.input.map_or_else(Bytes::new, |input| match input {
        Input::InputText(text) => text.into(),
        Input::InputData(data) => data,
    });
    let output = message.output.map_or_else(Bytes::new, |output| match output {
        Output::OutputText(text) => text.into(),
        Output::OutputData(data) => data,
    });
    let searches = handler.searches(request::search_time(message.search_seconds)?);
    // `data` keeps alive the whole message, beside which `text` is a copy.
    let request_bytes = 2 * (input.len() + output.len());
    let share = if size == Size::CLASSIC { Share::Messages } else { Share::Searches };
    handler.call.reserve(share, request_bytes + FILE_BYTES + THREAD_BYTES, request_bytes).await?;
    let (engine, budget) = (handler.shared.engine.clone(), searches.budget.clone());
    let step = Buffer::ShortStep.size();
    let work = move || {
        let [input, output] =
            [input, output].map(|rest| InTimeSlices { rest, step, budget: &budget });
        engine.check(input, output, options, &budget.shared_from_now())
    };
    let checked = searches.run(work).await?;
    checked.map(convert::checked).map_err(|error| match error {
        CheckError::Input(Stopped::Undecided(why)) => {
            handler.call.failed(why.code(), Status::resource_exhausted(format!("input: {why}")))
        }
        CheckError::Input(Stopped::Rejected(ref why)) => {
            let help = why.help_for(Audience::Service);
            let gap = if help.is_empty() { "" } else { "; " };
            let refusal = request::bad_request("input", format_args!("{error}{gap}{help}"));
            handler.call.failed(why.code(), refusal)
        }
        error => request::bad_request("input", error),
    })
}

/// A file that is read only in the call's time slices, and fails once the call has ended.
struct InTimeSlices<'a> {
    rest: Bytes,
    step: usize,
    budget: &'a Budget,
}

impl Read for InTimeSlices<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.budget.wait_for_time_slice() {
            return Err(io::Error::other("the call has ended"));
        }
        let length = buffer.len().min(self.rest.len()).min(self.step);
        self.rest.copy_to_slice(&mut buffer[..length]);
        Ok(length)
    }
}
