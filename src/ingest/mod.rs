//! Bytes to cells, to named tables, to SI columns by role.

mod builder;
mod cell;
mod clock;
mod finder;
mod growing;
mod header;
mod heading;
mod layouts;
pub(crate) mod limits;
pub(crate) mod points;
pub(crate) mod roles;
mod table;
mod text;
pub(crate) mod vocabulary;
mod workbook;

use crate::error::{Error, Place, Result};
use cell::Cell;
pub(crate) use cell::{BOUND_SIGNS, DecimalMark, parse_number};
use finder::Finder;
pub(crate) use heading::{split_unit, unbracketed, units_agree};
use sha2::{Digest, Sha256};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
pub(crate) use table::{Column, Layout, Table};

/// What a file cannot say about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dialect {
    pub(crate) encoding: Option<String>,
    pub(crate) decimal: Option<DecimalMark>,
}

impl Dialect {
    /// From the options `encoding` and `decimal`, once the second is known to be one of its choices.
    pub(crate) fn new(encoding: Option<String>, decimal: Option<String>) -> Self {
        let mark = |name: String| if name == "." || name == "point" { DecimalMark::Point } else { DecimalMark::Comma };
        Self { encoding, decimal: decimal.map(mark) }
    }
}

/// A file's content, under the name that messages use for it.
pub(crate) struct Source {
    name: Arc<str>,
    bytes: Vec<u8>,
}

/// Receives a file's rows in order, with their sheet and line numbers.
trait RowSink: Send {
    fn expects_numbers(&self) -> bool {
        true
    }
    fn begin_sheet(&mut self, _name: &str) {}
    fn separated_by(&mut self, _separator: u8) {}
    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()>;
}

impl Source {
    pub(crate) fn read(path: &Path, name: &str) -> Result<Self> {
        let place = Place::new(name);
        let unreadable = |error: std::io::Error| {
            Error::new(format!("cannot be read: {error}"))
                .remedy("Check the path. In a study it is relative to the study file.")
                .at(&place)
        };
        if path.is_dir() {
            let remedy = format!("Name the files in it, as in {}/*.", name.trim_end_matches('/'));
            return Err(Error::new("this is a folder").remedy(remedy).at(&place));
        }
        let file = std::fs::File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len() as usize;
        limits::FILE_BYTES.check(size).map_err(|error| error.at(&place))?;
        let mut bytes = Vec::with_capacity(size);
        file.take(limits::FILE_BYTES.most as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        limits::FILE_BYTES.check(bytes.len()).map_err(|error| error.at(&place))?;
        Ok(Self { name: name.into(), bytes })
    }

    pub(crate) fn sha256(&self) -> String {
        Sha256::digest(&self.bytes).iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn feed(&self, dialect: &Dialect, sink: &mut dyn RowSink) -> Result<()> {
        let fed = if self.bytes.is_empty() {
            Err(Error::new("the file is empty").remedy("Export it again."))
        } else if workbook::is_workbook(&self.bytes) {
            workbook::feed(&self.bytes, sink)
        } else {
            text::feed(&self.bytes, &self.name, dialect.encoding.as_deref(), sink)
        };
        fed.map_err(|error| error.at(&Place::new(&self.name)))
    }

    /// Every table of numbers in the file. There is at least one.
    pub(crate) fn tables(&self, dialect: &Dialect) -> Result<Vec<Table>> {
        let mut finder = Finder::new(self.name.clone());
        self.feed(dialect, &mut finder)?;
        let tables =
            layouts::arrange(finder.finish(dialect.decimal)).map_err(|error| error.at(&Place::new(&self.name)))?;
        if tables.is_empty() {
            let remedy = "Export rows of numbers, one to a cell, as delimited text or a workbook. UTF-16 text without \
                          a byte-order mark needs `encoding`.";
            return Err(Error::new("no table of numbers was found").remedy(remedy).at(&Place::new(&self.name)));
        }
        Ok(tables)
    }

    /// Every row as text, with its line: for tables of labels, which need hold no number.
    pub(crate) fn text_rows(&self, dialect: &Dialect) -> Result<Vec<(u32, Vec<String>)>> {
        struct Rows(Vec<(u32, Vec<String>)>);
        impl RowSink for Rows {
            fn expects_numbers(&self) -> bool {
                false
            }

            fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
                let text = |cell: &Cell| if cell.is_blank() { String::new() } else { cell.text().into_owned() };
                self.0.push((line, cells.iter().map(text).collect()));
                limits::LABEL_ROWS.check(self.0.len())
            }
        }
        let mut rows = Rows(Vec::new());
        self.feed(dialect, &mut rows)?;
        Ok(rows.0)
    }
}

#[cfg(test)]
mod tests;
