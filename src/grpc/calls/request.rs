//! Checks the options of a request. A bad one ends the call with `INVALID_ARGUMENT`.

use std::fmt::Display;
use std::time::Duration;

use bytes::Bytes;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use super::question::Question;
use crate::game::{First, Player, Size, SizeError};
use crate::grpc::messages::batch::{
    AnalyzeBatch, JudgeBatch, MAX_BOARDS, MAX_EXPLAINED_BOARDS, MAX_GAMES, MAX_MOVES,
};
use crate::grpc::messages::{convert, pb};
use crate::problem::{AnalyzeOptions, MAX_ATTEMPTS, Problem, ReviewOptions};
use crate::text::ReadOptions;

const MAX_ID_BYTES: usize = 256;

#[cold]
pub(super) fn bad_request(field: &str, description: impl Display) -> Status {
    let details = ErrorDetails::with_bad_request_violation(field, description.to_string());
    Status::with_error_details(Code::InvalidArgument, format!("{field}: {description}"), details)
}

pub(super) fn problem(number: i32) -> Result<Option<Problem>, Status> {
    match convert::problem_from(number) {
        None if number != convert::problem(None) => Err(no_such_problem(number)),
        problem => Ok(problem),
    }
}

fn unexpected(field: &str, expected: impl Display, found: impl Display) -> Status {
    bad_request(field, format_args!("expected {expected}, found {found}"))
}

fn no_such_problem(found: impl Display) -> Status {
    unexpected("problem", "PROBLEM_WINNER or PROBLEM_FINAL_STATE", found)
}

pub(super) fn size(size: Option<pb::BoardSize>) -> Result<Size, Status> {
    let Some(pb::BoardSize { rows, columns, line }) = size else { return Ok(Size::CLASSIC) };
    let line = Some(line).filter(|&line| line != 0);
    Size::as_given(rows, columns, line).map_err(|error| match error {
        SizeError::NeedsLine { .. } => {
            bad_request("size", format_args!("{error}; for three, give `line: 3`"))
        }
        _ => bad_request("size", error),
    })
}

pub(super) fn search_time(seconds: f64) -> Result<Option<Duration>, Status> {
    if seconds > 0.0 {
        Ok(Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))
    } else if seconds == 0.0 {
        Ok(None)
    } else {
        Err(unexpected("search_seconds", "0 or more", format_args!("{seconds:e}")))
    }
}

/// What a batch asks of each of its boards, and for how long each may be searched.
/// One with no problem takes that, and any size or strictness that it leaves out, from the one `before`.
#[inline]
pub(super) fn batch_options(
    batch: &JudgeBatch,
    before: Option<Question>,
) -> Result<(Question, Option<Duration>), Status> {
    let fields = &batch.fields;
    let mut question = match problem(fields.problem)? {
        Some(problem) => Question { problem, strict: false, size: Size::CLASSIC },
        None => before.ok_or_else(|| no_such_problem("none"))?,
    };
    let limit = fields.explain.then_some(("explain", MAX_EXPLAINED_BOARDS));
    check_extent(batch.count(), limit, &fields.id)?;
    question.strict |= fields.strict;
    if fields.size.is_some() {
        question.size = size(fields.size)?;
    }
    Ok((question, search_time(fields.search_seconds)?))
}

pub(super) fn analyze_options(
    batch: &AnalyzeBatch,
) -> Result<(Size, AnalyzeOptions, Option<Duration>), Status> {
    let fields = &batch.fields;
    let limit = fields.move_values.then_some(("move_values", MAX_GAMES));
    check_extent(batch.count(), limit, &fields.id)?;
    if ![0, batch.count()].contains(&fields.played.len()) {
        let why = format!("expected none, or one for each of the {} boards", batch.count());
        return Err(bad_request("played", why));
    }
    let first = convert::first_from(fields.first)
        .ok_or_else(|| unexpected("first", "FIRST_X, FIRST_O or FIRST_EITHER", fields.first))?;
    let to_move = convert::player_from(fields.to_move)
        .ok_or_else(|| unexpected("to_move", "PLAYER_X or PLAYER_O", fields.to_move))?;
    if to_move.is_some() && first != First::Either {
        let why = "it needs FIRST_EITHER; otherwise the marks say whose turn it is";
        return Err(bad_request("to_move", why));
    }
    let pb::AnalyzeRequest { all_moves, move_values, plies, .. } = *fields;
    let options = AnalyzeOptions { first, to_move, all_moves, move_values, played: None, plies };
    Ok((size(fields.size)?, options, search_time(fields.search_seconds)?))
}

/// Whether a message of `AnalyzeStream` must name each of these, since the one before it did.
///
/// `JudgeStream` inherits its options and this stream does not, so leaving one out has two readings.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MustName {
    first: bool,
    size: bool,
}

