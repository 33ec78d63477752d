//! The rest of a large array, read down its columns. Threads share the columns, so their number changes nothing.

use std::{
    mem,
    sync::{Mutex, OnceLock},
};

use super::{
    gather::Gathered,
    threads::{self, lock},
};
use crate::{
    Error,
    source::{ArrayRows, Cells, Record, block_rows},
};

/// A smaller share of cells does not repay starting a thread.
const WORTHWHILE_CELLS: usize = 50_000;

/// Adds every row that is left to `gathered`, and returns how many.
pub(super) fn read_rest(array: &mut ArrayRows, gathered: &mut [Gathered], threads: usize) -> Result<usize, Error> {
    let (width, mut added) = (gathered.len(), 0);
    while array.has_rows()? {
        let end = array.rows.end;
        let (rows, decoder) = (mem::replace(&mut array.rows, end..end), &array.decoder);
        let (count, block) = ((end - rows.start) as usize, block_rows(width));
        let read_share = |(columns, gathered): (&mut [Cells], &mut [Gathered])| {
            let mut run = Record::default();
            run.numbers_only = true;
            for first in rows.clone().step_by(block) {
                for (column, gathered) in columns.iter_mut().zip(&mut *gathered) {
                    run.start(first);
                    decoder.run(|| column(block.min((end - first) as usize), &mut run))?;
                    gathered.push_run(&run);
                }
            }
            Ok(())
        };
        let threads = threads.min(width).min(1 + count * width / WORTHWHILE_CELLS);
        let share = width.div_ceil(threads);
        let (shares, failure) =
            (Mutex::new(array.columns.chunks_mut(share).zip(gathered.chunks_mut(share))), OnceLock::new());
        threads::run(threads, || {
            if let Err(error) = std::iter::from_fn(|| lock(&shares).next()).try_for_each(read_share) {
                let _ = failure.set(error);
            }
        });
        failure.into_inner().map_or(Ok(()), Err)?;
        added += count;
    }
    Ok(added)
}
