//! Learns a model's encodings from training rows, and encodes rows with them.

use bpfit_engine::{Activation, Samples, Targets};

use super::encoder::Encoder;
use super::{Encoding, Input, Outputs, Scaling, Target};
use crate::Scale;
use crate::data::{Dataset, Field, Schema, TableLayout, Variable, gather};
use crate::error::{Result, refuse};
use crate::statistics::{deviation, extremes, mean, quantile};

/// Rows times encoded columns: 8 GB.
const MOST_VALUES: usize = 1_000_000_000;
const BLOCK_ROWS: usize = 32;
/// A saturating unit only nears its bounds, so targets keep this share of its range clear at each end.
const BOUND_MARGIN: f64 = 0.1;

/// The choices that shape a coding.
#[derive(Clone, Copy)]
pub(crate) struct Sizing {
    /// `None` is the standard deviation around the median, which one wild value cannot drag away from the others.
    pub scale: Option<Scale>,
    pub output: Activation,
    pub softmax: bool,
}

/// Everything in a model but its networks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Coding {
    pub inputs: Vec<Input>,
    pub outputs: Outputs,
    pub layout: TableLayout,
}

impl Coding {
    pub fn learn(dataset: &Dataset, rows: &[u32], sizing: Sizing) -> Result<Self> {
        let inputs = dataset
            .inputs
            .iter()
            .map(|input| learn_input(dataset, input, rows, sizing.scale))
            .collect::<Result<_>>()?;
        let first = &dataset.targets[0];
        let outputs = match &first.levels {
            Some(labels) => Outputs::Classes {
                name: first.name.clone(),
                position: first.position,
                labels: labels.clone(),
                softmax: sizing.softmax,
            },
            None => Outputs::Values {
                targets: dataset
                    .targets
                    .iter()
                    .map(|target| learn_target(dataset, target, rows, sizing))
                    .collect::<Result<_>>()?,
            },
        };
        Ok(Self { inputs, outputs, layout: dataset.layout })
    }

    /// The same coding for a model that goes on to learn these rows too.
    pub fn widened(&self, dataset: &Dataset, rows: &[u32]) -> Self {
        let mut coding = self.clone();
        for (input, variable) in coding.inputs.iter_mut().zip(&dataset.inputs) {
            if let Encoding::Number { range, .. } = &mut input.encoding {
                // A gap compares as false.
                for value in rows.iter().map(|&row| variable.at(row)) {
                    if value < range[0] || value > range[1] {
                        *range = [range[0].min(value), range[1].max(value)];
                    }
                }
            }
        }
        coding
    }

    pub fn schema(&self) -> Schema<'_> {
        let inputs = self.inputs.iter().map(|input| Field {
            name: &input.name,
            position: input.position,
            is_date: input.is_date(),
            levels: input.levels(),
        });
        let target = |(name, position)| Field { name, position, is_date: false, levels: self.outputs.labels() };
        Schema {
            inputs: inputs.collect(),
            targets: self.outputs.columns().into_iter().map(target).collect(),
            layout: self.layout,
            takes_gaps: true,
        }
    }

    /// How many inputs the networks have.
    pub fn width(&self) -> usize {
        self.inputs.iter().map(Input::width).sum()
    }

    /// The rows, encoded and in this order.
    pub fn samples(&self, dataset: &Dataset, rows: &[u32], weights: Option<&[f64]>) -> Result<Samples> {
        let (width, encoder) = (self.width(), Encoder::new(&self.inputs));
        let columns = width + dataset.targets.len() + usize::from(weights.is_some());
        if rows.len().saturating_mul(columns) > MOST_VALUES {
            let (source, rows) = (&dataset.source, rows.len());
            refuse!(
                Data,
                "{source}: {rows} rows of {width} inputs, one for each category, pass the limit of {MOST_VALUES} values; leave a column out with --ignore"
            );
        }
        let (scalings, targets): (Vec<Scaling>, _) = match &self.outputs {
            Outputs::Classes { labels, .. } => (vec![Scaling::NONE], Targets::Classes(labels.len())),
            Outputs::Values { targets } => {
                let units = targets.iter().map(|target| target.scaling.scale).collect();
                (targets.iter().map(|target| target.scaling).collect(), Targets::Values(units))
            }
        };
        let (mut values, count) = (vec![0.0; rows.len() * columns], self.inputs.len());
        let mut raw = vec![0.0; BLOCK_ROWS * count];
        for (place, (&row, record)) in rows.iter().zip(values.chunks_exact_mut(columns)).enumerate() {
            if place % BLOCK_ROWS == 0 {
                gather(&dataset.inputs, rows[place..].iter().copied(), &mut raw);
            }
            encoder.encode(&raw[place % BLOCK_ROWS * count..][..count], &mut record[..width]);
            let targets = dataset.targets.iter().zip(&scalings).map(|(target, scaling)| scaling.encode(target.at(row)));
            let rest = targets.chain(weights.map(|weights| weights[place]));
            record[width..].iter_mut().zip(rest).for_each(|(to, from)| *to = from);
        }
        Ok(Samples::new(values, width, targets, weights.is_some())?)
    }
}

