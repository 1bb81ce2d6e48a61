//! One call to `JudgeText`.

use std::sync::Arc;

use bytes::Bytes;
use tonic::{Status, Streaming};

use super::pool::Searches;
use super::request::TextOptions;
use super::service::Shared;
use super::{convert, pb};
use crate::game::{Board, Size};
use crate::judge::{FileJudge, Stopped, Transcript};
use crate::text::write_answers;

pub(super) struct TextCall {
    shared: Arc<Shared>,
    requests: Streaming<pb::JudgeTextRequest>,
    state: State,
}

enum State {
    AwaitingOptions,
    Reading(Upload),
    /// The last response has been sent; the call ends with this.
    Over(Result<(), Status>),
}

struct Upload {
    options: TextOptions,
    searches: Searches,
    unread: Bytes,
    joins: Joins,
    work: Box<Work>,
}

/// What moves to the search pool and back.
struct Work {
    judge: FileJudge,
    transcript: Transcript,
    scratch: Vec<u8>,
}

impl TextCall {
    pub fn new(shared: Arc<Shared>, requests: Streaming<pb::JudgeTextRequest>) -> TextCall {
        TextCall { shared, requests, state: State::AwaitingOptions }
    }

    pub async fn next_response(&mut self) -> Result<Option<pb::JudgeTextResponse>, Status> {
        loop {
            match std::mem::replace(&mut self.state, State::Over(Ok(()))) {
                State::AwaitingOptions => self.state = State::Reading(self.begin().await?),
                State::Over(ending) => return ending.map(|()| None),
                State::Reading(upload) => {
                    if let Some(response) = self.step(upload).await? {
                        return Ok(Some(response));
                    }
                }
            }
        }
    }

    async fn begin(&mut self) -> Result<Upload, Status> {
        let first = self.requests.message().await?.unwrap_or_default();
        let options = TextOptions::of(&first)?;
        let searches = self.shared.pool.searches(options.search_time);
        let work = Work {
            judge: FileJudge::new(
                self.shared.engine.clone(),
                options.reading,
                searches.budget.clone(),
            ),
            transcript: if options.structured {
                Transcript::with_cases()
            } else {
                Transcript::default()
            },
            scratch: Vec::new(),
        };
        let (unread, mut joins) = (options.chunk(first)?, Joins::default());
        joins.note(&unread, options.reading.size);
        Ok(Upload { options, searches, unread, joins, work: Box::new(work) })
    }

    /// Judges a little more of the file, sets the next state, and returns what there is to send.
    async fn step(&mut self, mut upload: Upload) -> Result<Option<pb::JudgeTextResponse>, Status> {
        let piece = self.next_piece(&mut upload).await?;
        let is_last = piece.is_none();
        let may_search = upload.work.judge.may_search();
        let mut work = upload.work;
        let judge_piece = move || {
            let outcome = work.judge.step(piece.as_deref(), &mut work.transcript);
            (work, outcome)
        };
        let (mut work, outcome) = if may_search {
            self.shared.pool.run(&upload.searches, judge_piece).await?
        } else {
            judge_piece()
        };

        let outcome = outcome.map_err(|stopped| upload.joins.explain(stopped));
        self.shared.metrics.count_file(work.transcript.answers(), outcome.as_ref().err());
        let response = work.take_response(outcome.as_ref().err());
        self.state = match outcome {
            Ok(()) if is_last => State::Over(Ok(())),
            Ok(()) => State::Reading(Upload { work, ..upload }),
            Err(Stopped::Rejected(why)) => {
                State::Over(Err(Status::invalid_argument(why.to_string())))
            }
            Err(Stopped::Undecided(why)) => {
                State::Over(Err(Status::resource_exhausted(why.to_string())))
            }
        };
        Ok(response)
    }

    async fn next_piece(&mut self, upload: &mut Upload) -> Result<Option<Bytes>, Status> {
        if upload.unread.is_empty() {
            let Some(message) = self.requests.message().await? else { return Ok(None) };
            upload.unread = upload.options.chunk(message)?;
            upload.joins.note(&upload.unread, upload.options.reading.size);
        } else {
            // A large chunk must not keep the other calls on this thread waiting.
            tokio::task::yield_now().await;
        }
        Ok(Some(upload.unread.split_to(upload.work.judge.step_length(&upload.unread))))
    }
}

/// Notices messages that each hold a board but no line end, and so run together into one line.
#[derive(Default)]
struct Joins {
    /// Whether the latest message left its line open, and whether it was a whole board.
    open_line: Option<bool>,
    has_joined_boards: bool,
}

impl Joins {
    /// Longer than any board with its separators.
    const MAX_BOARD_BYTES: usize = 512;

    fn note(&mut self, chunk: &[u8], size: Size) {
        let (Some(first), Some(last)) = (chunk.first(), chunk.last()) else { return };
        let is_board = || {
            let text =
                std::str::from_utf8(chunk).ok().filter(|_| chunk.len() <= Self::MAX_BOARD_BYTES);
            text.is_some_and(|text| Board::parse(text, size).is_ok())
        };
        if let Some(was_board) = self.open_line {
            self.has_joined_boards |= !first.is_ascii_whitespace() && (was_board || is_board());
        }
        self.open_line = (!matches!(last, b'\n' | b'\r')).then(is_board);
    }

    fn explain(&self, stopped: Stopped) -> Stopped {
        match stopped {
            Stopped::Rejected(mut why) if self.has_joined_boards => {
                why.0.message += "; messages with no line end have run together";
                why.0.help = "messages are chunks of one file, so end each board with \\n, or send the boards to JudgeStream".into();
                Stopped::Rejected(why)
            }
            other => other,
        }
    }
}

impl Work {
    fn take_response(&mut self, stopped: Option<&Stopped>) -> Option<pb::JudgeTextResponse> {
        let (answers, warnings) = (self.transcript.answers(), self.transcript.warnings());
        if answers.is_empty() && warnings.is_empty() && stopped.is_none() {
            return None;
        }
        let output = write_answers(answers, &mut self.scratch);
        let cases = self.transcript.cases().iter().zip(answers);
        let mut response = pb::JudgeTextResponse {
            output: std::str::from_utf8(output).expect("answers are ASCII").to_owned(),
            cases: cases.map(|(case, &answer)| convert::judged_case(case, answer)).collect(),
            warnings: warnings.iter().cloned().map(convert::diagnostic).collect(),
            problem: convert::problem(self.judge.problem()),
            ..Default::default()
        };
        match stopped.cloned() {
            Some(Stopped::Rejected(why)) => response.rejection = Some(convert::diagnostic(why)),
            Some(Stopped::Undecided(why)) => response.undecided = Some(convert::diagnostic(why)),
            None => {}
        }
        self.transcript.clear();
        Some(response)
    }
}