impl MustName {
    pub(super) fn check_next(&mut self, request: &pb::AnalyzeRequest) -> Result<(), Status> {
        let why = "the message before this one gave it, and it is not inherited: name it in each";
        if self.first && request.first() == pb::First::Unspecified {
            return Err(bad_request("first", why));
        } else if self.size && request.size.is_none() {
            return Err(bad_request("size", why));
        }
        let size = size(request.size)?;
        self.first = matches!(request.first(), pb::First::O | pb::First::Either);
        // The boards of any other size show by their length which is meant.
        self.size = size != Size::CLASSIC && size.squares() == Size::CLASSIC.squares();
        Ok(())
    }
}

/// Those of each game.
pub(super) fn review_options(
    request: &pb::ReviewRequest,
) -> Result<(Vec<ReviewOptions>, Option<Duration>), Status> {
    check_id(&request.id)?;
    if request.games.len() > MAX_GAMES {
        return Err(bad_request("games", format_args!("a request may hold at most {MAX_GAMES}")));
    }
    let lengths = || request.games.iter().map(|game| game.moves.len());
    let has_too_many =
        lengths().any(|it| it > MAX_ATTEMPTS) || lengths().sum::<usize>() > MAX_MOVES;
    if request.retries && has_too_many {
        let limits = format!("at most {MAX_ATTEMPTS} moves, and all together {MAX_MOVES}");
        return Err(bad_request("games", format!("with retries, one may have {limits}")));
    }
    let first = opener(request.first)?;
    let size = size(request.size)?;
    let options =
        ReviewOptions { size, first, skip_grades: request.skip_grades, retries: request.retries };
    let of_game = |game: &pb::Game| match game.first {
        0 => Ok(options),
        own => Ok(ReviewOptions { first: opener(own)?, ..options }),
    };
    let of_games: Result<_, Status> = request.games.iter().map(of_game).collect();
    Ok((of_games?, search_time(request.search_seconds)?))
}

fn opener(number: i32) -> Result<Player, Status> {
    let why = "expected FIRST_X or FIRST_O, since moves do not show who made them";
    match convert::first_from(number) {
        Some(First::X) => Ok(Player::X),
        Some(First::O) => Ok(Player::O),
        _ => Err(bad_request("first", why)),
    }
}

/// `lower_limit` comes with the field that brings it.
fn check_extent(boards: usize, lower_limit: Option<(&str, usize)>, id: &str) -> Result<(), Status> {
    let limit = lower_limit.map_or(MAX_BOARDS, |(_, limit)| limit);
    if boards > limit {
        let kind = lower_limit.map(|(field, _)| format!("with {field} ")).unwrap_or_default();
        let why = format!("a request {kind}may hold at most {limit} boards, found {boards}");
        return Err(bad_request("boards", why));
    }
    check_id(id)
}

fn check_id(id: &str) -> Result<(), Status> {
    if id.len() > MAX_ID_BYTES {
        return Err(unexpected("id", format_args!("at most {MAX_ID_BYTES} bytes"), id.len()));
    }
    Ok(())
}

/// The options of a call that uploads a file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TextOptions {
    pub reading: ReadOptions,
    pub structured: bool,
    pub search_time: Option<Duration>,
}

impl TextOptions {
    pub(super) fn of(message: &pb::JudgeTextRequest) -> Result<TextOptions, Status> {
        let (problem, size) = (problem(message.problem)?, size(message.size)?);
        Ok(TextOptions {
            reading: ReadOptions { problem, strict: message.strict, size },
            structured: message.structured,
            search_time: search_time(message.search_seconds)?,
        })
    }

    /// The chunk in `message`, which must leave each of these options out or repeat it.
    pub(super) fn chunk(&self, message: pb::JudgeTextRequest) -> Result<Bytes, Status> {
        let TextOptions { reading, structured, search_time } = TextOptions::of(&message)?;
        let changes = [
            ("problem", reading.problem.is_some() && reading.problem != self.reading.problem),
            ("strict", reading.strict && !self.reading.strict),
            ("size", message.size.is_some() && reading.size != self.reading.size),
            ("structured", structured && !self.structured),
            ("search_seconds", search_time.is_some() && search_time != self.search_time),
        ];
        if let Some((field, _)) = changes.into_iter().find(|&(_, changed)| changed) {
            let why = "the first message sets this, and a later one may not change it";
            return Err(bad_request(field, why));
        }
        Ok(match message.chunk {
            Some(pb::judge_text_request::Chunk::Text(text)) => text.into(),
            Some(pb::judge_text_request::Chunk::Data(data)) => data,
            None => Bytes::new(),
        })
    }
}

/// A message to `Validate` is a message to `JudgeText` with fewer options.
impl From<pb::ValidateRequest> for pb::JudgeTextRequest {
    fn from(pb::ValidateRequest { problem, size, chunk }: pb::ValidateRequest) -> Self {
        let chunk = chunk.map(|chunk| match chunk {
            pb::validate_request::Chunk::Text(text) => pb::judge_text_request::Chunk::Text(text),
            pb::validate_request::Chunk::Data(data) => pb::judge_text_request::Chunk::Data(data),
        });
        pb::JudgeTextRequest { problem, size, chunk, ..Default::default() }
    }
}
