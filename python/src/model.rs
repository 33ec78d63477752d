//! A fitted model: what it holds, its predictions and its file.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bpfit::memory::Matrix;
use bpfit::{Precision, Predictor};
use numpy::ndarray::ArrayView2;
use numpy::{Element, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::error::exception;
use crate::job;
use crate::table::Table;

/// Fewer rows are predicted in less time than it takes to hand the GIL over.
const FEW_ROWS: usize = 16;

type Answers<'py> = Bound<'py, PyArray2<f64>>;

#[derive(FromPyObject)]
enum Numbers<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
}

/// The same model as the command's, and the same file.
#[pyclass(frozen, module = "bpfit._native")]
pub(crate) struct Model {
    pub inner: bpfit::Model,
    /// Kept between calls, since laying it out takes longer than a row does. Nobody ever waits for it.
    predictor: Mutex<Option<Predictor>>,
}

impl From<bpfit::Model> for Model {
    fn from(inner: bpfit::Model) -> Self {
        Self { inner, predictor: Mutex::default() }
    }
}

#[pymethods]
impl Model {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        bpfit::Model::from_json(Path::new("the pickle"), text.as_bytes()).map(Self::from).map_err(exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.inner.to_json(),))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| bpfit::Model::load(&path)).map(Self::from).map_err(exception)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.inner.save(&path)).map_err(exception)
    }

    #[getter]
    fn inputs(&self) -> Vec<&str> {
        self.inner.inputs().iter().map(|input| input.name.as_str()).collect()
    }

    #[getter]
    fn encoded_names(&self) -> Vec<Vec<String>> {
        self.inner.inputs().iter().map(bpfit::Input::encoded_names).collect()
    }

    #[getter]
    fn targets(&self) -> Vec<&str> {
        self.inner.outputs().names()
    }

    #[getter]
    fn labels(&self) -> Option<&[String]> {
        self.inner.outputs().labels()
    }

    #[getter]
    fn members(&self) -> usize {
        self.inner.members().len()
    }

    #[getter]
    fn has_names(&self) -> bool {
        self.inner.has_names()
    }

    #[getter]
    fn is_numeric(&self) -> bool {
        self.inner.inputs().iter().all(|input| input.levels().is_none())
    }

    #[getter]
    fn places(&self) -> (usize, Vec<usize>) {
        self.inner.places()
    }

    /// Each layer's weights and biases.
    fn raw_layers(&self) -> Option<Vec<(Vec<f64>, Vec<f64>)>> {
        Some(self.inner.raw_layers()?.into_iter().map(|layer| (layer.weights, layer.biases)).collect())
    }

    fn half_widths(&self, level: f64) -> PyResult<Vec<f64>> {
        self.inner.half_widths(level).map_err(exception)
    }

    /// `threads` is only called if there are rows enough for several.
    fn predict_table<'py>(&self, table: &Table, threads: &Bound<'py, PyAny>) -> PyResult<Answers<'py>> {
        self.inner.with_matrix(&table.0, |matrix| self.predict(matrix, table.0.rows(), threads)).map_err(exception)?
    }

    /// `places` holds each input's column.
    fn predict_matrix<'py>(
        &self,
        numbers: Numbers,
        places: Vec<usize>,
        threads: &Bound<'py, PyAny>,
    ) -> PyResult<Answers<'py>> {
        let numbers = match numbers {
            Numbers::Double(numbers) => numbers,
            Numbers::Single(numbers) => return self.predict_view(numbers.as_array(), &places, threads),
        };
        let view = numbers.as_array();
        match view
            .as_slice()
            .filter(|_| places.len() == self.inner.inputs().len() && places.iter().copied().eq(0..view.ncols()))
        {
            Some(all) => self.predict(Matrix::InOrder(all), view.nrows(), threads),
            None => self.predict_view(view, &places, threads),
        }
    }
}

impl Model {
    fn predict_view<'py, T: Element + Copy + Into<f64>>(
        &self,
        view: ArrayView2<T>,
        places: &[usize],
        threads: &Bound<'py, PyAny>,
    ) -> PyResult<Answers<'py>> {
        if places.len() != self.inner.inputs().len() || places.iter().any(|&place| place >= view.ncols()) {
            return Err(PyValueError::new_err("the matrix does not hold the model's inputs"));
        }
        let columns: Vec<_> = places.iter().map(|&place| view.column(place)).collect();
        let read = |first: usize, raw: &mut [f64]| {
            for (at, column) in columns.iter().enumerate() {
                let rows = raw.chunks_exact_mut(places.len());
                match column.as_slice() {
                    Some(column) => rows.zip(&column[first..]).for_each(|(row, &from)| row[at] = from.into()),
                    None => rows.zip(first..).for_each(|(row, from)| row[at] = column[from].into()),
                }
            }
        };
        self.predict(Matrix::Read(&read), view.nrows(), threads)
    }

    fn predict<'py>(&self, matrix: Matrix, rows: usize, threads: &Bound<'py, PyAny>) -> PyResult<Answers<'py>> {
        let (py, model) = (threads.py(), &self.inner);
        let answers = PyArray2::zeros(py, [rows, model.outputs().count()], false);
        let mut borrowed = answers.readwrite();
        let out = borrowed.as_slice_mut()?;
        if rows > model.rows_for_one_thread() {
            let threads = threads.call0()?.extract()?;
            job::run(py, None, |watch, _| matrix.predict_on(threads, model, out, watch))?;
            return Ok(answers);
        }
        let mut predict = || {
            let (mut kept, mut own) = (self.predictor.try_lock(), None);
            let predictor = kept.as_deref_mut().unwrap_or(&mut own);
            matrix.predict(model, predictor.get_or_insert_with(|| model.predictor(Precision::F64)), out)
        };
        if rows <= FEW_ROWS { predict() } else { py.detach(predict) }.map_err(exception)?;
        Ok(answers)
    }
}
