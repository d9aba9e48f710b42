//! Workbooks to rows of cells.

use super::format::{Format, Input};
use crate::error::{Error, Result};
use crate::ingest::cell::Cell;
use crate::ingest::limits;
use crate::ingest::rows::RowSink;
use calamine::{Data, Reader, Xls, Xlsx};
use std::io::Cursor;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) struct Workbook;

impl Format for Workbook {
    fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
    }

    fn feed(&self, input: Input, sink: &mut dyn RowSink) -> Result<()> {
        feed(input.bytes, sink)
    }
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot be read as an xls or xlsx workbook: {error}")).remedy("Save it again as xlsx or CSV.")
}

fn feed(bytes: &[u8], sink: &mut dyn RowSink) -> Result<()> {
    let mut rows = Rows { sink, line: 0, cells: Vec::new(), count: 0 };
    if bytes.starts_with(ZIP) {
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        for name in worksheets(&workbook) {
            rows.sink.begin_sheet(&name);
            // Cell by cell: a whole range would allocate everything up to a stray far cell.
            let mut reader = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
            while let Some(cell) = reader.next_cell().map_err(damaged)? {
                rows.push(cell.get_position(), cell.get_value().clone().into())?;
            }
            rows.flush()?;
        }
    } else {
        let mut workbook = Xls::new(Cursor::new(bytes)).map_err(damaged)?;
        for name in worksheets(&workbook) {
            rows.sink.begin_sheet(&name);
            let range = workbook.worksheet_range(&name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                rows.push((top + row as u32, left + column as u32), data.clone())?;
            }
            rows.flush()?;
        }
    }
    Ok(())
}

fn worksheets<'a>(workbook: &impl Reader<Cursor<&'a [u8]>>) -> Vec<String> {
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    sheets.map(|sheet| sheet.name.clone()).collect()
}

/// Gathers cells, which arrive in reading order, into rows.
struct Rows<'a> {
    sink: &'a mut dyn RowSink,
    line: u32,
    cells: Vec<Data>,
    count: usize,
}

impl Rows<'_> {
    fn push(&mut self, (row, column): (u32, u32), data: Data) -> Result<()> {
        let (line, column) = (row.saturating_add(1), column as usize);
        if line != self.line {
            self.flush()?;
            self.line = line;
        }
        self.count += 1;
        if data != Data::Empty {
            limits::COLUMNS.check(column + 1)?;
            self.count += column.saturating_sub(self.cells.len());
            self.cells.resize(self.cells.len().max(column + 1), Data::Empty);
            self.cells[column] = match data {
                Data::Bool(truth) => Data::String(truth.to_string()),
                Data::DateTime(time) => Data::String(clock_or_date(time)),
                other => other,
            };
        }
        limits::WORKBOOK_CELLS.check(self.count)
    }

    fn flush(&mut self) -> Result<()> {
        let data = std::mem::take(&mut self.cells);
        let cells = data.iter().map(|data| match data {
            Data::Int(number) => Cell::number(*number as f64),
            Data::Float(number) => Cell::number(*number),
            Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Cell::read(text),
            Data::Error(_) => Cell::number(f64::NAN),
            _ => Cell::EMPTY,
        });
        if data.is_empty() { Ok(()) } else { self.sink.row(self.line, &cells.collect::<Vec<_>>()) }
    }
}

/// A spreadsheet counts in days, which must not pass for seconds.
fn clock_or_date(time: calamine::ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        return format!("0:00:{:.6}", time.as_f64() * 86_400.0);
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let clock =
        if (hour, minute, second) == (0, 0, 0) { String::new() } else { format!(" {hour:02}:{minute:02}:{second:02}") };
    format!("{year}-{month:02}-{day:02}{clock}")
}
