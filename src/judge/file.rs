//! Judging a contest input file as it arrives.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};

use super::{Engine, Stopped};
use crate::game::{ClassicBoard, Outcome, Position};
use crate::problem::{Answer, Problem, classic};
use crate::solver::{Budget, Undecided};
use crate::text::{Case, Diagnostic, Parser, ReadOptions, Sink};

/// The most input in one step, which bounds the size of its results.
pub(crate) const MAX_STEP_BYTES: usize = 64 << 10;

/// What a [`FileJudge`] has found. Clear it as you go, and memory does not grow with the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    answers: Vec<Answer>,
    cases: Option<Vec<Case>>,
    warnings: Vec<Diagnostic>,
}

impl Transcript {
    /// A transcript that also keeps the case behind each answer, which is slower.
    pub fn with_cases() -> Transcript {
        Transcript { cases: Some(Vec::new()), ..Transcript::default() }
    }

    /// One or the other.
    #[cfg(any(feature = "service", feature = "fuzzing"))]
    pub(crate) fn new(keeps_cases: bool) -> Transcript {
        if keeps_cases { Transcript::with_cases() } else { Transcript::default() }
    }

    /// The answers, in order.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// The case behind each answer; empty unless made by [`with_cases`](Self::with_cases).
    pub fn cases(&self) -> &[Case] {
        self.cases.as_deref().unwrap_or_default()
    }

    /// What was read past with a warning. Each kind appears once in a file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Forgets everything found so far.
    pub fn clear(&mut self) {
        self.answers.clear();
        self.warnings.clear();
        self.cases.iter_mut().for_each(Vec::clear);
    }
}

/// Judges one contest input, in chunks cut at any byte.
///
/// Contest output is positional, so judging stops at the first fault, after the answers before it.
///
/// ```
/// use oxo_judge::{Answer, Budget, Engine, FileJudge, ReadOptions, Transcript};
///
/// let mut judge = FileJudge::new(Engine::default(), ReadOptions::default(), Budget::unlimited());
/// let mut transcript = Transcript::default();
/// judge.feed(b"2\nXOBBB", &mut transcript)?;
/// judge.feed(b"BBBB\nBBBBBBBBB\n", &mut transcript)?;
/// judge.finish(&mut transcript)?;
/// assert_eq!(transcript.answers(), [Answer::XWins, Answer::Draw]);
/// # Ok::<(), oxo_judge::Stopped>(())
/// ```
#[derive(Debug)]
pub struct FileJudge {
    parser: Parser,
    engine: Engine,
    budget: Budget,
    backlog: Backlog,
}

/// What has been read, but must wait for a search before it can be told.
#[derive(Debug, Default)]
struct Backlog {
    /// The first is always a board that needs a search.
    waiting: VecDeque<Waiting>,
    stopped: Option<Stopped>,
}

#[derive(Debug)]
enum Waiting {
    Unsolved(Case, Position),
    Answered(Case, Answer),
    Warning(Diagnostic),
    Stopped(Stopped),
}

impl FileJudge {
    /// A judge at the start of its input. Each board's search draws on `budget`.
    pub fn new(engine: Engine, options: ReadOptions, budget: Budget) -> FileJudge {
        FileJudge { parser: Parser::new(options), engine, budget, backlog: Backlog::default() }
    }

    /// Reads the next chunk, and adds the answer for each line that it completes.
    ///
    /// # Errors
    ///
    /// At the first fault or undecided board, and in the same way on every later call.
    pub fn feed(&mut self, bytes: &[u8], transcript: &mut Transcript) -> Result<(), Stopped> {
        self.step(Some(bytes), transcript)
    }

    /// Ends the input.
    ///
    /// # Errors
    ///
    /// As for [`feed`](Self::feed), and if the input is incomplete.
    pub fn finish(mut self, transcript: &mut Transcript) -> Result<(), Stopped> {
        self.step(None, transcript)
    }

    /// The problem being answered, once it is named or recognised.
    pub fn problem(&self) -> Option<Problem> {
        self.parser.problem()
    }

    /// Reads the next chunk or, given none, ends the input, and runs every search that it leads to.
    pub(crate) fn step(
        &mut self,
        chunk: Option<&[u8]>,
        transcript: &mut Transcript,
    ) -> Result<(), Stopped> {
        // In pieces, so that the backlog stays small.
        let mut pieces = chunk
            .unwrap_or_default()
            .chunks(MAX_STEP_BYTES)
            .map(Some)
            .chain(chunk.is_none().then_some(None));
        pieces.try_for_each(|piece| {
            self.prepare(piece, transcript);
            while self.search_next(transcript) {}
            self.outcome()
        })?;
        self.outcome()
    }

