//! NumPy columns as one of the library's tables.

use bpfit::Column;
use numpy::PyReadonlyArray1;
use numpy::ndarray::ArrayView1;
use pyo3::prelude::*;

use crate::error::exception;

/// The columns of a row-major matrix share their cache lines, so all are copied this many rows at a time.
const BLOCK_ROWS: usize = 256;
/// Each array that is borrowed gets compared with all the others in hand, so only this many are at a time.
const BLOCK_COLUMNS: usize = 32;

#[derive(FromPyObject)]
enum Values<'py> {
    Double(PyReadonlyArray1<'py, f64>),
    Single(PyReadonlyArray1<'py, f32>),
    /// Indices into the levels; any other is a gap.
    Codes(PyReadonlyArray1<'py, i64>),
}

#[derive(FromPyObject)]
struct Given<'py> {
    name: String,
    values: Values<'py>,
    levels: Vec<String>,
}

enum View<'a> {
    Double(ArrayView1<'a, f64>),
    Single(ArrayView1<'a, f32>),
    Codes(ArrayView1<'a, i64>, &'a [String]),
}

/// Columns of equal length, copied once.
#[pyclass(frozen, module = "bpfit._native")]
pub(crate) struct Table(pub bpfit::Table);

#[pymethods]
impl Table {
    #[new]
    fn new(py: Python, source: &str, columns: Vec<Bound<PyAny>>) -> PyResult<Self> {
        let mut copied = Vec::with_capacity(columns.len());
        for block in columns.chunks(BLOCK_COLUMNS) {
            let given: Vec<Given> = block.iter().map(|column| column.extract()).collect::<PyResult<_>>()?;
            let views: Vec<(&str, View)> = given.iter().map(|column| (column.name.as_str(), column.view())).collect();
            copied.extend(py.detach(|| copy(&views)));
        }
        bpfit::Table::new(source, copied).map(Self).map_err(exception)
    }
}

impl Given<'_> {
    fn view(&self) -> View<'_> {
        match &self.values {
            Values::Double(values) => View::Double(values.as_array()),
            Values::Single(values) => View::Single(values.as_array()),
            Values::Codes(codes) => View::Codes(codes.as_array(), &self.levels),
        }
    }
}

fn copy(views: &[(&str, View)]) -> Vec<Column> {
    /// Whether there is more to come.
    fn copy_block<T: Copy + Into<f64>>(from: &ArrayView1<T>, to: &mut Vec<f64>) -> bool {
        let rows = to.len()..from.len().min(to.len() + BLOCK_ROWS);
        to.reserve_exact(from.len() - to.len());
        to.extend(rows.map(|row| from[row].into()));
        to.len() < from.len()
    }
    let (mut numbers, mut more) = (vec![Vec::new(); views.len()], true);
    while std::mem::take(&mut more) {
        for ((_, view), numbers) in views.iter().zip(&mut numbers) {
            more |= match view {
                View::Double(values) => copy_block(values, numbers),
                View::Single(values) => copy_block(values, numbers),
                View::Codes(..) => false,
            };
        }
    }
    let column = |((name, view), numbers): (&(&str, View), Vec<f64>)| match view {
        View::Codes(codes, levels) => Column::from_labels(name, codes.iter().map(|&code| levels.get(code as usize))),
        _ => Column::from_numbers(name, numbers),
    };
    views.iter().zip(numbers).map(column).collect()
}
