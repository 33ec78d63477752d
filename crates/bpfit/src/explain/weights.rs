//! Garson's and Olden's measures, which read a network's weights and no data.

use super::Measure;
use crate::error::{Result, refuse};
use crate::statistics::extremes;
use crate::{Member, Model, Network};

/// A line for each unit of one layer, with a value for each output.
type Lines = Vec<Vec<f64>>;

/// Garson's or else Olden's measure, for each input column and each output.
pub(super) fn measure(model: &Model, measure: Measure) -> Result<Lines> {
    let is_garson = measure == Measure::Garson;
    let Member { share, network } = &model.members()[0];
    let hidden = network.shape().layers().len() - 1;
    let obstacle = match model.members().len() {
        count @ 2.. => Some(format!("is a committee of {count}")),
        _ if !network.shape().embedding().is_empty() => Some("opens with an embedding".into()),
        _ if is_garson && hidden != 1 => Some(format!("has {hidden} hidden layers")),
        _ => None,
    };
    if let Some(obstacle) = obstacle {
        let needed = if is_garson { "one network with one hidden layer" } else { "one plain network" };
        refuse!(
            Usage,
            "--method {measure} needs {needed}, but this model {obstacle}; fit one with --simple, or with --hidden 8"
        );
    }
    let encoded = if is_garson { garson(network) } else { olden(network, *share) };
    let mut rest = &encoded[..];
    let by_column = model.inputs().iter().map(|input| {
        let own;
        (own, rest) = rest.split_at(input.width());
        let joined = |output: usize| {
            let parts: Vec<f64> = own.iter().map(|line| line[output]).collect();
            let [least, most] = extremes(&parts);
            match (is_garson, input.levels()) {
                (true, _) => parts.iter().sum(),
                // One level is always on, so only the differences between levels mean anything.
                (false, Some(_)) => most - least,
                (false, None) => parts[0],
            }
        };
        (0..model.outputs().count()).map(joined).collect()
    });
    Ok(by_column.collect())
}

fn matrices(network: &Network) -> Vec<Lines> {
    network.layers().map(|(layer, _, weights)| weights.chunks(layer.units).map(<[f64]>::to_vec).collect()).collect()
}

fn product(left: Lines, right: Lines) -> Lines {
    let entry = |line: &[f64], column: usize| line.iter().zip(&right).map(|(weight, next)| weight * next[column]).sum();
    left.iter().map(|line| (0..right[0].len()).map(|column| entry(line, column)).collect()).collect()
}

/// Each value's size as a share of its column's.
fn shares(mut lines: Lines) -> Lines {
    for column in 0..lines[0].len() {
        let total = lines.iter().map(|line| line[column].abs()).sum::<f64>().max(f64::MIN_POSITIVE);
        lines.iter_mut().for_each(|line| line[column] = line[column].abs() / total);
    }
    lines
}

/// Σₕ |wᵢₕ| / Σⱼ |wⱼₕ| · |vₕ| / Σₖ |vₖ|
fn garson(network: &Network) -> Lines {
    matrices(network).into_iter().map(shares).reduce(product).unwrap_or_default()
}

/// Σₕ wᵢₕ · vₕ, and likewise through more layers.
fn olden(network: &Network, share: f64) -> Lines {
    let mut lines = matrices(network).into_iter().reduce(product).unwrap_or_default();
    lines.iter_mut().flatten().for_each(|value| *value *= share);
    lines
}
