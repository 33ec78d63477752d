//! A table's columns in their parts, and its rows on their sides of the test.

use bpfit_engine::Random;
use bpfit_table::Table;

use crate::data::{Dataset, Splitter, pick, without};
use crate::error::{Result, listed, refuse};
use crate::learn::Lesson;
use crate::{Model, Options, Test};

/// A smaller table cannot spare test rows.
const ROWS_FOR_A_TEST_SPLIT: usize = 100;
pub(crate) const USUAL_TEST_SHARE: f64 = 0.2;

/// A table's columns in their parts, with the model to continue from, if there is one.
pub(crate) struct Prepared<'a> {
    pub dataset: Dataset<'a>,
    pub from: Option<Model>,
    pub notes: Vec<String>,
}

impl<'a> Prepared<'a> {
    pub fn new(table: &'a Table, options: &Options) -> Result<Self> {
        Self::continuing(table, options, options.network.from.as_deref().map(Model::load).transpose()?)
    }

    pub fn continuing(table: &'a Table, options: &Options, from: Option<Model>) -> Result<Self> {
        let mut notes = table.notes().to_vec();
        let dataset = match &from {
            Some(model) => Dataset::of_model(model, table, options, &mut notes)?,
            None => Dataset::choose(table, options, &mut notes)?,
        };
        let gapped = dataset.inputs.iter().filter(|input| {
            input.levels.is_none()
                && table.columns()[input.position].missing() > 0
                && dataset.rows.iter().any(|&row| input.at(row).is_nan())
        });
        let gapped: Vec<&String> = gapped.map(|input| &input.name).collect();
        if !gapped.is_empty() {
            notes.push(format!("filled the gaps in {} with the training median", listed(gapped)));
        }
        if dataset.rows.len() < 2 && from.is_none() {
            refuse!(Data, "{} has only one row to learn from", dataset.source);
        }
        Ok(Self { dataset, from, notes })
    }

    /// The rows to learn from, and those that are sealed for the test.
    pub fn split(&self, options: &Options, random: &mut Random) -> Result<(Vec<u32>, Vec<u32>)> {
        let rows = &self.dataset.rows;
        let share = match options.splits.test {
            Some(Test::Fraction(share)) => share,
            None if options.splits.folds.is_none() && rows.len() >= ROWS_FOR_A_TEST_SPLIT => USUAL_TEST_SHARE,
            _ => 0.0,
        };
        let held = Splitter::new(&self.dataset, &options.splits).hold_out(rows, share, random)?;
        Ok((pick(rows, &without(rows.len(), &held)), pick(rows, &held)))
    }

    /// Reads `--test FILE`, if it is given, as the training table was read.
    pub fn read_test_file(&self, options: &Options) -> Result<Option<Table>> {
        let Some(Test::File(path)) = &options.splits.test else { return Ok(None) };
        Ok(Some(Table::read_expecting(path, &options.data.test_reading, &self.dataset.schema().expected(true))?))
    }

    pub fn lesson<'b>(&'b self, rows: &'b [u32], options: &'b Options) -> Lesson<'b> {
        Lesson { dataset: &self.dataset, rows, options, from: self.from.as_ref() }
    }
}
