//! Threads that turn orders into results.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use parking_lot::Mutex;

/// Its threads end once it is dropped and its orders are done.
pub(super) struct Pool<O, R> {
    orders: Sender<O>,
    shared: Arc<Shared<O, R>>,
    /// Whether the system would start no thread for it.
    is_alone: bool,
}

struct Shared<O, R> {
    orders: Mutex<Receiver<O>>,
    work: Box<dyn Fn(O) -> R + Send + Sync>,
}

impl<O: Send + 'static, R: Send + 'static> Pool<O, R> {
    /// A panic in `work` is sent in place of its result.
    pub fn start(
        threads: usize,
        results: &Sender<thread::Result<R>>,
        work: impl Fn(O) -> R + Send + Sync + 'static,
    ) -> Pool<O, R> {
        let (orders, queue) = mpsc::channel();
        let shared = Arc::new(Shared { orders: Mutex::new(queue), work: Box::new(work) });
        let mut is_alone = true;
        for _ in 0..threads {
            let (shared, results) = (Arc::clone(&shared), results.clone());
            is_alone &= thread::Builder::new().spawn(move || shared.serve(&results)).is_err();
        }
        Pool { orders, shared, is_alone }
    }

    pub fn give(&self, order: O) {
        self.orders.send(order).expect("the pool holds the receiver");
    }

    /// Does the next order on the caller's thread, if the pool has none of its own.
    pub fn work_if_alone(&self) -> Option<R> {
        if !self.is_alone {
            return None;
        }
        let order = self.shared.orders.lock().try_recv().ok()?;
        Some((self.shared.work)(order))
    }
}

impl<O, R> Shared<O, R> {
    fn serve(&self, results: &Sender<thread::Result<R>>) {
        loop {
            let Ok(order) = self.orders.lock().recv() else { return };
            let result = panic::catch_unwind(AssertUnwindSafe(|| (self.work)(order)));
            if results.send(result).is_err() {
                return;
            }
        }
    }
}
