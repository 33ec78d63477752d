//! Writes a model for use without bpfit. Each format prints the one description in `arithmetic`.
//!
//! ```
//! use bpfit::export::{Format, Settings, export};
//! # use bpfit::{Column, Options, Table, Watch};
//! # let [a, b]: [Vec<f64>; 2] = [7, 11].map(|cycle| (0..77).map(|row| f64::from(row % cycle)).collect());
//! # let y = a.iter().zip(&b).map(|(a, b)| 5.0 * a - b).collect();
//! # let columns = [("a", a), ("b", b), ("y", y)].map(|(name, values)| Column::from_numbers(name, values));
//! # let table = Table::new("plane", columns.into())?;
//! # let model = bpfit::fit(&table, &Options::parse(["--hidden", "0"])?, Watch::default())?.model;
//!
//! let settings = Settings { name: Some("plane".into()), ..Settings::default() };
//! let source = export(&model, Format::C, &settings)?;
//! assert!(String::from_utf8_lossy(&source).contains("int plane_predict("));
//! # Ok::<(), bpfit::Error>(())
//! ```

mod arithmetic;
mod c;
mod equations;
mod excel;
mod expression;
mod fidelity;
mod formula;
mod latex;
mod matlab;
mod onnx;
mod probes;
mod python;
mod rounding;
mod steps;
mod text;

use std::path::Path;

use bpfit_engine::{Precision, choices};

use crate::Model;
use crate::error::{Result, refuse};
use arithmetic::Arithmetic;
pub(crate) use arithmetic::too_fine_for_f32;
pub use fidelity::{missed_goal, notes};
use probes::Probes;

choices! {
    /// What a model can be written as.
    Format {
        /// One C99 file that needs only `math.h`.
        C = "c",
        /// An ONNX graph.
        Onnx = "onnx",
        /// A Python module that needs only NumPy.
        Python = "python" | "py" | "numpy",
        /// A function for MATLAB and Octave.
        Matlab = "matlab" | "m" | "octave",
        /// A workbook with live cell formulas.
        Excel = "excel" | "xlsx",
        /// Equations as plain text.
        Formula = "formula" | "txt",
        /// Equations as a LaTeX document.
        Latex = "latex" | "tex",
    }
}

/// The choices that an export leaves open.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The file's name without its extension, which names the functions in C and MATLAB; `model` unless stated.
    pub name: Option<String>,
    /// For `c` and `onnx`, the type that the networks compute in; f64 unless stated.
    pub precision: Option<Precision>,
    /// For `formula` and `latex`, the significant digits to keep; all unless stated.
    pub digits: Option<usize>,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Whether its bytes are UTF-8 text.
    pub fn is_text(self) -> bool {
        !matches!(self, Self::Onnx | Self::Excel)
    }

    /// More weights than this are beyond a reader.
    fn most_weights(self) -> usize {
        match self {
            Self::Formula | Self::Latex => 1_000,
            Self::Excel => 5_000,
            Self::C | Self::Onnx | Self::Python | Self::Matlab => usize::MAX,
        }
    }
}

impl Settings {
    fn check(&self, format: Format) -> Result<()> {
        if self.precision.is_some() && !matches!(format, Format::C | Format::Onnx) {
            refuse!(Usage, "--precision would do nothing: only c and onnx have a choice of type, not {format}");
        }
        match self.digits {
            Some(_) if !matches!(format, Format::Formula | Format::Latex) => {
                refuse!(Usage, "--digits is only for formula and latex: {format} keeps every digit")
            }

            _ => Ok(()),
        }
    }

    fn precision(&self) -> Precision {
        self.precision.unwrap_or(Precision::F64)
    }
}

/// The model as a file of this format, which takes inputs in their own units and gives what `predict` gives.
pub fn export(model: &Model, format: Format, settings: &Settings) -> Result<Vec<u8>> {
    settings.check(format)?;
    model.schema()?;
    let (weights, most) = (model.weight_count(), format.most_weights());
    if weights > most {
        refuse!(
            Data,
            "this model has {weights} weights, and more than {most} are unreadable as {format}; fit it again with --simple or with fewer inputs, or export it to c, onnx, python or matlab"
        );
    }
    let (error, rounded) =
        (fidelity::largest_error(model, settings)?, settings.digits.map(|digits| model.rounded(digits)).transpose()?);
    let model = rounded.as_ref().unwrap_or(model);
    let (arithmetic, name) =
        (Arithmetic::new(model, settings.precision(), error)?, settings.name.as_deref().unwrap_or("model"));
    Ok(match format {
        Format::C => c::source(&arithmetic, &Probes::new(model), name).into(),
        Format::Onnx => onnx::file(&arithmetic, name),
        Format::Python => python::source(&arithmetic).into(),
        Format::Matlab => matlab::source(&arithmetic, name)?.into(),
        Format::Excel => excel::workbook(&arithmetic, &Probes::new(model))?,
        Format::Formula => formula::equations(&arithmetic).into(),
        Format::Latex => latex::document(&arithmetic).into(),
    })
}
