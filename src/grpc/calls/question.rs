//! What is asked of a string that should hold one board, as work to be done.

use std::ops::ControlFlow;

use super::work::Work;
use crate::game::{Board, Position, Size};
use crate::judge::Stopped;
use crate::problem::{Analysis, AnalyzeOptions, Answer, Explanation, Problem, classic};
use crate::solver::{Budget, Solver};
use crate::text::{self, Diagnostic, ReadOptions};

/// Reading a longer string can take as long as a search, so it is treated as one.
const MAX_CHEAP_BYTES: usize = 8 << 10;

/// What is asked of a lone board, from which no problem could be recognised.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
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

    pub fn answer(self, text: &str) -> Work<Result<Answer, Stopped>> {
        self.ask(text, move |board| match self.problem.prepare(board) {
            Err(reason) => Work::Done(Err(Stopped::at(reason.into(), board, 0))),
            Ok(ControlFlow::Break(answer)) => Work::Done(Ok(answer)),
            Ok(ControlFlow::Continue(position)) => Work::search(move |solver, budget| {
                let value = solver.solve(position, budget);
                value.map(Answer::from).map_err(|undecided| Stopped::at(undecided.into(), board, 0))
            }),
        })
    }

    pub fn explain(self, text: &str) -> Work<Result<Explanation, Stopped>> {
        self.ask(text, move |board| {
            let explain = move |solver: &Solver, budget: &Budget| {
                Explanation::new(self.problem, board, Position::new(board), solver, budget)
                    .map_err(|cause| Stopped::at(cause, board, 0))
            };
            match self.problem.prepare(board) {
                Ok(ControlFlow::Continue(_)) => Work::search(explain),
                _ => Work::Done(explain(classic::solver(), &Budget::unlimited())),
            }
        })
    }

    fn ask<T: 'static>(
        self,
        text: &str,
        prepare: impl FnOnce(Board) -> Work<Result<T, Stopped>> + Send + 'static,
    ) -> Work<Result<T, Stopped>> {
        let options =
            ReadOptions { problem: Some(self.problem), strict: self.strict, size: self.size };
        read_then(text, options, |read| {
            read.map_or_else(|fault| Work::Done(Err(Stopped::Rejected(fault))), prepare)
        })
    }
}

pub(crate) fn analyze_string(
    text: &str,
    size: Size,
    options: AnalyzeOptions,
) -> Work<Result<Analysis, Diagnostic>> {
    read_then(text, ReadOptions { size, ..ReadOptions::default() }, move |read| {
        match read.map(|board| Analysis::prepare(board, options)) {
            Ok(open) if open.unsolved.is_some() => Work::search(move |solver, budget| {
                Ok(open.search(options.all_moves, solver, budget))
            }),
            settled => Work::Done(settled.map(|prepared| prepared.analysis)),
        }
    })
}

fn read_then<T: 'static>(
    text: &str,
    options: ReadOptions,
    then: impl FnOnce(Result<Board, Diagnostic>) -> Work<T> + Send + 'static,
) -> Work<T> {
    if text.len() <= MAX_CHEAP_BYTES {
        return then(text::read_case(text, options));
    }
    let text = text.to_owned();
    Work::search(move |solver, budget| {
        then(text::read_long_case(&text, options, || budget.wait_for_turn())).finish(solver, budget)
    })
}
