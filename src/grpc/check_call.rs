//! One call to `Check`.

use bytes::Bytes;
use tonic::Status;

use super::pb::check_request::{Input, Output};
use super::service::Shared;
use super::{convert, pb, request};
use crate::judge::{CheckError, CheckOptions, Stopped};
use crate::problem::Problem;
use crate::text::{Parser, ReadOptions, Tolerance};

/// Enough of an input to recognise its problem, and so whether it must wait for a search thread.
const OPENING_BYTES: usize = 1024;

pub(super) async fn check(
    shared: &Shared,
    message: pb::CheckRequest,
) -> Result<pb::CheckResponse, Status> {
    let (problem, size) = (request::problem(message.problem)?, request::size(message.size)?);
    let options = CheckOptions {
        reading: ReadOptions { problem, strict: false, size },
        tolerance: Tolerance::of(message.strict),
    };
    let input = message.input.map_or_else(Bytes::new, |input| match input {
        Input::InputText(text) => text.into(),
        Input::InputData(data) => data,
    });
    let output = message.output.map_or_else(Bytes::new, |output| match output {
        Output::OutputText(text) => text.into(),
        Output::OutputData(data) => data,
    });
    let mut opening = Parser::new(options.reading);
    opening.feed(&input[..input.len().min(OPENING_BYTES)], &mut ());
    let may_search = opening.problem().unwrap_or(Problem::Winner).needs_search(size);
    let searches = shared.pool.searches(request::search_time(message.search_seconds)?);
    let (engine, budget) = (shared.engine.clone(), searches.budget.clone());
    // The whole check holds one slot of the pool, so all its boards share one search's time.
    let work = move || engine.check(&*input, &*output, options, &budget.shared_from_now());
    let checked = if may_search {
        shared.pool.run(&searches, work).await?
    } else {
        shared.pool.run_brief(work).await?
    };
    checked.map(convert::checked).map_err(|error| match error {
        CheckError::Input(Stopped::Undecided(why)) => {
            Status::resource_exhausted(format!("input: {why}"))
        }
        error => request::bad_request("input", error),
    })
}
