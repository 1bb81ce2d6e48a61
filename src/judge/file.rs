//! Judging a contest input file as it arrives.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Engine, Stopped};
use crate::game::ClassicBoard;
use crate::problem::{Answer, Problem, classic};
use crate::solver::Budget;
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
    solving: Solving,
}

#[derive(Debug)]
struct Solving {
    engine: Engine,
    budget: Budget,
    stopped: Option<Stopped>,
}

impl FileJudge {
    /// A judge at the start of its input. Each board's search draws on `budget`.
    pub fn new(engine: Engine, options: ReadOptions, budget: Budget) -> FileJudge {
        FileJudge {
            parser: Parser::new(options),
            solving: Solving { engine, budget, stopped: None },
        }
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

    /// Reads the next chunk or, given none, ends the input.
    pub(crate) fn step(
        &mut self,
        chunk: Option<&[u8]>,
        transcript: &mut Transcript,
    ) -> Result<(), Stopped> {
        let mut recorder = Recorder { solving: &mut self.solving, transcript };
        match chunk {
            Some(bytes) => self.parser.feed(bytes, &mut recorder),
            None => self.parser.finish(&mut recorder),
        }
        self.solving.stopped.clone().map_or(Ok(()), Err)
    }

    /// Whether the next step could take a noticeable time. The line that reveals a problem cannot.
    pub(crate) fn may_search(&self) -> bool {
        self.problem().is_some_and(|problem| problem.needs_search(self.parser.options().size))
    }

    /// How much of `bytes` to feed before passing results on: little enough that they are small,
    /// and that no answer waits behind the next board's search.
    pub(crate) fn step_length(&self, bytes: &[u8]) -> usize {
        let step = &bytes[..bytes.len().min(MAX_STEP_BYTES)];
        let line_end = || step.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let is_slow =
            self.problem().unwrap_or(Problem::Winner).needs_search(self.parser.options().size);
        // The byte after a line end belongs to it in little-endian UTF-16.
        is_slow.then(line_end).flatten().map_or(step.len(), |end| step.len().min(end + 2))
    }
}

struct Recorder<'a> {
    solving: &'a mut Solving,
    transcript: &'a mut Transcript,
}

impl Sink for Recorder<'_> {
    fn case(&mut self, case: Case) -> ControlFlow<()> {
        match self.solving.engine.answer(case.problem, case.board, &self.solving.budget) {
            Ok(answer) => {
                self.transcript.answers.push(answer);
                self.transcript.cases.iter_mut().for_each(|cases| cases.push(case));
                Continue(())
            }
            Err(cause) => {
                self.solving.stopped = Some(Stopped::at(cause, case.board, case.line));
                Break(())
            }
        }
    }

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
        let answered = slots.map_while(|(slot, board)| {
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
        self.transcript.warnings.push(warning);
    }

    fn fault(&mut self, _: u64, describe: impl FnOnce() -> Diagnostic) -> ControlFlow<()> {
        self.solving.stopped = Some(Stopped::Rejected(describe()));
        Break(())
    }
}
