//! Threads, progress and cancelling for one job.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use bpfit_engine::{Control, Record, Stop};
use rayon::prelude::*;

use crate::TrainingOptions;
use crate::error::{Error, Result, check_counts};

pub(crate) const MOST_THREADS: usize = 1024;

/// Where a job has got to.
#[derive(Clone, Copy, Debug)]
pub struct Status<'a> {
    /// What it is doing.
    pub stage: &'static str,
    /// The epochs done in this stage, over all of its networks.
    pub done: usize,
    /// The most that the stage may take.
    pub total: usize,
    /// The epoch that just ended.
    pub record: &'a Record,
}

/// How a caller follows a job and stops it. The default does neither.
#[derive(Clone, Copy, Default)]
pub struct Watch<'a> {
    /// Set this to stop soon, with the best model so far.
    pub cancel: Option<&'a AtomicBool>,
    /// Called after every epoch, from any thread.
    pub progress: Option<&'a (dyn Fn(Status) + Sync)>,
}

#[derive(Default)]
struct Tracker {
    stage: Mutex<(&'static str, usize)>,
    done: AtomicUsize,
}

#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub control: Control<'a>,
    pub threads: usize,
    time_limit: Option<Duration>,
    /// If set, a network is restarted until this much work is spent.
    pub restart_work: Option<f64>,
    /// Absent inside a job that is one of many, whose stages would only confuse.
    tracker: Option<&'a Tracker>,
}

impl Runner<'_> {
    /// With the options' threads and time limit.
    pub fn training<A: Send>(
        options: &TrainingOptions,
        watch: Watch,
        job: impl FnOnce(Runner) -> Result<A> + Send,
    ) -> Result<A> {
        Self::start(options.threads, watch, |runner| job(runner.limited_to(options.time_limit)))
    }

    /// Each job has a pool of its own, which a process that forks later does not miss.
    pub fn start<A: Send>(
        threads: Option<usize>,
        watch: Watch,
        job: impl FnOnce(Runner) -> Result<A> + Send,
    ) -> Result<A> {
        check_counts(&[("threads", threads, 1, MOST_THREADS)])?;
        let tracker = Tracker::default();
        let tick = |record: &Record| {
            let done = tracker.done.fetch_add(usize::from(record.epoch > 0), Ordering::Relaxed) + 1;
            let (stage, total) = tracker.stage.lock().map_or(("", 0), |stage| *stage);
            watch.progress.inspect(|report| report(Status { stage, done: done.min(total), total, record }));
        };
        let control = Control { cancel: watch.cancel, deadline: None, progress: watch.progress.and(Some(&tick)) };
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let runner = Runner { control, threads, time_limit: None, restart_work: None, tracker: Some(&tracker) };
        if threads == 1 {
            return job(runner);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| Error::Threads(error.to_string()))?.install(|| job(runner))
    }

    pub fn begin(self, stage: &'static str, epochs: usize) {
        if let Some((tracker, Ok(mut current))) = self.tracker.map(|tracker| (tracker, tracker.stage.lock())) {
            *current = (stage, epochs);
            tracker.done.store(0, Ordering::Relaxed);
        }
    }

    /// Runs jobs side by side, and returns their results in order.
    pub fn each<J: Send, A: Send>(self, jobs: Vec<J>, run: impl Fn(J, Runner) -> Result<A> + Sync) -> Result<Vec<A>> {
        let inner = Runner { threads: self.threads.div_ceil(jobs.len().max(1)), tracker: None, ..self };
        if self.threads == 1 || jobs.len() == 1 {
            return jobs.into_iter().map(|job| run(job, inner)).collect();
        }
        let results: Vec<Result<A>> = jobs.into_par_iter().with_max_len(1).map(|job| run(job, inner)).collect();
        results.into_iter().collect()
    }

    /// Starts a stage that does the last one over again, several times.
    pub fn repeat(self, stage: &'static str, times: usize) {
        let epochs = self.tracker.map_or(0, |tracker| tracker.done.load(Ordering::Relaxed));
        self.begin(stage, epochs.saturating_mul(times));
    }

    /// Starts another time limit, or none.
    pub fn limited_to(self, seconds: Option<f64>) -> Self {
        Self { time_limit: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()), ..self }.afresh()
    }

    /// Starts the time limit anew.
    pub fn afresh(self) -> Self {
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { control: Control { deadline, ..self.control }, ..self }
    }

    pub fn interrupted(self) -> bool {
        self.control.halted() == Some(Stop::Interrupted)
    }

    /// For brief work on the side, which only cancelling stops.
    pub fn aside(self) -> Self {
        Self {
            control: Control { cancel: self.control.cancel, ..Control::default() },
            tracker: None,
            restart_work: None,
            ..self
        }
    }
}
