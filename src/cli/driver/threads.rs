//! The driver's threads: one reads, several work, and the caller's own reports.
//!
//! None of them is waited for at the end, since the reader may be waiting for someone to type.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::pool::Pool;
use super::{Driver, Report, Task, Tasks};
use crate::cli::failure::Failure;
use crate::grpc::client::ClientError;

/// How many pieces, for each worker, may be done and wait for a slower one before them.
const PIECES_PER_WORKER: usize = 16;
const MAX_PIECE_TASKS: usize = 4096;
/// After so long with nothing to do, the server is watched.
const IDLE_TIME: Duration = Duration::from_millis(20);

type Batches<T> = Box<dyn Iterator<Item = Tasks<T>> + Send>;

enum Event<T> {
    /// `None` at the end of the input.
    Read(Option<Tasks<T>>),
    /// The piece with this number.
    Done(usize, Tasks<T>),
    ServerLost(Failure),
}

pub(super) fn run<T: Task>(
    driver: &Driver,
    batches: Batches<T>,
    report: &mut impl Report<T>,
) -> Result<ControlFlow<u8>, Failure> {
    let (events, inbox) = mpsc::channel();
    let reader = Pool::start(1, &events, {
        let batches = Mutex::new(batches);
        move |()| Event::Read(batches.lock().next())
    });
    let workers = Pool::start(driver.workers(), &events, {
        let driver = driver.clone();
        move |(number, tasks)| Event::Done(number, driver.work(tasks))
    });
    // The pieces that are not yet reported, in order. `None` stands for one that is being worked on.
    let mut window: VecDeque<Option<Tasks<T>>> = VecDeque::new();
    let (mut reported, mut is_reading, mut has_ended) = (0, false, false);
    loop {
        while let Some(tasks) = window.front_mut().and_then(Option::take) {
            window.pop_front();
            reported += 1;
            if let ControlFlow::Break(status) = report.add(tasks?)? {
                return Ok(ControlFlow::Break(status));
            }
        }
        if has_ended && window.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        let has_room = window.len() < driver.workers() * PIECES_PER_WORKER;
        if has_room && !is_reading && !has_ended {
            reader.give(());
            is_reading = true;
        }
        // Where no thread could be started, this one does the work, and reads only when none is left.
        let own_work = workers
            .work_if_alone()
            .or_else(|| if window.is_empty() { reader.work_if_alone() } else { None });
        let event = own_work.unwrap_or_else(|| {
            let idle_driver = window.is_empty().then_some(driver);
            wait(&inbox, &events, idle_driver)
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        match event {
            Event::Read(Some(Ok(tasks))) => {
                is_reading = false;
                report.foresee(&tasks);
                for mut piece in pieces(tasks) {
                    if driver.has_work(&mut piece) {
                        workers.give((reported + window.len(), piece));
                        window.push_back(None);
                    } else {
                        window.push_back(Some(Ok(piece)));
                    }
                }
            }
            Event::Read(Some(failure)) => {
                window.push_back(Some(failure));
                has_ended = true;
            }
            Event::Read(None) => has_ended = true,
            Event::Done(number, tasks) => window[number - reported] = Some(tasks),
            Event::ServerLost(failure) => return Err(failure),
        }
    }
}

/// The next event. Someone who types should hear of a lost server now, and not after the next board,
/// so that of an `idle_driver` is watched.
fn wait<T: Task>(
    inbox: &Receiver<thread::Result<Event<T>>>,
    events: &Sender<thread::Result<Event<T>>>,
    idle_driver: Option<&Driver>,
) -> thread::Result<Event<T>> {
    inbox.recv_timeout(IDLE_TIME).unwrap_or_else(|_| {
        let events = events.clone();
        let report = move |loss: ClientError| _ = events.send(Ok(Event::ServerLost(loss.into())));
        let _watch = match idle_driver {
            Some(Driver::Remote { client, .. }) => Some(client.watch(report)),
            _ => None,
        };
        inbox.recv().expect("this thread holds a sender")
    })
}

/// A task that needs a search is a piece by itself, so that searches spread evenly, and no answer
/// waits for a later one.
fn pieces<T: Task>(tasks: Vec<T>) -> Vec<Vec<T>> {
    let mut pieces: Vec<Vec<T>> = Vec::new();
    let mut follows_search = false;
    for mut task in tasks {
        let needs_search = task.needs_search();
        match pieces.last_mut() {
            Some(piece) if !needs_search && !follows_search && piece.len() < MAX_PIECE_TASKS => {
                piece.push(task)
            }
            _ => pieces.push(vec![task]),
        }
        follows_search = needs_search;
    }
    pieces
}
