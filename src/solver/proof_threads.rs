//! One proof, written by all the threads that are free.
//!
//! They walk the same tree, and put off the moves that another is busy with. A step is numbered when
//! it is whole, so it refers only to earlier ones in whatever order they come. The first thread to
//! get through gives the conclusion. The caller's thread only writes, since its output may not be sent to another.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, PoisonError};

use super::budget::{Allowance, Meter};
use super::busy_nodes::BusyNodes;
use super::geometry::{Geometry, for_words};
use super::prover::{ProveError, Prover, WriteStep, WrittenSteps};
use super::resources::{join, start_thread};
use super::search::Search;
use super::{Advice, Solver};
use crate::game::{Outcome, Position};
use crate::proof::{Reference, Statement, Step, Writer};

/// With no more blanks a proof takes a moment, and one thread gives the same bytes every time.
const SHORT_PROOF_BLANKS: u32 = 30;
const STEPS_PER_BATCH: usize = 256;
const WAITING_BATCHES: usize = 16;

type Conclusion = Result<Vec<Reference>, ProveError>;

impl Solver {
    /// Finds the value of `position`, and proves it.
    pub(crate) fn prove(
        &self,
        position: Position,
        allowance: &Allowance<'_>,
        out: &mut dyn Write,
    ) -> Result<Outcome, ProveError> {
        let (value, best_move) = match position.state() {
            ControlFlow::Break(outcome) => (outcome, None),
            ControlFlow::Continue(mover) => {
                let Advice { value, square } = self.advise(position, mover, allowance);
                (value?, Some((mover, square)))
            }
        };
        let (board, resources) = (position.board(), &self.resources);
        let mut writer = Writer::new(out, Statement { board, first: position.first(), value });
        let written = WrittenSteps::default();
        let prove = |write: WriteStep<'_>, busy_nodes: Option<&BusyNodes>| {
            let Some((mover, square)) = best_move else { return Ok(Vec::new()) };
            for_words!(board.size(), W => {
                let geometry = &Geometry::<W>::of(board.size());
                let search = Search::new(geometry, resources, Meter::new(allowance), busy_nodes);
                Prover { search, write, written: &written }.conclude(position, mover, value, square)
            })
        };
        let may_be_long =
            board.blanks().len() > SHORT_PROOF_BLANKS || !resources.rules.in_force().large_quotas;
        let threads = may_be_long.then(|| resources.spare_threads()).filter(|it| it.count > 1);
        let shared = threads.and_then(|threads| on_threads(threads.count, &mut writer, &prove));
        let steps = shared.unwrap_or_else(|| {
            let writer = RefCell::new(&mut writer);
            prove(&|step| writer.borrow_mut().write(&step), None)
        })?;
        writer.write(&Step::Conclusion(steps))?;
        Ok(value)
    }
}

/// `None` if no thread could be started.
fn on_threads(
    threads: usize,
    writer: &mut Writer<&mut dyn Write>,
    prove: &(dyn Fn(WriteStep<'_>, Option<&BusyNodes>) -> Conclusion + Sync),
) -> Option<Conclusion> {
    // The number of steps so far, and those not yet sent.
    let (unsent, busy_nodes) = (&Mutex::new((0, Vec::new())), &*Box::new(BusyNodes::new()));
    let lock = || unsent.lock().unwrap_or_else(PoisonError::into_inner);
    let mut write_all =
        |batch: Vec<Step>| batch.iter().try_for_each(|step| writer.write(step).map(drop));
    std::thread::scope(|scope| {
        let (sender, batches) = sync_channel(WAITING_BATCHES);
        let start = |_| {
            let sender = sender.clone();
            let write = move |step| {
                let (count, batch) = &mut *lock();
                batch.push(step);
                if batch.len() == STEPS_PER_BATCH {
                    sender.send(std::mem::take(batch)).or(Err(io::ErrorKind::BrokenPipe))?;
                }
                *count += 1;
                Ok(*count - 1)
            };
            start_thread(scope, move || {
                let conclusion = prove(&write, Some(busy_nodes));
                busy_nodes.end_search();
                conclusion
            })
        };
        let started: Vec<_> = (0..threads).filter_map(start).collect();
        drop(sender);
        let sent = batches.into_iter().try_for_each(&mut write_all);
        // A thread that another has stopped reports only that its time ran out.
        let conclusion =
            started.into_iter().map(join).min_by_key(|conclusion| match conclusion {
                Ok(_) => 0,
                Err(ProveError::Undecided(_)) => 2,
                Err(_) => 1,
            })?;
        let written = sent.and_then(|()| write_all(std::mem::take(&mut lock().1)));
        Some(written.map_err(ProveError::Io).and(conclusion))
    })
}
