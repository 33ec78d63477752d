//! From a table to a series without gaps, with its times and its outside inputs.

use std::ops::Range;

use bpfit_table::{Column, Table};

use super::clock::Clock;
use crate::data::{Dataset, TableLayout, Variable};
use crate::error::{Result, listed, refuse};
use crate::model::{Recurrence, Source, Step};

/// Rows are counted from the first that has a value.
pub(super) struct Series {
    pub source: String,
    pub layout: TableLayout,
    pub target: Source,
    pub values: Vec<f64>,
    pub time: Option<(Source, Clock)>,
    /// These go on past the values, as far as they are known.
    pub inputs: Vec<Variable<'static>>,
}

impl Series {
    /// The columns that a saved model reads.
    pub fn of_model(table: &Table, recurrence: &Recurrence, future: Option<&Table>) -> Result<Self> {
        let mut dataset = recurrence.schema().bind(table, &mut vec![])?;
        let time = recurrence.time.as_ref().and_then(|_| dataset.inputs.pop());
        let step = recurrence.time.as_ref().map(|(_, step)| *step);
        if let Some((time, step)) = time.as_ref().zip(step)
            && time.is_date == matches!(step, Step::Number(_))
        {
            refuse!(
                Data,
                "{}: '{}' does not hold times with the model's step of {}",
                table.source(),
                time.name,
                step.describe()
            );
        }
        Self::new(table, dataset, time, step, future)
    }

    pub fn new(
        table: &Table,
        mut dataset: Dataset,
        time: Option<Variable>,
        step: Option<Step>,
        future: Option<&Table>,
    ) -> Result<Self> {
        let known = dataset.rows[0] as usize..dataset.rows[dataset.rows.len() - 1] as usize + 1;
        let time = match time {
            Some(time) => Some((Source::of(&time), Clock::new(table, &time, known.start, step)?)),
            None => None,
        };
        let target = dataset.targets.remove(0);
        for variable in [&target].into_iter().chain(&dataset.inputs).filter(|variable| variable.levels.is_none()) {
            let name = |row: usize| match &time {
                Some((_, clock)) => clock.spell(clock.at(row - known.start)),
                None => format!("row {}", table.row_number(row)),
            };
            let gaps: Vec<String> = known.clone().filter(|&row| variable.values[row].is_nan()).map(name).collect();
            if !gaps.is_empty() {
                refuse!(
                    Data,
                    "{}: '{}' has no value at {}; fill those in, or begin after them",
                    table.source(),
                    variable.name,
                    listed(gaps)
                );
            }
        }
        let end = if future.is_some() { known.end } else { table.rows() };
        let own = |input: &Variable| Variable {
            is_date: input.is_date,
            levels: input.levels.clone(),
            ..Variable::numbers(&input.name, input.position, input.values[known.start..end].to_vec())
        };
        let mut series = Self {
            source: table.source().into(),
            layout: dataset.layout,
            target: Source::of(&target),
            values: target.values[known.clone()].to_vec(),
            time,
            inputs: dataset.inputs.iter().map(own).collect(),
        };
        future.map_or(Ok(()), |future| series.continue_inputs(&dataset, future))?;
        Ok(series)
    }

    fn continue_inputs(&mut self, dataset: &Dataset, future: &Table) -> Result<()> {
        if self.inputs.is_empty() {
            refuse!(Usage, "--future would do nothing: {} holds no outside input of this series", future.source());
        }
        for (input, more) in self.inputs.iter_mut().zip(dataset.schema().bind_inputs(future)?) {
            input.values.to_mut().extend(more.values.iter());
        }
        let Some((time, clock)) = &self.time else { return Ok(()) };
        let Some(at) = future.find(&time.name) else { return Ok(()) };
        for (row, &found) in future.columns()[at].numbers()?.iter().enumerate() {
            let due = clock.at(self.values.len() + row);
            if clock.steps_between(due, found).abs() >= 0.5 {
                refuse!(
                    Data,
                    "{}, row {}: the time should be {}, to continue {}",
                    future.source(),
                    future.row_number(row),
                    clock.spell(due),
                    self.source
                );
            }
        }
        Ok(())
    }

    pub fn check_inputs_reach(&self, horizon: usize) -> Result<()> {
        for input in &self.inputs {
            let later = input.values[self.values.len()..].iter();
            let known = later.take_while(|value| input.levels.is_some() || !value.is_nan()).count();
            if known < horizon {
                refuse!(
                    Data,
                    "'{}' is known for {known} of the {horizon} steps ahead; give its future values in rows below the series, with '{}' left empty, or with --future",
                    input.name,
                    self.target.name
                );
            }
        }
        Ok(())
    }

    /// A row's time, or its number from 1.
    pub fn time_at(&self, row: usize) -> f64 {
        self.time.as_ref().map_or((row + 1) as f64, |(_, clock)| clock.at(row))
    }

    /// The times and the outside inputs of some rows.
    pub fn columns(&self, rows: Range<usize>) -> Vec<Column> {
        let time = match &self.time {
            Some((source, clock)) => clock.column(&source.name, rows.clone()),
            None => {
                let mut name = String::from("row");
                while self.inputs.iter().any(|input| input.name == name) {
                    name.push('_');
                }
                Column::from_numbers(&name, rows.clone().map(|row| self.time_at(row)).collect())
            }
        };
        let input = |input: &Variable| {
            let values = &input.values[rows.clone()];
            match &input.levels {
                Some(levels) => Column::from_labels(
                    &input.name,
                    values.iter().map(|&at| (!at.is_nan()).then(|| &levels[at as usize])),
                ),
                None => Column::from_numbers(&input.name, values.to_vec()),
            }
        };
        [time].into_iter().chain(self.inputs.iter().map(input)).collect()
    }
}
