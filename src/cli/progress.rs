//! Shows that long work is alive, on a terminal only. One thread watches a whole command.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::solver::Budget;

const TICK: Duration = Duration::from_millis(250);

/// What is on the screen now. Holding the lock keeps it from being drawn.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `write` with nothing in its way on the screen.
pub(super) fn aside<T>(write: impl FnOnce() -> T) -> T {
    let mut shown = SHOWN.lock();
    shown.take().inspect(ProgressBar::finish_and_clear);
    write()
}

/// How far a command has come through its input.
#[derive(Debug, Default)]
pub(super) struct Counts {
    pub boards: AtomicU64,
    pub bytes: AtomicU64,
}

/// Reports until it is dropped.
pub(super) struct Progress {
    pub counts: Arc<Counts>,
    watcher: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// Watches the searches under `budget`. With `total_bytes` it draws a bar, and not a spinner.
    pub fn start(budget: &Budget, total_bytes: Option<u64>) -> Progress {
        let counts = Arc::new(Counts::default());
        let watcher = io::stderr().is_terminal().then(|| {
            let (working, done) = mpsc::channel();
            let (budget, counts) = (budget.clone(), Arc::clone(&counts));
            let watch = move || {
                let (began, mut before) = (Instant::now(), (budget.nodes(), 0));
                while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    let now = (budget.nodes(), counts.boards.load(Relaxed));
                    let bytes = counts.bytes.load(Relaxed);
                    // While the command waits for someone to type, it must leave the line alone.
                    if std::mem::replace(&mut before, now) == now {
                        aside(|| ());
                    } else {
                        draw(describe(now, began.elapsed()), total_bytes, bytes);
                    }
                }
            };
            (working, std::thread::spawn(watch))
        });
        Progress { counts, watcher }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((working, watcher)) = self.watcher.take() {
            drop(working);
            let _ = watcher.join();
            aside(|| ());
        }
    }
}

fn describe((nodes, boards): (u64, u64), elapsed: Duration) -> String {
    let parts = [
        (boards > 0).then(|| format!("{} boards", HumanCount(boards))),
        (nodes > 0).then(|| format!("searching: {} positions", HumanCount(nodes))),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    format!("{} in {} s", parts.join(", "), elapsed.as_secs())
}

fn draw(message: String, total_bytes: Option<u64>, bytes: u64) {
    let mut shown = SHOWN.lock();
    let bar = shown.get_or_insert_with(|| match total_bytes {
        Some(total) => {
            let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}");
            ProgressBar::new(total).with_style(style.expect("the template is sound"))
        }
        None => ProgressBar::new_spinner(),
    });
    bar.set_position(bytes);
    bar.set_message(message);
    bar.tick();
}
