//! One file for each subcommand: its flags, and the library call that they become.

mod apply;
mod compare;
mod explain;
mod export;
mod forecast;
mod inspect;
mod optimize;
mod rows;
mod train;

use std::path::Path;

use bpfit::Model;

pub(crate) use apply::{Evaluate, Predict};
pub(crate) use compare::Compare;
pub(crate) use explain::Explain;
pub(crate) use export::Export;
pub(crate) use forecast::Forecast;
pub(crate) use inspect::Inspect;
pub(crate) use optimize::Optimize;
pub(crate) use train::{Approx, Fit};

fn usage<A>(message: &str) -> anyhow::Result<A> {
    Err(bpfit::Error::Usage(message.into()).into())
}

/// Loads the model of a command that takes a model and then a table.
fn load_before(model: &Path, data: Option<&Path>) -> anyhow::Result<Model> {
    if data.is_some_and(Model::is_model_file) && !Model::is_model_file(model) {
        anyhow::bail!("{} is not a bpfit model; the model comes first, and then the table", model.display());
    }
    Ok(Model::load(model)?)
}
