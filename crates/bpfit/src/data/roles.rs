//! Decides which columns are targets and inputs, and what the task is.

use bpfit_table::{Column, Kind, Table};

use super::select::{find_column, select};
use super::{Dataset, TableLayout, Variable};
use crate::error::{Result, listed, refuse};
use crate::{Model, Options, Task};

const MOST_CLASSES: usize = 1000;
const MOST_LEVELS: usize = 10_000;
/// Whole numbers from 0 or 1 up to about this many are usually class codes.
const MOST_CODES: usize = 10;
const ID_NAMES: [&str; 12] =
    ["id", "no", "nr", "index", "idx", "row", "obs", "sample", "serial", "run", "unnamed", "样本"];

impl<'a> Dataset<'a> {
    /// Notes each thing that it drops or guesses.
    pub fn choose(table: &'a Table, options: &Options, notes: &mut Vec<String>) -> Result<Self> {
        let (given, source, columns) = (&options.data, table.source(), table.columns());
        let (stated_inputs, ignored) =
            (select(table, "inputs", &given.inputs)?, select(table, "ignore", &given.ignore)?);
        let categorical = select(table, "categorical", &given.categorical)?;
        let layout = TableLayout::of(table);
        let mut dataset = Self { source: source.into(), layout, ..Self::default() };
        let mut taken = vec![false; columns.len()];
        dataset
            .find_helpers(table, options)?
            .into_iter()
            .chain(ignored.iter().copied())
            .for_each(|at| taken[at] = true);

        let mut targets = select(table, "target", &given.target)?;
        if targets.is_empty() {
            let free = |at: &usize| !taken[*at] && !stated_inputs.contains(at) && columns[*at].kind() != Kind::Empty;
            targets = match table.last_variable_columns() {
                Some(last) => last.filter(free).collect(),
                None => (0..columns.len()).rfind(free).into_iter().collect(),
            };
        }
        if let Some(&at) = targets.iter().find(|at| ignored.contains(at) || stated_inputs.contains(at)) {
            refuse!(Usage, "'{}' is a target, so it cannot be in --inputs or --ignore", columns[at].name());
        }
        let &[first, ..] = &targets[..] else { refuse!(Data, "{source} has no column left to predict; give --target") };
        let is_labels = |at: usize| columns[at].kind() == Kind::Text || categorical.contains(&at);
        let task = match given.task {
            Some(task) => task,
            None if targets.iter().any(|&at| is_labels(at)) => Task::Classification,
            None if targets.len() > 1 => Task::Regression,
            None => guess_task(&columns[first], notes)?,
        };
        if task == Task::Classification && targets.len() > 1 {
            refuse!(
                Data,
                "{source}: classes come from one column, but the targets are {}",
                listed(targets.iter().map(|&at| columns[at].name()))
            );
        }
        for &at in &targets {
            taken[at] = true;
            dataset.targets.push(match task {
                Task::Classification => Variable::category(&columns[at], at),
                Task::Regression => Variable::numeric(&columns[at], at)?,
            });
        }
        dataset.keep_rows_with_targets(table.rows(), notes)?;
        dataset.check_classes()?;

        let stated = !stated_inputs.is_empty();
        let candidates: Vec<usize> = if stated { stated_inputs } else { (0..columns.len()).collect() };
        let (mut constant, mut identifiers) = (Vec::new(), Vec::new());
        for at in candidates.into_iter().filter(|&at| if stated { !ignored.contains(&at) } else { !taken[at] }) {
            let column = &columns[at];
            let variable = if is_labels(at) { Variable::category(column, at) } else { Variable::numeric(column, at)? };
            if !stated && is_constant(&variable, &dataset.rows) {
                constant.push(column.name());
            } else if !stated && !categorical.contains(&at) && is_identifier(&variable, table.has_header()) {
                identifiers.push(column.name());
            } else if let Some(levels) = variable.levels.as_ref().filter(|levels| levels.len() > MOST_LEVELS) {
                refuse!(
                    Data,
                    "{source}: '{}' has {} categories, and the limit is {MOST_LEVELS}; leave it out with --ignore",
                    column.name(),
                    levels.len()
                );
            } else {
                dataset.inputs.push(variable);
            }
        }
        for (names, why) in [(&constant, "empty or constant"), (&identifiers, "IDs; --inputs keeps them")] {
            if !names.is_empty() {
                notes.push(format!("left out {} ({why})", listed(names)));
            }
        }
        if dataset.inputs.is_empty() {
            let unusable = if constant.len() + identifiers.len() > 0 {
                "; the others are empty, constant or IDs (--inputs keeps them)"
            } else {
                ""
            };
            refuse!(Data, "{source} has no column to predict '{}' from{unusable}", columns[first].name());
        }
        Ok(dataset)
    }

