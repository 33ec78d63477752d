//! The dense points that are searched for a model's worst errors.

use bpfit_engine::Random;

use super::Approximation;
use crate::data::Dataset;
use crate::error::Result;

/// For one variable, and for several.
const POINTS: (usize, usize) = (20_001, 60_000);
/// A neighbour is up to this many decades nearer than the next point of the grid.
const DECADES: f64 = 3.0;
/// Functions are often steepest at the ends of their ranges, so each corner gets this many neighbours.
const AT_CORNERS: usize = 24;

pub(super) struct Pool {
    points: Vec<f64>,
    pub known: Dataset<'static>,
}

impl Pool {
    /// It holds the first training points too.
    pub fn new(task: Approximation, first: &[f64], random: &mut Random) -> Result<Self> {
        let sampling = task.sampling;
        let scattered = sampling.scattered(task.by_variables((0, POINTS.1)), random);
        let points = [first, &sampling.grid_within(task.by_variables(POINTS)), &scattered].concat();
        let mut pool = Self { known: task.sample(&points)?, points };
        pool.surround(task, &sampling.grid(2), AT_CORNERS.div_ceil(1 << (sampling.ranges.len() - 1)), random)?;
        Ok(pool)
    }

    pub fn point(&self, row: usize) -> &[f64] {
        let variables = self.known.inputs.len();
        &self.points[row * variables..][..variables]
    }

    /// Adds neighbours of some points. Where training points crowd, the grid alone has none left to judge by.
    pub fn surround(&mut self, task: Approximation, centers: &[f64], each: usize, random: &mut Random) -> Result<()> {
        let ranges = &task.sampling.ranges;
        let spacing = (task.by_variables(POINTS) as f64).powf(-1.0 / ranges.len() as f64);
        let mut added = Vec::new();
        for center in centers.chunks_exact(ranges.len()).flat_map(|center| std::iter::repeat_n(center, each)) {
            let reach = spacing * 10f64.powf(-random.uniform(0.0, DECADES));
            added.extend(center.iter().zip(ranges).map(|(&at, range)| {
                let step = reach * (range.high - range.low) * random.uniform(-1.0, 1.0);
                if (range.low..=range.high).contains(&(at + step)) { at + step } else { at - step }
            }));
        }
        let (more, known) = (task.sample(&added)?, &mut self.known);
        for (all, more) in
            known.inputs.iter_mut().chain(&mut known.targets).zip(more.inputs.iter().chain(&more.targets))
        {
            all.values.to_mut().extend(more.values.iter());
        }
        self.points.extend(added);
        known.rows.extend(known.rows.len() as u32..known.targets[0].values.len() as u32);
        Ok(())
    }
}
