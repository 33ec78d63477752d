//! Workbooks (xlsx, xls, xlsb, ods): which sheet holds the table, and its rows.

use std::{
    io::{self, Cursor, Read},
    iter::Peekable,
};

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};

use super::{Origin, Record, Rows, Source, guard::guarded};
use crate::{
    Error, ReadOptions,
    calendar::DAY_SECONDS,
    cell::Shape,
    error::{listed, quote},
    limits,
    names::Names,
};

const FORMAT: &str = "workbook";
/// A sheet with this many rows of numbers or dates is a table, not a page of notes.
const TABLE_ROWS: usize = 3;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
/// The cells that are not empty, by row and column. A stray far-off cell costs no more than any other.
type Cells = Vec<((u32, u32), Data)>;

pub(super) fn open<'a>(file: &str, bytes: &[u8], options: &ReadOptions) -> Result<Source<'a>, Error> {
    if bytes.starts_with(b"PK") {
        limits::UNPACKED_BYTES.check(file, guarded(file, FORMAT, || unpacked_size(bytes))?)?;
    }
    let mut workbook = guarded(file, FORMAT, || {
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
            .map_err(|_| "it does not open as xlsx, xls, xlsb or ods; if it has a password, save a copy without one")
    })?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let mut notes = Vec::new();
    let cells = if let Some(wanted) = &options.sheet {
        let by_position = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
        let absent = || format!("there is no sheet {}; --sheet takes one of {}", quote(wanted), listed(&names));
        let index = Names::new(names.iter().map(String::as_str)).find(wanted).or_else(by_position);
        read_sheet(file, &mut workbook, &names[index.ok_or_else(|| Error::unusable(file, absent()))?])?
    } else {
        sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
        let (name, cells) = first_table(file, &mut workbook, sheets.iter().map(|sheet| sheet.name.as_str()))?;
        names.retain(|other| other != name);
        if !names.is_empty() {
            notes.push(format!("read sheet {}; --sheet picks another: {}", quote(name), listed(&names)));
        }
        cells
    };
    let rows = SheetRows { file: file.into(), cells: cells.into_iter().peekable(), given: 0 };
    Ok(Source { notes, ..Source::of(file, Origin::Sheet, rows) })
}

/// The archive's unpacked size, or any size past the limit.
fn unpacked_size(bytes: &[u8]) -> zip::result::ZipResult<usize> {
    let most = limits::UNPACKED_BYTES.most as u64;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut size = 0_u64;
    for index in 0..archive.len() {
        size = size.saturating_add(archive.by_index_raw(index)?.size());
    }
    // The stated sizes may be false, which matters once deflate's best ratio could reach the limit.
    if size <= most && bytes.len() as u64 * 1032 > most {
        size = 0;
        for index in 0..archive.len() {
            size += io::copy(&mut archive.by_index(index)?.take(most + 1 - size), &mut io::sink())?;
        }
    }
    Ok(size.min(most + 1) as usize)
}

fn first_table<'n>(
    file: &str,
    workbook: &mut Workbook,
    names: impl Iterator<Item = &'n str>,
) -> Result<(&'n str, Cells), Error> {
    let mut best = None;
    for name in names {
        let cells = read_sheet(file, workbook, name)?;
        let is_value = |data: &Data| text_of(data).is_none_or(|text| Shape::of(text).is_value());
        let rows = || cells.chunk_by(|a, b| a.0.0 == b.0.0);
        let value_rows = rows().filter(|row| row.iter().any(|(_, data)| is_value(data))).take(TABLE_ROWS).count();
        let merit = (value_rows, rows().any(|row| row.len() > 1), !cells.is_empty());
        if best.as_ref().is_none_or(|(most, _, _)| merit > *most) {
            best = Some((merit, name, cells));
        }
        if value_rows == TABLE_ROWS {
            break;
        }
    }
    best.map(|(_, name, cells)| (name, cells)).ok_or_else(|| Error::NoRows { file: file.into() })
}

fn read_sheet(file: &str, workbook: &mut Workbook, name: &str) -> Result<Cells, Error> {
    let mut cells = Cells::new();
    // One shared string can stand in any number of cells.
    let mut text_bytes = 0;
    let mut keep = |position, data: Data| {
        text_bytes += text_of(&data).map_or(0, str::len);
        if data != Data::Empty {
            cells.push((position, data));
        }
        cells.len() <= limits::HELD_CELLS.most && text_bytes <= limits::UNPACKED_BYTES.most
    };
    guarded(file, FORMAT, || -> Result<(), calamine::Error> {
        if let Sheets::Xlsx(xlsx) = workbook {
            let mut reader = xlsx.worksheet_cells_reader(name)?;
            while reader.next_cell()?.is_some_and(|cell| keep(cell.get_position(), cell.get_value().clone().into())) {}
        } else {
            let range = workbook.worksheet_range(name)?;
            let (top, left) = range.start().unwrap_or_default();
            range.used_cells().all(|(row, column, data)| keep((top + row as u32, left + column as u32), data.clone()));
        }
        Ok(())
    })?;
    limits::HELD_CELLS.check(file, cells.len())?;
    limits::UNPACKED_BYTES.check(file, text_bytes)?;
    cells.sort_by_key(|(position, _)| *position);
    cells.dedup_by_key(|(position, _)| *position);
    Ok(cells)
}

fn text_of(data: &Data) -> Option<&str> {
    if let Data::String(text) = data { Some(text) } else { None }
}

struct SheetRows {
    file: String,
    cells: Peekable<<Cells as IntoIterator>::IntoIter>,
    /// Cells handed out so far, with the blanks between them.
    given: usize,
}

impl Rows<'_> for SheetRows {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        let Some(&((row, _), _)) = self.cells.peek() else { return Ok(false) };
        record.start(u64::from(row) + 1);
        while let Some(((_, column), data)) = self.cells.next_if(|(position, _)| position.0 == row) {
            limits::COLUMNS.check(&self.file, (column as usize).saturating_add(1))?;
            (record.len()..column as usize).for_each(|_| record.push(""));
            match data {
                Data::Int(value) => record.push_integer(value.into()),
                Data::Float(value) => record.push_number(value),
                Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => record.push(&text),
                Data::Bool(value) => record.push(if value { "TRUE" } else { "FALSE" }),
                Data::DateTime(moment) => record.push(&spell_moment(&moment)),
                Data::Error(error) => record.push(&error.to_string()),
                Data::Empty => record.push(""),
            }
        }
        self.given += record.len();
        limits::HELD_CELLS.check(&self.file, self.given)?;
        Ok(true)
    }
}

/// A date as ISO 8601 text, and a time of day or a duration as a clock shows it.
fn spell_moment(moment: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..LAST_DAY).contains(&days) {
        return "#NUM!".into();
    }
    if moment.is_duration() || days < 1.0 {
        let seconds = (days * DAY_SECONDS).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let day = format!("{year}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => day,
        (.., 0) => format!("{day} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{day} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
