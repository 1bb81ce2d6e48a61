//! One call to `JudgeText`.

use std::collections::VecDeque;
use std::time::Instant;

use bytes::Bytes;
use tonic::{Status, Streaming};

use super::cost::THREAD_BYTES;
use super::handler::Handler;
use super::request::TextOptions;
use super::searches::Searches;
use crate::buffers::Buffer;
use crate::game::{Board, Size};
use crate::grpc::messages::{convert, pb};
use crate::grpc::transport::{Holding, Share};
use crate::judge::{CheapCases, Entry, EntryReader, Stopped, Transcript};
use crate::problem::Job;
use crate::text::write_answers;

/// What a board costs until it is answered: as an entry, and as a case.
const BOARD_BYTES: usize = 128;

pub(super) struct TextCall {
    handler: Handler,
    requests: Streaming<pb::JudgeTextRequest>,
    stage: Stage,
}

enum Stage {
    AwaitingOptions,
    Reading(Box<OpenFile>),
    /// The last response has been sent; the call ends with this.
    Over(Result<(), Status>),
}

struct OpenFile {
    options: TextOptions,
    searches: Searches,
    /// `None` once the file has ended.
    unread: Option<Bytes>,
    chunk_length: usize,
    joins: Joins,
    holding: Holding,
    reader: EntryReader,
    /// Read, and not yet answered. The first of them needs a search.
    waiting: VecDeque<Entry>,
    transcript: Transcript,
    scratch: Vec<u8>,
}

impl TextCall {
    pub fn new(handler: Handler, requests: Streaming<pb::JudgeTextRequest>) -> TextCall {
        TextCall { handler, requests, stage: Stage::AwaitingOptions }
    }

    pub async fn next_response(&mut self) -> Result<Option<pb::JudgeTextResponse>, Status> {
        loop {
            match std::mem::replace(&mut self.stage, Stage::Over(Ok(()))) {
                Stage::AwaitingOptions => self.stage = Stage::Reading(self.begin().await?),
                Stage::Over(ending) => return ending.map(|()| None),
                Stage::Reading(file) => {
                    if let Some(response) = self.step(file).await? {
                        return Ok(Some(response));
                    }
                }
            }
        }
    }

    async fn begin(&mut self) -> Result<Box<OpenFile>, Status> {
        let first = self.requests.message().await?.unwrap_or_default();
        let options = TextOptions::of(&first)?;
        let searches = self.handler.searches(options.search_time);
        let (unread, mut joins) = (options.chunk(first)?, Joins::default());
        joins.note(&unread, options.reading.size);
        Ok(Box::new(OpenFile {
            reader: EntryReader::new(options.reading),
            waiting: VecDeque::new(),
            transcript: Transcript::new(options.structured),
            options,
            searches,
            chunk_length: unread.len(),
            unread: Some(unread),
            joins,
            holding: self.handler.call.holding(),
            scratch: Vec::new(),
        }))
    }

    /// Judges a little more of the file, sets the next stage, and returns what there is to send.
    /// It runs one search at most, so that no answer waits behind the next board's.
    async fn step(
        &mut self,
        mut file: Box<OpenFile>,
    ) -> Result<Option<pb::JudgeTextResponse>, Status> {
        let outcome = self.advance(&mut file).await?.map_err(|stopped| file.joins.explain(stopped));
        let (metrics, call) = (&self.handler.shared.metrics, &self.handler.call);
        metrics.count_answers(file.transcript.answers().iter().copied());
        let response = file.take_response(outcome.as_ref().err());
        self.stage = match outcome {
            Ok(()) if file.unread.is_none() && file.waiting.is_empty() => Stage::Over(Ok(())),
            Ok(()) => Stage::Reading(file),
            Err(Stopped::Rejected(why)) => {
                metrics.count_rejection(why.code());
                Stage::Over(Err(call.failed(why.code(), Status::invalid_argument(why.to_string()))))
            }
            Err(Stopped::Undecided(why)) => {
                metrics.count_undecided();
                let status = Status::resource_exhausted(why.to_string());
                Stage::Over(Err(call.failed(why.code(), status)))
            }
        };
        Ok(response)
    }

    /// Runs the next search or, if none waits, reads on. Then records all that is answered.
    async fn advance(&mut self, file: &mut OpenFile) -> Result<Result<(), Stopped>, Status> {
        let mut outcome = Ok(());
        if let Some(Entry::Job(line, job)) = file.waiting.pop_front() {
            let (engine, budget) =
                (self.handler.shared.engine.clone(), file.searches.budget.clone());
            let held = file.chunk_length;
            self.handler.call.reserve(Share::Searches, held + THREAD_BYTES, held).await?;
            let job = file.searches.run(move || engine.run(job, &budget)).await?;
            outcome = Entry::Job(line, job).record(&mut file.transcript);
        } else {
            self.read(file).await?;
        }
        while outcome.is_ok()
            && let Some(entry) = file.waiting.pop_front()
        {
            if matches!(&entry, Entry::Job(_, job) if job.needs_search()) {
                file.waiting.push_front(entry);
                break;
            }
            outcome = entry.record(&mut file.transcript);
        }
        Ok(outcome)
    }

    async fn read(&mut self, file: &mut OpenFile) -> Result<(), Status> {
        let (call, size) = (&self.handler.call, file.options.reading.size);
        if file.unread.as_ref().is_some_and(Bytes::is_empty) {
            let message = self.requests.message().await?;
            file.unread = message.map(|message| file.options.chunk(message)).transpose()?;
            file.chunk_length = file.unread.as_ref().map_or(0, Bytes::len);
            file.joins.note(file.unread.as_deref().unwrap_or_default(), size);
        }
        call.yield_if_due().await;
        // Only the answers to 3×3 boards are so small and quick that a step may hold thousands.
        let is_light = size == Size::CLASSIC && !file.options.structured;
        let most = if is_light { Buffer::JudgeStep } else { Buffer::ShortStep }.size();
        let piece = file.unread.as_mut().map(|unread| unread.split_to(unread.len().min(most)));
        let length = piece.as_ref().map_or(0, Bytes::len);
        let boards = length / size.squares() as usize;
        file.holding.raise_to(if is_light { 4 * length } else { 2 * boards * BOARD_BYTES });
        let began = Instant::now();
        file.waiting =
            file.reader.read(piece.as_deref(), CheapCases::fitting(&file.transcript)).into();
        call.spend_time(began.elapsed());
        Ok(())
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
                Stopped::Rejected(why.with_help("messages are chunks of one file, so end each board with \\n, or send the boards to JudgeStream"))
            }
            other => other,
        }
    }
}

impl OpenFile {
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
            problem: convert::problem(self.reader.problem()),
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
