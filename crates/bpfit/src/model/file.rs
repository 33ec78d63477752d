//! The versioned model file, which is validated whole on loading.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use bpfit_table::AtomicFile;
use serde::{Deserialize, Serialize};

use super::{Accuracy, Calibration, Coding, Encoding, Input, Member, Model, Outputs, Recurrence, Region};
use crate::data::TableLayout;
use crate::error::{Error, Result};

const FORMAT: &str = "bpfit-model";
const VERSION: u64 = 1;
const MOST_BYTES: u64 = 1 << 30;
pub(super) const MOST_COLUMNS: usize = 1_000_000;

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    format: Cow<'a, str>,
    version: u64,
    table: TableLayout,
    inputs: Cow<'a, [Input]>,
    outputs: Cow<'a, Outputs>,
    members: Cow<'a, [Member]>,
    held_out_errors: Cow<'a, Option<Calibration>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    region: Option<Cow<'a, Region>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    series: Option<Cow<'a, Recurrence>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    accuracy: Option<Cow<'a, Accuracy>>,
}

impl Model {
    /// The most weights in a whole committee, which keeps its file within the size that can be loaded.
    pub(crate) const MOST_WEIGHTS: usize = 20_000_000;

    /// The file's text. Every number reads back bit for bit.
    pub fn to_json(&self) -> String {
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            table: self.coding.layout,
            inputs: self.inputs().into(),
            outputs: Cow::Borrowed(self.outputs()),
            members: self.members().into(),
            held_out_errors: Cow::Borrowed(&self.calibration),
            region: self.region.as_ref().map(Cow::Borrowed),
            series: self.series.as_ref().map(Cow::Borrowed),
            accuracy: self.accuracy.as_ref().map(Cow::Borrowed),
        };
        // Only a map with keys that are not text can fail, and there is none.
        serde_json::to_string(&stored).unwrap_or_default() + "\n"
    }

    /// Replaces the file only when the whole model has been written.
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(AtomicFile::write_whole(path, self.to_json().as_bytes())?)
    }

    /// Reads a file that [`Model::save`] wrote, in this release or an earlier one.
    pub fn load(path: &Path) -> Result<Self> {
        let unreadable = |error| faulty(path, format!("cannot be read: {error}"));
        let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
        let too_large = file.metadata().map_err(unreadable)?.len() > MOST_BYTES
            || file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MOST_BYTES;
        if too_large {
            return Err(faulty(path, "is larger than 1 GiB, the limit for a model".into()));
        }
        Self::from_json(path, &bytes)
    }

    /// Whether a file begins as a model does, and so is no table.
    pub fn is_model_file(path: &Path) -> bool {
        let mut start = Vec::new();
        let read = path.is_file() && File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok();
        read && without_mark(&start).trim_ascii_start().starts_with(b"{")
    }

    /// Reads a file's text; `path` appears in messages.
    pub fn from_json(path: &Path, bytes: &[u8]) -> Result<Self> {
        let bytes = without_mark(bytes);
        let damaged = |why: &dyn std::fmt::Display| faulty(path, format!("the model is damaged: {why}"));
        let foreign = || faulty(path, "this is not a bpfit model".into());
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(foreign());
        }
        // A file from elsewhere, or from a later release, has only its header in common with ours.
        let stored: serde_json::Result<Stored> = serde_json::from_slice(bytes);
        let header = match &stored {
            Ok(stored) => Header { format: Some(stored.format.to_string()), version: Some(stored.version) },
            Err(_) => serde_json::from_slice(bytes).map_err(|error| damaged(&error))?,
        };
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(newer @ 2..)) => {
                let why = format!("the model has format version {newer}, and this bpfit reads up to {VERSION}");
                return Err(faulty(path, why + "; upgrade to a newer bpfit"));
            }
            (Some(FORMAT), _) => return Err(damaged(&"it has no valid version")),
            _ => return Err(foreign()),
        }
        let stored = stored.map_err(|error| damaged(&error))?;
        let coding =
            Coding { inputs: stored.inputs.into(), outputs: stored.outputs.into_owned(), layout: stored.table };
        let model = Self {
            region: stored.region.map(Cow::into_owned),
            series: stored.series.map(Cow::into_owned),
            accuracy: stored.accuracy.map(Cow::into_owned),
            ..Self::new(coding, stored.members.into(), stored.held_out_errors.into_owned())
        };
        model.fault().map_or(Ok(model), |why| Err(damaged(&why)))
    }

    /// What the types alone do not rule out.
    fn fault(&self) -> Option<&'static str> {
        let (sizes, outputs) = ((self.coding.width(), self.outputs().count()), self.outputs());
        let suits = |member: &Member| (member.network.shape().inputs(), member.network.shape().outputs()) == sizes;
        let is_sound = |input: &Input| match &input.encoding {
            Encoding::Number { scaling, range: [low, high], .. } => scaling.scale.is_normal() && low <= high,
            Encoding::Category { levels } => distinct(levels),
        };
        let columns =
            || self.inputs().iter().map(|input| (input.name.as_str(), input.position)).chain(outputs.columns());
        let table_columns = self.coding.layout.columns;
        let checks = [
            (!self.members.is_empty(), "it has no networks"),
            (self.members.iter().all(suits), "a network does not suit the inputs and outputs"),
            (self.inputs().iter().all(is_sound), "an input's scaling, range or levels are impossible"),
            (outputs.labels().is_none_or(distinct), "a class is listed twice"),
            (distinct(columns().map(|(name, _)| name)), "a column is listed twice"),
            (
                table_columns <= MOST_COLUMNS && columns().all(|(_, at)| at < table_columns),
                "a column lies outside its table",
            ),
            (
                self.calibration.as_ref().is_none_or(|errors| errors.suits(sizes.1)),
                "the held-out errors do not suit the targets",
            ),
            (
                self.region.as_ref().is_none_or(|region| region.suits(self.inputs())),
                "the region does not suit the inputs",
            ),
            (self.series.as_ref().is_none_or(|series| series.suits(self)), "the series does not suit the networks"),
            (
                self.accuracy.is_none()
                    || (sizes == (self.inputs().len(), 1)
                        && self.inputs().iter().all(|input| input.levels().is_none())),
                "a function has numbers for inputs, and one output",
            ),
        ];
        checks.into_iter().find_map(|(holds, fault)| (!holds).then_some(fault))
    }
}

fn distinct<A: Eq + std::hash::Hash>(items: impl IntoIterator<Item = A>) -> bool {
    let mut seen = HashSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

/// Windows editors put a byte-order mark before the text.
fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn faulty(path: &Path, problem: String) -> Error {
    Error::Model { path: path.into(), problem }
}
