//! The work on one board: what is cheap is done at once, and what is not is a search
//! that its caller can run on the thread, and at the time, that suits it.

use crate::solver::{Budget, Solver};

pub(crate) type Search<T> = Box<dyn FnOnce(&Solver, &Budget) -> T + Send>;

pub(crate) enum Work<T> {
    Done(T),
    Search(Search<T>),
}

impl<T: 'static> Work<T> {
    pub fn search(search: impl FnOnce(&Solver, &Budget) -> T + Send + 'static) -> Work<T> {
        Work::Search(Box::new(search))
    }

    #[inline]
    pub fn map<U>(self, change: impl FnOnce(T) -> U + Send + 'static) -> Work<U> {
        match self {
            Work::Done(done) => Work::Done(change(done)),
            Work::Search(search) => {
                Work::Search(Box::new(|solver, budget| change(search(solver, budget))))
            }
        }
    }

    #[inline]
    pub fn finish(self, solver: &Solver, budget: &Budget) -> T {
        match self {
            Work::Done(done) => done,
            Work::Search(search) => search(solver, budget),
        }
    }
}
