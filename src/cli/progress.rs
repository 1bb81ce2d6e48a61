//! Shows that a long search is alive, on a terminal only.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar};

use crate::solver::Budget;

const TICK: Duration = Duration::from_millis(250);

/// Runs `work`, and reports the searches that it makes under `budget`.
pub(super) fn watching<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (began, nodes_before) = (Instant::now(), budget.nodes());
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut spinner = None;
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let nodes = budget.nodes() - nodes_before;
                if nodes > 0 {
                    let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
                    let seconds = began.elapsed().as_secs();
                    spinner.set_message(format!(
                        "searching: {} positions in {seconds} s",
                        HumanCount(nodes)
                    ));
                    spinner.tick();
                }
            }
            spinner.inspect(ProgressBar::finish_and_clear);
        });
        let _working = working;
        work()
    })
}