    /// The columns that an earlier model reads and predicts.
    pub fn of_model(model: &Model, table: &'a Table, options: &Options, notes: &mut Vec<String>) -> Result<Self> {
        let mut dataset = model.schema()?.bind(table, notes)?;
        dataset.find_helpers(table, options)?;
        let stated = select(table, "target", &options.data.target)?;
        if !stated.is_empty() && !stated.iter().eq(dataset.targets.iter().map(|target| &target.position)) {
            refuse!(
                Usage,
                "--target differs from what the model predicts, which is {}",
                listed(model.outputs().names())
            );
        }
        Ok(dataset)
    }

    /// Takes the columns of weights and groups, and returns their positions.
    fn find_helpers(&mut self, table: &'a Table, options: &Options) -> Result<Vec<usize>> {
        let find = |flag, name: &Option<String>| name.as_ref().map(|name| find_column(table, flag, name)).transpose();
        let (weights, groups) =
            (find("row-weights", &options.data.row_weights)?, find("group", &options.splits.group)?);
        self.row_weights = weights.map(|at| super::weights::checked(table, at)).transpose()?;
        self.groups = groups.map(|at| Variable::category(&table.columns()[at], at));
        Ok(weights.into_iter().chain(groups).collect())
    }

    fn check_classes(&self) -> Result<()> {
        let (source, name) = (&self.source, &self.targets[0].name);
        match self.classes() {
            Some([only]) => {
                refuse!(Data, "{source}: '{name}' is '{only}' in every row, so there are no classes to tell apart")
            }
            Some(classes) if classes.len() > MOST_CLASSES => {
                refuse!(
                    Data,
                    "{source}: '{name}' has {} classes, and the limit is {MOST_CLASSES}; is it the right --target?",
                    classes.len()
                )
            }
            Some(classes) if classes.len() == self.rows.len() && classes.len() > MOST_CODES => {
                refuse!(
                    Data,
                    "{source}: '{name}' is different in every row, so it has no classes to learn; give another --target"
                )
            }
            _ => Ok(()),
        }
    }
}

fn guess_task(column: &Column, notes: &mut Vec<String>) -> Result<Task> {
    let (mut distinct, mut count) = (Vec::new(), 0);
    for &value in column.numbers()?.iter().filter(|value| !value.is_nan()) {
        if value.fract() != 0.0 || distinct.len() > 2 * MOST_CODES || column.kind() == Kind::Date {
            return Ok(Task::Regression);
        }
        if !distinct.contains(&value) {
            distinct.push(value);
        }
        count += 1;
    }
    let ([low, high], levels) = (crate::statistics::extremes(&distinct), distinct.len());
    let counted_off = (low == 0.0 || low == 1.0) && high - low + 1.0 == levels as f64;
    let (task, other) = match levels {
        0 | 1 => return Ok(Task::Regression),
        2 => (Task::Classification, Task::Regression),
        3..=MOST_CODES if counted_off && count >= 4 * levels => (Task::Classification, Task::Regression),
        _ => (Task::Regression, Task::Classification),
    };
    notes.push(format!(
        "'{}' holds {levels} different whole numbers; taken as {task} (--task {other} changes that)",
        column.name()
    ));
    Ok(task)
}

/// A category that is either one level or blank, like a ticked box, is not constant.
pub(crate) fn is_constant(variable: &Variable, rows: &[u32]) -> bool {
    let mut values =
        rows.iter().map(|&row| variable.at(row)).filter(|value| variable.levels.is_some() || !value.is_nan());
    values.next().is_none_or(|first| values.all(|value| value == first || (value.is_nan() && first.is_nan())))
}

/// Text that hardly ever repeats, or whole numbers that never repeat under a name such as "ID".
pub(crate) fn is_identifier(variable: &Variable, has_header: bool) -> bool {
    let present = || variable.values.iter().copied().filter(|value| !value.is_nan());
    if let Some(levels) = &variable.levels {
        return levels.len() > 4 && levels.len() * 10 >= present().count() * 9;
    }
    let name = variable.name.to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let named = match words[..] {
        [] => name == "#",
        // An unnamed first column beside named ones, counting the rows.
        ["column"] => {
            has_header && variable.position == 0 && variable.values.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
        }
        [only] => ID_NAMES.contains(&only) || ["ID", "Id", "号"].iter().any(|end| variable.name.ends_with(end)),
        [.., last] => ["id", "no", "nr"].contains(&last),
    };
    if !named || present().any(|value| value.fract() != 0.0) {
        return false;
    }
    let mut values: Vec<f64> = present().collect();
    values.sort_unstable_by(f64::total_cmp);
    values.windows(2).all(|pair| pair[0] != pair[1])
}
