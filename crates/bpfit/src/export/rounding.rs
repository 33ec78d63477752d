//! A model with its numbers cut short, for print.

use bpfit_engine::{Embedding, Feature, Network, Shape};

use crate::error::{Result, check_counts};
use crate::{Encoding, Model, Outputs, Scaling};

impl Model {
    /// The same model with this many significant digits, for print.
    pub fn rounded(&self, digits: usize) -> Result<Self> {
        check_counts(&[("digits", Some(digits), 1, 17)])?;
        let (mut model, round) = (self.clone(), |value: f64| significant(value, digits));
        // An offset needs as many decimals as its scale, however many digits come before them.
        let offset = |value: f64, scale: f64| {
            let leading = value.abs().log10().floor() - scale.abs().log10().floor();
            significant(value, digits + leading.clamp(0.0, 17.0) as usize)
        };
        change_scalings(&mut model, |Scaling { center, scale }| Scaling {
            center: offset(center, scale),
            scale: round(scale),
        });
        for member in &mut model.members {
            let (shape, weights) = (member.network.shape(), member.network.weights());
            let feature = |old: &Feature| Feature { slope: round(old.slope), offset: round(old.offset), ..*old };
            let embedding = Embedding(shape.embedding().0.iter().map(feature).collect());
            let shape = Shape::embedded(shape.inputs(), embedding, &shape.layers())?;
            member.network = Network::new(shape, weights.iter().copied().map(round).collect())?;
            member.share = round(member.share);
        }
        Ok(model)
    }
}

fn change_scalings(model: &mut Model, change: impl Fn(Scaling) -> Scaling) {
    for input in &mut model.coding.inputs {
        if let Encoding::Number { fill, scaling, .. } = &mut input.encoding {
            (*fill, *scaling) = (change(Scaling { center: *fill, ..*scaling }).center, change(*scaling));
        }
    }
    if let Outputs::Values { targets } = &mut model.coding.outputs {
        targets.iter_mut().for_each(|target| target.scaling = change(target.scaling));
    }
}

pub(super) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits.clamp(1, 17) - 1).parse().unwrap_or(value)
}
