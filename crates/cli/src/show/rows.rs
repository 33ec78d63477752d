//! A few rows of results, as JSON.

use bpfit::Column;
use serde_json::{Map, Value};

/// One object for each row.
pub(crate) fn records(columns: &[Column]) -> Vec<Map<String, Value>> {
    let mut records = Vec::new();
    for column in columns {
        let values = values(column);
        records.resize(values.len(), Map::new());
        for (record, value) in records.iter_mut().zip(values) {
            record.insert(column.name().into(), value);
        }
    }
    records
}

fn values(column: &Column) -> Vec<Value> {
    match column.numbers() {
        Ok(numbers) => numbers.iter().map(|&number| number.into()).collect(),
        Err(_) => column.labels().iter().map(Value::from).collect(),
    }
}
