//! The settings that a search may visit: within the bounds, and where training rows support the model.

use bpfit_engine::Random;

use super::OptimizeOptions;
use crate::clauses::{Clause, Names};
use crate::error::{Result, listed, refuse};
use crate::model::Patch;
use crate::{Encoding, Input, Model};

/// Halvings that find a ball's surface.
const BISECTIONS: usize = 40;
/// The standard deviation of evenly spread values, as a share of their range.
const EVEN_SPREAD: f64 = 0.289;

/// What one input may be. Values are in the input's own units; a level is its index.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub bounds: [f64; 2],
    /// The allowed levels of a category.
    pub levels: Option<Vec<usize>>,
    pub is_whole: bool,
    /// The difference that counts as a distance of 1.
    pub unit: f64,
    origin: f64,
}

impl Axis {
    pub fn slides(&self) -> bool {
        self.levels.is_none() && self.bounds[0] < self.bounds[1]
    }
}

#[derive(Clone)]
pub(super) struct Space<'a> {
    pub axes: Vec<Axis>,
    /// Empty if only the bounds count.
    patches: &'a [Patch],
}

impl<'a> Space<'a> {
    /// The inputs' training ranges, and the model's region within them.
    pub fn of(model: &'a Model) -> Self {
        let region = model.region.as_ref();
        let axis = |(at, input): (usize, &Input)| {
            let bounds = if let Encoding::Number { range, .. } = input.encoding { range } else { [0.0; 2] };
            let even = Some(EVEN_SPREAD * (bounds[1] - bounds[0])).filter(|unit| unit.is_normal()).unwrap_or(1.0);
            Axis {
                bounds,
                levels: input.levels().map(|levels| (0..levels.len()).collect()),
                is_whole: region.is_some_and(|region| region.switches.contains(&at)),
                unit: region.map_or(even, |region| region.units[at]),
                origin: bounds[0],
            }
        };
        Self {
            axes: model.inputs().iter().enumerate().map(axis).collect(),
            patches: region.map_or(&[], |region| &region.patches),
        }
    }

    pub fn stated(model: &'a Model, options: &OptimizeOptions, notes: &mut Vec<String>) -> Result<Self> {
        let (mut space, inputs) = (Self::of(model), model.inputs());
        let known = model.input_names();
        let names = |flag| Names { flag, known: &known };
        let (fixed, ranges) = (names("fix").clauses(&options.fix)?, names("range").clauses(&options.range)?);
        if let Some(clause) =
            fixed.iter().find(|one| fixed.iter().chain(&ranges).filter(|other| other.at == one.at).count() > 1)
        {
            refuse!(Usage, "{}: '{}' is fixed, so it can be given only once", clause.typed, known[clause.at]);
        }
        for (clause, is_fixed) in fixed.iter().map(|one| (one, true)).chain(ranges.iter().map(|one| (one, false))) {
            let (axis, input) = (&mut space.axes[clause.at], &inputs[clause.at]);
            let [least, most] = match &input.encoding {
                Encoding::Category { levels } => {
                    axis.levels = Some(find_levels(clause, levels, is_fixed)?);
                    continue;
                }
                Encoding::Number { range, .. } => *range,
            };
            let read = |text: &str| model.read_value(input, text);
            let [low, high] = if is_fixed { [Some(clause.number(read)?); 2] } else { clause.ends(read)? };
            let asked = [low.unwrap_or(axis.bounds[0]), high.unwrap_or(axis.bounds[1])];
            let stays = options.extrapolate || (is_fixed && !input.is_outside(asked[0]));
            axis.bounds = if stays { asked } else { [asked[0].max(least), asked[1].min(most)] };
            axis.is_whole &= !is_fixed;
            let trained =
                format!("the training range, {}", [least, most].map(|end| super::spell(input, end)).join(" to "));
            if axis.bounds[0] > axis.bounds[1] {
                let remedy = if options.extrapolate { "give both ends" } else { "--extrapolate allows that" };
                refuse!(Data, "{} leaves nothing of {trained}; {remedy}", clause.typed);
            } else if !(axis.bounds[1] - axis.bounds[0]).is_finite() {
                refuse!(Usage, "{} is too wide to search", clause.typed);
            } else if axis.bounds != asked {
                notes.push(format!("{} is cut to {trained}; --extrapolate lifts that", clause.typed));
            }
        }
        for at in names("integer").find_all(&options.integer)? {
            if space.axes[at].levels.is_some() {
                refuse!(Usage, "--integer would do nothing: '{}' is a category", known[at]);
            }
            space.axes[at].is_whole = true;
        }
        for (axis, name) in space.axes.iter_mut().zip(&known).filter(|(axis, _)| axis.is_whole) {
            axis.bounds = [axis.bounds[0].ceil(), axis.bounds[1].floor()];
            if axis.bounds[0] > axis.bounds[1] {
                refuse!(Data, "'{name}' has no whole number within its bounds");
            }
        }
        if !space.axes.iter().any(|axis| axis.slides() || axis.levels.as_ref().is_some_and(|levels| levels.len() > 1)) {
            refuse!(Usage, "every input is fixed, so there is nothing to search; predict --at gives that one point");
        }
        if options.extrapolate {
            space.patches = &[];
        }
        Ok(space)
    }

