//! Sharing the reading of one file among threads.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
};

/// Taking turns and waiting for memory leave nothing for more threads than these to do.
const MOST_THREADS: usize = 6;

pub(super) fn count(wanted: Option<usize>) -> usize {
    wanted.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from)).clamp(1, MOST_THREADS)
}

/// Calls `work` on so many threads, this one among them. Each call must go on until no work is left.
pub(super) fn run(threads: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot start, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
