//! Runs a command's jobs, here or on a server, and reports them in the order of the input.

mod pool;
mod threads;

use std::ops::ControlFlow;

use super::failure::Failure;
use super::flags::SearchFlags;
use super::remote::RemoteFlags;
use super::terminal::Format;
use crate::grpc::client::{Client, RemoteJob};
use crate::judge::Engine;
use crate::problem::Job;
use crate::solver::Budget;

const DEFAULT_CALLS_AT_ONCE: usize = 8;

/// A part of a command's input, which may hold a job.
pub(super) trait Task: Send + 'static {
    type Job: RemoteJob;

    fn job(&mut self) -> Option<&mut Self::Job>;

    fn needs_search(&mut self) -> bool {
        self.job().is_some_and(|job| job.needs_search())
    }
}

/// What a command does with its tasks.
pub(super) trait Report<T> {
    /// Hears of tasks as they are read, before their jobs have been run.
    fn foresee(&mut self, _tasks: &[T]) {}

    /// Takes the next tasks, whose jobs have been run. `Break` ends the command with that status.
    fn add(&mut self, tasks: Vec<T>) -> Result<ControlFlow<u8>, Failure>;
}

/// The tasks that arrived together.
pub(super) type Tasks<T> = Result<Vec<T>, Failure>;

#[derive(Clone)]
pub(super) enum Driver {
    Local { engine: Engine, budget: Budget },
    Remote { client: Client, calls_at_once: usize },
}

impl Driver {
    /// Local searches draw on `budget`.
    pub fn new(
        search: &SearchFlags,
        remote: &RemoteFlags,
        budget: &Budget,
        notes: Format,
    ) -> Result<Driver, Failure> {
        Ok(match remote.connect(search, notes)? {
            None => Driver::Local { engine: search.engine(), budget: budget.clone() },
            Some(client) => {
                let calls_at_once = search.threads.map_or(DEFAULT_CALLS_AT_ONCE, usize::from);
                Driver::Remote { client, calls_at_once }
            }
        })
    }

    pub fn is_remote(&self) -> bool {
        matches!(self, Driver::Remote { .. })
    }

    /// Runs and reports all of `batches`, unless the report ends the command sooner.
    pub fn run<T: Task>(
        &self,
        mut batches: impl Iterator<Item = Tasks<T>> + Send + 'static,
        report: &mut impl Report<T>,
    ) -> Result<ControlFlow<u8>, Failure> {
        // Most inputs need no search, and starting a thread takes longer than a small one does.
        let mut first_to_search = None;
        while !self.is_remote() && first_to_search.is_none() {
            let Some(mut tasks) = batches.next().transpose()? else {
                return Ok(ControlFlow::Continue(()));
            };
            if tasks.iter_mut().any(T::needs_search) {
                first_to_search = Some(Ok(tasks));
            } else {
                report.foresee(&tasks);
                if let ControlFlow::Break(status) = report.add(tasks)? {
                    return Ok(ControlFlow::Break(status));
                }
            }
        }
        let ending =
            threads::run(self, Box::new(first_to_search.into_iter().chain(batches)), report);
        if let Driver::Local { budget, .. } = self {
            budget.cancel();
        }
        ending
    }

    fn workers(&self) -> usize {
        match self {
            Driver::Local { engine, .. } => engine.threads(),
            Driver::Remote { calls_at_once, .. } => *calls_at_once,
        }
    }

    /// Whether there is anything to do for `tasks`. A server is asked even what is known here.
    fn has_work<T: Task>(&self, tasks: &mut [T]) -> bool {
        let mut jobs = tasks.iter_mut().filter_map(T::job);
        jobs.any(|job| self.is_remote() || job.needs_search())
    }

    fn work<T: Task>(&self, mut tasks: Vec<T>) -> Tasks<T> {
        match self {
            Driver::Local { engine, budget } => {
                tasks.iter_mut().filter_map(T::job).for_each(|job| engine.search(job, budget));
                Ok(tasks)
            }
            Driver::Remote { client, .. } => Ok(client.wait_for(|client| async move {
                let jobs = tasks.iter_mut().filter_map(T::job).collect();
                client.run(jobs).await.map(|()| tasks)
            })?),
        }
    }
}
