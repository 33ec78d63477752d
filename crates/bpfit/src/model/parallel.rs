//! Shares the rows of a large prediction among threads. A row gives the same bits on any of them.

use bpfit_engine::Precision;

use super::{Model, Predictor};
use crate::Watch;
use crate::data::Variable;
use crate::error::{Error, Result};
use crate::runner::Runner;

/// Multiply-adds that pay for starting threads.
const THREADED_WORK: usize = 25_000_000;
/// The multiply-adds and the least rows between two looks at whether to stop. They pay for laying the model out.
const JOB: (usize, usize) = (1 << 26, 1024);
/// Reading and encoding a row cost about as much as this many weights.
const ROW_WORK: usize = 500;

impl Model {
    /// Up to this many rows are not worth a thread, or a look at whether to stop.
    pub fn rows_for_one_thread(&self) -> usize {
        (THREADED_WORK / (self.weight_count() + ROW_WORK)).max(JOB.1 / 4)
    }

    /// Has `fill` write each part of `out`, given the part's first row. No `threads` is all cores.
    pub(crate) fn in_parts(
        &self,
        (precision, threads): (Precision, Option<usize>),
        watch: Watch,
        out: &mut [f64],
        fill: impl Fn(usize, &mut Predictor, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<()> {
        let count = self.outputs().count();
        let (rows, most) = (out.len() / count, (JOB.0 / (self.weight_count() + ROW_WORK)).max(JOB.1));
        Runner::start(if rows > self.rows_for_one_thread() { threads } else { Some(1) }, watch, |runner| {
            let size = rows.div_ceil(rows.div_ceil(most).max(1).next_multiple_of(runner.threads)).max(1);
            runner.each(out.chunks_mut(size * count).enumerate().collect(), |(index, out), runner| {
                match runner.interrupted() {
                    true => Err(Error::Interrupted),
                    false => fill(index * size, &mut self.predictor(precision), out),
                }
            })
        })?;
        Ok(())
    }

    /// What [`Predictor::predict_rows`] gives.
    pub(crate) fn predict_rows(
        &self,
        how: (Precision, Option<usize>),
        columns: &[Variable],
        rows: &[u32],
    ) -> Result<Vec<f64>> {
        let count = self.outputs().count();
        let mut values = vec![0.0; rows.len() * count];
        self.in_parts(how, Watch::default(), &mut values, |first, predictor, out| {
            out.copy_from_slice(&predictor.predict_rows(columns, &rows[first..first + out.len() / count]));
            Ok(())
        })?;
        Ok(values)
    }
}
