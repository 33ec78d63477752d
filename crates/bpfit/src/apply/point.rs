//! Predicts one point that is typed as `name=value` pairs.

use bpfit_table::{Column, Table};

use super::{Request, predict};
use crate::Model;
use crate::clauses::{Clause, Names};
use crate::error::{Result, refuse};

/// Predicts one point, given as `name=value` pairs. Returns the point's own columns, then the predicted ones.
pub fn predict_point(model: &Model, pairs: &[String], request: Request) -> Result<Vec<Column>> {
    let column = |Clause { at, sign, value, typed }: Clause| {
        let input = &model.inputs()[at];
        Ok(match model.read_value(input, &value) {
            _ if sign != '=' => refuse!(Usage, "{typed}: give '=' and one value"),
            _ if input.levels().is_some() => Column::from_labels(&input.name, [(!value.is_empty()).then_some(value)]),
            _ if value.is_empty() => Column::from_numbers(&input.name, vec![f64::NAN]),
            Some(number) => Column::from_numbers(&input.name, vec![number]),
            None => refuse!(Data, "--at: cannot read '{value}' as a value of '{}'", input.name),
        })
    };
    let clauses = Names { flag: "at", known: &model.input_names() }.clauses(pairs)?;
    let columns: Vec<Column> = clauses.into_iter().map(column).collect::<Result<_>>()?;
    let mut named = model.clone();
    named.coding.layout.has_header = true;
    let predicted = predict(&named, &Table::new("--at", columns.clone())?, request)?.columns(model);
    Ok(columns.into_iter().chain(predicted).collect())
}
