//! Results as charts and self-contained HTML pages, and the wording that the command shares with them.
//!
//! A [`Report`] is a list of sections with tables and figures. [`Report::of_fit`] and its siblings make one from each
//! kind of result, and any other page can be put together from the same parts:
//!
//! ```
//! use bpfit_report::{Axis, Figure, Plot, Report, Series};
//!
//! let plot = Plot::new(Axis::new("speed"), Axis::new("wear"))
//!     .with(Series::points("measured", vec![1.0, 2.0, 3.0], vec![0.9, 4.2, 8.8]));
//! let mut report = Report::new("Wear", "Wear grows faster than speed.");
//! report.section("Measurements").figure(Figure::new("wear", "Wear against speed", plot));
//! assert!(report.html().contains("<svg"));
//! ```

mod blank;
mod cells;
mod chart;
mod classes;
mod compare;
mod explain;
mod files;
mod fit;
mod forecast;
mod function;
mod html;
mod optimize;
mod page;
mod png;
pub mod tables;
pub mod text;
mod values;

pub use chart::{Axis, Chart, Color, Diagram, Guide, Plot, Scale, Series, Size};
pub use page::{Figure, Grid, Report, Section};