    /// Reads the next chunk or, given none, ends the input. It answers all that needs no search and
    /// stands behind none.
    pub(crate) fn prepare(&mut self, chunk: Option<&[u8]>, transcript: &mut Transcript) {
        let mut recorder = Recorder { backlog: &mut self.backlog, transcript };
        match chunk {
            _ if recorder.backlog.stopped.is_some() => {}
            Some(bytes) => self.parser.feed(bytes, &mut recorder),
            None => self.parser.finish(&mut recorder),
        }
    }

    /// The positions that wait for a search, in order.
    pub(crate) fn unsolved(&self) -> impl Iterator<Item = Position> {
        self.backlog.waiting.iter().filter_map(|waiting| match waiting {
            Waiting::Unsolved(_, position) => Some(*position),
            _ => None,
        })
    }

    /// Searches the first of those, if there is one.
    pub(crate) fn search_next(&mut self, transcript: &mut Transcript) -> bool {
        let next = self.unsolved().next();
        let value = next.map(|position| self.engine.solver().solve(position, &self.budget));
        value.map(|value| self.settle(value, transcript)).is_some()
    }

    /// Takes the value of the first of those, and answers up to the next.
    pub(crate) fn settle(
        &mut self,
        value: Result<Outcome, Undecided>,
        transcript: &mut Transcript,
    ) {
        let Some(Waiting::Unsolved(case, _)) = self.backlog.waiting.pop_front() else { return };
        let mut next = Some(match value {
            Ok(value) => Waiting::Answered(case, value.into()),
            Err(undecided) => {
                Waiting::Stopped(Stopped::at(undecided.into(), case.board, case.line))
            }
        });
        while let Some(ready) = next {
            self.backlog.tell(ready, transcript);
            let is_ready = !matches!(self.backlog.waiting.front(), Some(Waiting::Unsolved(..)));
            next = is_ready.then(|| self.backlog.waiting.pop_front()).flatten();
        }
    }

    /// Why judging has stopped, if it has.
    pub(crate) fn outcome(&self) -> Result<(), Stopped> {
        self.backlog.stopped.clone().map_or(Ok(()), Err)
    }
}

impl Backlog {
    /// Puts what is ready into the transcript, and anything else at the end of the line.
    fn tell(&mut self, item: Waiting, transcript: &mut Transcript) {
        match item {
            Waiting::Unsolved(..) => self.waiting.push_back(item),
            Waiting::Answered(case, answer) => {
                transcript.answers.push(answer);
                transcript.cases.iter_mut().for_each(|cases| cases.push(case));
            }
            Waiting::Warning(warning) => transcript.warnings.push(warning),
            Waiting::Stopped(stopped) => {
                (self.stopped, self.waiting) = (Some(stopped), VecDeque::new())
            }
        }
    }
}

struct Recorder<'a> {
    backlog: &'a mut Backlog,
    transcript: &'a mut Transcript,
}

impl Recorder<'_> {
    #[inline]
    fn record(&mut self, item: Waiting) -> ControlFlow<()> {
        let flow = if matches!(item, Waiting::Stopped(_)) { Break(()) } else { Continue(()) };
        if self.backlog.waiting.is_empty() {
            self.backlog.tell(item, self.transcript);
        } else {
            self.backlog.waiting.push_back(item);
        }
        flow
    }
}

impl Sink for Recorder<'_> {
    #[inline]
    fn case(&mut self, case: Case) -> ControlFlow<()> {
        self.record(match case.problem.prepare(case.board) {
            Ok(Break(answer)) => Waiting::Answered(case, answer),
            Ok(Continue(position)) => Waiting::Unsolved(case, position),
            Err(reason) => Waiting::Stopped(Stopped::at(reason.into(), case.board, case.line)),
        })
    }

    /// No 3×3 board needs a search, so nothing is waiting.
    #[inline(always)]
    fn run(
        &mut self,
        problem: Problem,
        first_line: u64,
        boards: impl ExactSizeIterator<Item = Option<ClassicBoard>>,
    ) -> usize {
        let Transcript { answers, cases, .. } = &mut *self.transcript;
        let (before, mut taken) = (answers.len(), 0);
        // Room first, so that the loop has no capacity to check.
        answers.resize(before + boards.len(), Answer::Invalid);
        let slots = answers[before..].iter_mut().zip(boards);
        let answered = slots.map_while(move |(slot, board)| {
            *slot = classic::answer(problem, board?)?;
            board
        });
        match cases {
            None => taken = answered.count(),
            Some(cases) => answered.for_each(|board| {
                cases.push(Case { problem, board: board.board(), line: first_line + taken as u64 });
                taken += 1;
            }),
        }
        answers.truncate(before + taken);
        taken
    }

    fn warning(&mut self, warning: Diagnostic) {
        let _ = self.record(Waiting::Warning(warning));
    }

    fn fault(&mut self, _: u64, describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        self.record(Waiting::Stopped(Stopped::Rejected(describe())))
    }
}