    pub fn has_patches(&self) -> bool {
        !self.patches.is_empty()
    }

    /// The same space with some inputs held where they are in this point.
    pub fn pinned(&self, point: &[f64], holds: impl Fn(usize) -> bool) -> Self {
        let mut space = self.clone();
        (0..point.len()).filter(|&at| holds(at)).for_each(|at| space.axes[at].bounds = [point[at]; 2]);
        space
    }

    /// The `index`th of many random points, which take the patches in turn. `None` if its levels have no support.
    pub fn draw(&self, index: usize, random: &mut Random) -> Option<Vec<f64>> {
        let patch = self.patches.get(index % self.patches.len().max(1));
        let spread = (self.axes.len() as f64).sqrt().recip();
        let value = |(at, axis): (usize, &Axis)| match (&axis.levels, patch) {
            (Some(allowed), _) => {
                let seen: Vec<usize> = allowed
                    .iter()
                    .copied()
                    .filter(|&level| patch.is_some_and(|patch| patch.levels.contains(&(at, level))))
                    .collect();
                let levels = if seen.is_empty() { allowed } else { &seen };
                levels[random.below(levels.len())] as f64
            }
            (None, Some(patch)) => {
                axis.origin + axis.unit * (patch.center[at] + spread * patch.radius * random.normal())
            }
            (None, None) => random.uniform(axis.bounds[0], axis.bounds[1]),
        };
        self.project(&self.axes.iter().enumerate().map(value).collect::<Vec<_>>())
    }

    /// A nearby allowed point with the same levels, if there is any.
    pub fn project(&self, point: &[f64]) -> Option<Vec<f64>> {
        let bounded: Vec<f64> = self.axes.iter().zip(point).map(|(axis, &value)| bound(axis, value)).collect();
        if self.patches.is_empty() {
            return Some(bounded);
        }
        let (mut nearest, mut least_gap) = (None, f64::INFINITY);
        for patch in self.patches.iter().filter(|patch| self.has_levels(patch, point)) {
            let gap = self.beyond(patch, point, 1.0);
            if gap < least_gap && self.beyond(patch, point, 0.0) <= 0.0 {
                (nearest, least_gap) = (Some(patch), gap);
            }
        }
        if least_gap <= 0.0 {
            return Some(bounded);
        }
        // The nearest point of a ball within a box lies on the line from its centre, bent by the box's sides.
        let (patch, mut inside, mut outside) = (nearest?, 0.0, 1.0);
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (inside + outside);
            *(if self.beyond(patch, point, middle) <= 0.0 { &mut inside } else { &mut outside }) = middle;
        }
        Some((0..point.len()).map(|at| self.toward(patch, point, inside, at)).collect())
    }

    /// Whether a point is in the space, give or take rounding.
    pub fn holds(&self, point: &[f64]) -> bool {
        let is_same =
            |allowed: Vec<f64>| (0..point.len()).all(|at| (allowed[at] - point[at]).abs() <= 1e-6 * self.axes[at].unit);
        self.project(point).is_some_and(is_same)
    }

    fn has_levels(&self, patch: &Patch, point: &[f64]) -> bool {
        // A patch where a category was always blank says nothing about its levels.
        patch.levels.iter().all(|&(at, _)| patch.levels.contains(&(at, point[at] as usize)))
    }

    /// One input of the point that lies this share of the way from a patch's centre to `point`, within the bounds.
    fn toward(&self, patch: &Patch, point: &[f64], share: f64, at: usize) -> f64 {
        let axis = &self.axes[at];
        let center = axis.origin + axis.unit * patch.center[at];
        if axis.levels.is_some() { point[at] } else { bound(axis, center + share * (point[at] - center)) }
    }

    /// How far that point lies outside the patch.
    fn beyond(&self, patch: &Patch, point: &[f64], share: f64) -> f64 {
        let offset = |(at, axis): (usize, &Axis)| {
            (self.toward(patch, point, share, at) - axis.origin) / axis.unit - patch.center[at]
        };
        let numeric = self.axes.iter().enumerate().filter(|(_, axis)| axis.levels.is_none());
        numeric.map(offset).map(|offset| offset * offset).sum::<f64>().sqrt() - patch.radius
    }
}

fn bound(axis: &Axis, value: f64) -> f64 {
    if axis.levels.is_some() { value } else { value.max(axis.bounds[0]).min(axis.bounds[1]) }
}

fn find_levels(clause: &Clause, levels: &[String], is_fixed: bool) -> Result<Vec<usize>> {
    let find = |label: &str| levels.iter().position(|level| level == label.trim());
    let several = || clause.value.split('|').map(find).collect::<Option<Vec<_>>>().filter(|_| !is_fixed);
    match find(&clause.value).map(|only| vec![only]).or_else(several) {
        Some(found) if clause.sign == '=' => Ok(found),
        _ => refuse!(Data, "{}: this input is a category, with the levels {}", clause.typed, listed(levels)),
    }
}
