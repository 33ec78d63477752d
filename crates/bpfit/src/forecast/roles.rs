//! Decides which columns are a series' target, its times and its outside inputs.

use bpfit_table::{Column, Kind, Table};

use super::series::Series;
use crate::DataOptions;
use crate::data::{Dataset, TableLayout, Variable, find_column, is_constant, is_identifier, select};
use crate::error::{Result, listed, refuse};

const MOST_LEVELS: usize = 100;

impl Series {
    /// Notes each thing that it leaves out or guesses.
    pub fn choose(
        table: &Table,
        given: &DataOptions,
        time: Option<&str>,
        future: Option<&Table>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (source, columns) = (table.source(), table.columns());
        let (stated, ignored) = (select(table, "inputs", &given.inputs)?, select(table, "ignore", &given.ignore)?);
        let categorical = select(table, "categorical", &given.categorical)?;
        let time = time.map(|name| find_column(table, "time", name)).transpose()?;
        let is_free = |at: &usize| !ignored.contains(at) && !stated.contains(at) && Some(*at) != time;
        let last = (0..columns.len()).filter(is_free).rfind(|&at| columns[at].kind() == Kind::Number);
        let target = match (&select(table, "target", &given.target)?[..], last) {
            (&[at], _) if !is_free(&at) || categorical.contains(&at) => {
                refuse!(
                    Usage,
                    "'{}' is the target, so it cannot be in --time, --inputs, --ignore or --categorical",
                    columns[at].name()
                )
            }
            (&[at], _) | (&[], Some(at)) => at,
            (&[], None) => refuse!(Data, "{source} has no column of numbers to forecast; give --target"),
            _ => refuse!(Usage, "a forecast has one --target"),
        };
        let others = || (0..columns.len()).filter(|at| is_free(at) && *at != target);
        let dated = || others().find(|&at| columns[at].kind() == Kind::Date);
        let time = time.or_else(dated).or_else(|| others().find(|&at| counts_evenly(&columns[at])));

        let layout = TableLayout::of(table);
        let targets = vec![Variable::numeric(&columns[target], target)?];
        let mut dataset = Dataset { source: source.into(), targets, layout, ..Dataset::default() };
        dataset.keep_rows_with_targets(table.rows(), &mut vec![])?;
        let next_row = dataset.rows[dataset.rows.len() - 1] as usize + 1;
        let mut unknown = Vec::new();
        for at in if stated.is_empty() { others().filter(|&at| Some(at) != time).collect() } else { stated.clone() } {
            let column = &columns[at];
            let is_labels = column.kind() == Kind::Text || categorical.contains(&at);
            let goes_on = match future {
                Some(future) => future.find(column.name()).is_some(),
                None => next_row < table.rows() && column.labels().codes[next_row] != bpfit_table::GAP,
            };
            if stated.is_empty() && !goes_on {
                unknown.extend((column.kind() != Kind::Empty).then(|| column.name()));
                continue;
            }
            let input = if is_labels { Variable::category(column, at) } else { Variable::numeric(column, at)? };
            if stated.is_empty() && (is_constant(&input, &dataset.rows) || is_identifier(&input, table.has_header())) {
                notes.push(format!("left out '{}' (constant or IDs)", input.name));
            } else if input.levels.as_ref().is_some_and(|levels| levels.len() > MOST_LEVELS) {
                refuse!(
                    Data,
                    "{source}: '{}' has over {MOST_LEVELS} categories; leave it out with --ignore",
                    input.name
                );
            } else {
                dataset.inputs.push(input);
            }
        }
        if !unknown.is_empty() {
            notes.push(format!(
                "left out {} (no future values; give them in rows below the series, or with --future)",
                listed(unknown)
            ));
        }
        let time = time.map(|at| Variable::numeric(&columns[at], at)).transpose()?;
        if time.is_none() {
            notes.push("no column of times is used, so the rows are taken as evenly spaced, oldest first".into());
        }
        Self::new(table, dataset, time, None, future)
    }
}

/// Numbers that nearly always move by the same amount are times, even with gaps or in the wrong order.
fn counts_evenly(column: &Column) -> bool {
    let Ok(values) = column.numbers() else { return false };
    let mut steps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| !step.is_nan()).collect();
    if steps.is_empty() {
        return false;
    }
    let usual = crate::statistics::quantile(&mut steps, 0.5);
    let count = |holds: &dyn Fn(f64) -> bool| steps.iter().filter(|&&step| holds(step / usual)).count();
    // A month or an hour of the day counts evenly too, but starts over.
    count(&|ratio| (ratio - 1.0).abs() < 0.05) * 10 >= steps.len() * 8 && count(&|ratio| ratio < -2.0) == 0
}
