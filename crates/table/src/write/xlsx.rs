//! Excel output. Text is always stored as text, so it cannot become a formula.

use std::io;

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::{AtomicFile, Outgoing, Sink};
use crate::{Kind, calendar::EPOCH_SERIAL};

const SHEET_ROWS: usize = 1_048_576;
const SHEET_COLUMNS: usize = 16_384;
/// Serial numbers are right only from 1900-03-01 on; earlier dates stay text.
const FIRST_SERIAL: f64 = 61.0;

pub(super) struct XlsxSink {
    output: AtomicFile,
    workbook: Workbook,
    rows: usize,
}

impl XlsxSink {
    pub fn new(output: AtomicFile, names: &[String]) -> io::Result<Self> {
        if names.len() > SHEET_COLUMNS {
            return Err(too_many(SHEET_COLUMNS, "columns"));
        }
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet_with_constant_memory().map_err(io::Error::other)?;
        for (name, column) in names.iter().zip(0..) {
            // Excel shows a date as ### in a column of the default width.
            sheet
                .set_column_width(column, 19)
                .and_then(|sheet| sheet.write_string(0, column, name))
                .map_err(io::Error::other)?;
        }
        Ok(Self { output, workbook, rows: 1 })
    }

    fn write_cells(&mut self, columns: &[Outgoing], rows: usize) -> Result<(), XlsxError> {
        let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|code| Format::new().set_num_format(code));
        let (sheet, mut buffer) = (self.workbook.worksheet_from_index(0)?, zmij::Buffer::new());
        for row in 0..rows {
            let at = (self.rows + row) as u32;
            for (outgoing, column) in columns.iter().zip(0..) {
                match (outgoing.column().kind(), outgoing.number(row)) {
                    (Kind::Number, Some(value)) => sheet.write_number(at, column, value)?,
                    (Kind::Date, Some(days)) if days + EPOCH_SERIAL >= FIRST_SERIAL => {
                        let format = if days.fract() == 0.0 { &day } else { &moment };
                        sheet.write_number_with_format(at, column, days + EPOCH_SERIAL, format)?
                    }
                    _ => sheet.write_string(at, column, outgoing.text(row, &mut buffer))?,
                };
            }
        }
        self.rows += rows;
        Ok(())
    }
}

impl Sink for XlsxSink {
    fn write(&mut self, columns: &[Outgoing], rows: usize) -> io::Result<()> {
        if self.rows + rows > SHEET_ROWS {
            return Err(too_many(SHEET_ROWS, "rows"));
        }
        self.write_cells(columns, rows).map_err(io::Error::other)
    }

    fn finish(mut self: Box<Self>) -> io::Result<Option<AtomicFile>> {
        self.workbook.save_to_writer(&mut self.output).map_err(io::Error::other)?;
        Ok(Some(self.output))
    }
}

fn too_many(most: usize, what: &str) -> io::Error {
    io::Error::other(format!("a sheet holds at most {most} {what}; write .csv or .parquet instead"))
}
