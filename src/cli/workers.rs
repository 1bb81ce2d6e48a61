//! Work on several threads, with results in order.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError, mpsc};

/// Passes what `work` makes of each item to `emit`, in order and as soon as it can.
///
/// If `emit` fails, `stop` must make the work in progress end soon.
pub(super) fn in_order<T: Send, U: Send, E>(
    threads: impl FnOnce() -> usize,
    items: Vec<T>,
    work: impl Fn(T) -> U + Sync,
    mut emit: impl FnMut(Vec<U>) -> Result<(), E>,
    stop: impl FnOnce(),
) -> Result<(), E> {
    // Even counting the cores takes longer than a few boards do.
    let threads = if items.len() > 1 { threads().min(items.len()) } else { 1 };
    if threads <= 1 {
        return items.into_iter().try_for_each(|item| emit(vec![work(item)]));
    }
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; threads] {
            let mut done = std::iter::from_fn(&next).map(|(index, item)| (index, work(item)));
            scope.spawn(move || done.try_for_each(|result| sender.send(result)).ok());
        }
        let (mut early, mut emitted) = (BTreeMap::new(), 0);
        while let Ok(result) = results.recv() {
            early.extend([result].into_iter().chain(results.try_iter()));
            let ready: Vec<U> = (emitted..).map_while(|index| early.remove(&index)).collect();
            emitted += ready.len();
            if let Err(error) = emit(ready) {
                stop();
                return Err(error);
            }
        }
        Ok(())
    })
}
