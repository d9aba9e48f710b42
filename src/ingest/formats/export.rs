//! Programs whose exports the table finder cannot follow. They are known by a row, and so in text of any separator and
//! encoding, and in a workbook of one sheet.

use crate::error::{Error, Result};
use crate::ingest::cell::Cell;
use crate::ingest::dialect::Dialect;
use crate::ingest::lines::{Lines, Reach};
use crate::ingest::rows::RowSink;
use crate::ingest::{Table, finder};
use std::sync::Arc;

/// A file as rows of cells, which can be gone through more than once.
#[derive(Clone, Copy)]
pub(in crate::ingest) struct Rows<'a> {
    pub(super) name: &'a Arc<str>,
    pub(super) dialect: &'a Dialect,
    pub(super) feed: &'a (dyn Fn(&mut dyn RowSink) -> Result<()> + Sync),
}

pub(in crate::ingest) trait Export: Sync {
    /// What its errors call it.
    fn name(&self) -> &'static str;

    /// Whether only this program writes such a row near the start of a file.
    fn is_marked_by(&self, cells: &[Cell]) -> bool;

    /// With none, the file is read as any other.
    fn tables(&self, rows: Rows) -> Result<Vec<Table>>;
}

/// Without the empty cells with which a spreadsheet pads a row.
pub(super) fn filled<'a, 'b>(cells: &'a [Cell<'b>]) -> &'a [Cell<'b>] {
    &cells[..cells.iter().rposition(|cell| !cell.text().is_empty()).map_or(0, |last| last + 1)]
}

/// The file's tables: by the one of the `exports` that marks it, or else by the table finder.
pub(super) fn tables(rows: Rows, exports: &[&'static dyn Export]) -> Result<Vec<Table>> {
    // Where the user says where the header is, that stands.
    let (exports, mut marked) = (if rows.dialect.rows == Default::default() { exports } else { &[] }, None);
    let found = finder::find(rows.name, rows.dialect, |sink| {
        (rows.feed)(&mut Watch {
            sink,
            exports,
            marked: &mut marked,
            in_workbook: false,
            rows: 0,
            has_sheet_ended: false,
        })
    });
    let Some(export) = marked else { return found };
    let tables = export.tables(rows).map_err(|error| error.about(export.name()))?;
    if tables.is_empty() { finder::find(rows.name, rows.dialect, rows.feed) } else { Ok(tables) }
}

/// Hands all on, and looks at the first rows.
struct Watch<'a> {
    sink: &'a mut dyn RowSink,
    exports: &'a [&'static dyn Export],
    marked: &'a mut Option<&'static dyn Export>,
    in_workbook: bool,
    rows: usize,
    /// Whether one with rows has.
    has_sheet_ended: bool,
}

impl RowSink for Watch<'_> {
    fn begin_sheet(&mut self, name: &str, is_hidden: bool) {
        (self.in_workbook, self.has_sheet_ended) = (true, self.rows > 0);
        self.sink.begin_sheet(name, is_hidden);
    }

    fn separated_by(&mut self, separator: u8) {
        self.sink.separated_by(separator);
    }

    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        /// No header is longer, with Vicon's list of events.
        const REACH: usize = 1000;
        self.rows += 1;
        if self.has_sheet_ended {
            *self.marked = None;
        } else if self.rows <= REACH && self.marked.is_none() {
            *self.marked = self.exports.iter().copied().find(|export| export.is_marked_by(cells));
        }
        // A workbook must go on, to show whether it has another sheet.
        if self.marked.is_some() && !self.in_workbook {
            Err(Error::new("it is an export"))
        } else {
            self.sink.row(line, cells)
        }
    }

    fn rows_at_once(&mut self, line: u32, lines: Lines) -> Reach {
        self.sink.rows_at_once(line, lines)
    }

    fn hidden_row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        // Only the finder knows to leave those out.
        (*self.marked, self.exports) = (None, &[]);
        self.sink.hidden_row(line, cells)
    }

    fn cut_row(&mut self, line: u32) {
        self.sink.cut_row(line);
    }

    fn should_have(&mut self, frames: usize) {
        self.sink.should_have(frames);
    }
}
