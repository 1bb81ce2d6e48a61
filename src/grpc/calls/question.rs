//! A string of a request as a job.

use crate::buffers::Buffer;
use crate::game::{Board, Size};
use crate::problem::{Answer, Job, Problem, classic};
use crate::solver::{Budget, Solver};
use crate::text::{self, Diagnostic, ReadOptions};

/// What a `Judge` request asks of each of its boards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    pub problem: Problem,
    pub strict: bool,
    pub size: Size,
}

impl Question {
    /// The answer, if `text` is a 3×3 board spelled as the statement spells it.
    #[inline]
    pub fn plain_answer(self, text: &str) -> Option<Answer> {
        let board = text::read_plain(self.problem, text.as_bytes())
            .filter(|_| self.size == Size::CLASSIC)?;
        classic::answer(self.problem, board)
    }

    pub fn reading(self) -> ReadOptions {
        ReadOptions { problem: Some(self.problem), strict: self.strict, size: self.size }
    }
}

/// Reads a board, and then is the job that `ask` makes of it.
pub(super) enum BoardJob<J, F> {
    Unread { text: String, reading: ReadOptions, ask: F },
    Read(Result<J, Diagnostic>),
}

impl<J, F: Fn(Board) -> J> BoardJob<J, F> {
    pub fn new(text: &str, reading: ReadOptions, ask: F) -> Self {
        if text.len() <= Buffer::CheapBoard.size() {
            BoardJob::Read(text::read_case(text, reading).map(ask))
        } else {
            BoardJob::Unread { text: text.into(), reading, ask }
        }
    }

    /// The job, or what is wrong with its board.
    pub fn finish(self) -> Result<J, Diagnostic> {
        match self {
            BoardJob::Unread { text, reading, ask } => text::read_case(&text, reading).map(ask),
            BoardJob::Read(job) => job,
        }
    }
}

impl<J: Job, F: Fn(Board) -> J + Send + 'static> Job for BoardJob<J, F> {
    fn needs_search(&self) -> bool {
        match self {
            BoardJob::Unread { .. } => true,
            BoardJob::Read(job) => job.needs_search(),
        }
    }

    fn search(&mut self, solver: &Solver, budget: &Budget) {
        if let BoardJob::Unread { text, reading, ask } = self {
            let board = text::read_long_case(text, *reading, || budget.wait_for_time_slice());
            *self = BoardJob::Read(board.map(ask));
        }
        if let BoardJob::Read(job) = self
            && job.needs_search()
        {
            job.search(solver, budget);
        }
    }

    fn blanks(&self) -> u32 {
        match self {
            BoardJob::Read(Ok(job)) => job.blanks(),
            _ => 0,
        }
    }
}
