//! Files to typed columns and back.
//!
//! Every format becomes a stream of rows (`source`). One reader finds the table among those rows and types its
//! columns (`read`), using the spellings of numbers, dates and gaps in `cell`.
//!
//! ```
//! use bpfit_table::{ReadOptions, Table};
//!
//! let table = Table::from_bytes("wear.csv", b"speed;wear\n1,5;2\n2,5;NA\n", &ReadOptions::default())?;
//! assert_eq!(table.columns()[0].numbers()?, [1.5, 2.5]);
//! assert_eq!(table.columns()[1].missing(), 1);
//! # Ok::<(), bpfit_table::Error>(())
//! ```

pub mod calendar;
mod cell;
mod column;
mod error;
mod limits;
mod names;
mod options;
mod read;
mod source;
mod table;
mod write;

pub use calendar::format_date;
pub use cell::parse_cell;
pub use column::{Column, GAP, Kind, Labels};
pub use error::{BadCell, Error, listed};
pub use names::Names;
pub use options::{Conventions, DateOrder, Decimal, Expected, ReadOptions};
pub use read::{Batch, Batches};
pub use table::Table;
pub use write::{AtomicFile, Writer};