fn learn_input(dataset: &Dataset, variable: &Variable, rows: &[u32], scale: Option<Scale>) -> Result<Input> {
    let encoding = match &variable.levels {
        Some(levels) => Encoding::Category { levels: levels.clone() },
        None => {
            let mut present = variable.present(rows);
            let flag_gaps = present.len() < rows.len();
            if present.is_empty() {
                present.push(0.0);
            }
            let (range, mut scaling) = (checked_range(dataset, variable, &present)?, scaling(&mut present, scale));
            if scaling.scale == 0.0 {
                // Nothing was learned about other values, so they should move the network as little as possible.
                scaling.scale = scaling.center.abs().max(1.0);
            }
            Encoding::Number { date: variable.is_date, fill: quantile(&mut present, 0.5), flag_gaps, scaling, range }
        }
    };
    Ok(Input { name: variable.name.clone(), position: variable.position, encoding })
}

fn learn_target(dataset: &Dataset, variable: &Variable, rows: &[u32], sizing: Sizing) -> Result<Target> {
    let mut present = variable.present(rows);
    let ([low, high], (least, most)) = (checked_range(dataset, variable, &present)?, sizing.output.range());
    let scaling = if sizing.scale == Some(Scale::None) {
        if low < least || high > most {
            let (source, name, unit) = (&dataset.source, &variable.name, sizing.output);
            refuse!(
                Data,
                "{source}: '{name}' runs from {low} to {high}, but a {unit} output unit only gives {least} to {most}; drop --scale none, or use --output-activation linear"
            );
        }
        Scaling::NONE
    } else if least.is_finite() {
        let span = if most.is_finite() { most - least } else { 2.0 };
        let scale = (high - low) / (span * (1.0 - 2.0 * BOUND_MARGIN));
        Scaling { center: low - scale * (least + BOUND_MARGIN * span), scale }
    } else {
        scaling(&mut present, sizing.scale.or(Some(Scale::Standard)))
    };
    Ok(Target { name: variable.name.clone(), position: variable.position, scaling })
}

fn checked_range(dataset: &Dataset, variable: &Variable, values: &[f64]) -> Result<[f64; 2]> {
    let [low, high] = extremes(values);
    if high - low > 1e300 || (high > low && high - low < 1e-290) {
        refuse!(
            Data,
            "{}: '{}' runs from {low:e} to {high:e}, which is too extreme to compute with",
            dataset.source,
            variable.name
        );
    }
    Ok([low, high])
}

fn scaling(values: &mut [f64], scale: Option<Scale>) -> Scaling {
    let [low, high] = extremes(values);
    let (center, scale) = match scale {
        Some(Scale::None) => return Scaling::NONE,
        Some(Scale::Standard) => (mean(values), deviation(values)),
        Some(Scale::MinMax) => (low + 0.5 * (high - low), 0.5 * (high - low)),
        Some(Scale::Robust) => {
            let spread = quantile(values, 0.75) - quantile(values, 0.25);
            (quantile(values, 0.5), if spread > 1e-12 * (high - low) { spread } else { deviation(values) })
        }
        None => (quantile(values, 0.5), deviation(values)),
    };
    Scaling { center, scale }
}
