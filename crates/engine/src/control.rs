//! How a caller watches training, and stops it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::{Record, Stop};

/// The outside world's hold on a run. The default lets it be.
#[derive(Clone, Copy, Default)]
pub struct Control<'a> {
    /// Set this, from any thread, to stop and keep the best weights so far.
    pub cancel: Option<&'a AtomicBool>,
    /// Stop likewise at this time.
    pub deadline: Option<Instant>,
    /// Called after every epoch, on the thread that ran it.
    pub progress: Option<&'a (dyn Fn(&Record) + Sync)>,
}

impl Control<'_> {
    /// Why work must stop now, if it must.
    pub fn halted(&self) -> Option<Stop> {
        if self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Some(Stop::Interrupted)
        } else {
            self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Stop::TimeLimit)
        }
    }
}
