//! The table finder, which serves every format that is rows of cells.

mod accounts;
mod alignment;
mod builder;
mod growing;
mod header;
mod layouts;
mod line;
mod notes;
mod scan;
mod settings;
mod steady;
#[cfg(test)]
mod tests;
mod titles;
mod trials;

use super::cell::Cell;
use super::dialect::Dialect;
use super::heading::Heading;
use super::rows::RowSink;
use super::spelling::DecimalMark;
use super::table::Table;
use crate::error::Result;
use builder::{Builder, Found};
use scan::Finder;
use std::sync::Arc;

/// The tables in the rows that `feed` gives.
pub(super) fn find(
    file: &Arc<str>,
    dialect: &Dialect,
    feed: impl FnOnce(&mut dyn RowSink) -> Result<()>,
) -> Result<Vec<Table>> {
    let mut finder = Finder::new(file.clone(), dialect.rows);
    feed(&mut finder)?;
    layouts::arrange(finder.finish(dialect.decimal))
}

/// A table whose headings are known, so that only its rows are to be read.
pub(super) struct Known {
    builder: Builder,
    width: usize,
}

impl Known {
    pub(super) fn new(file: &Arc<str>, name: &str, headings: Vec<Heading>) -> Self {
        let table = Table { name: name.into(), file: file.clone(), ..Table::default() };
        Self { width: headings.len(), builder: Builder::new(Found { table, ..Found::default() }, headings, None) }
    }

    /// Returns how many cells the table now has, at most.
    pub(super) fn push(&mut self, line: u32, cells: &[Cell]) -> usize {
        self.width = self.width.max(cells.len());
        self.builder.push(line, cells);
        self.width * self.builder.found.table.rows()
    }

    pub(super) fn finish(self, decimal: Option<DecimalMark>) -> Table {
        self.builder.finish(decimal, Default::default()).table
    }
}

/// A table that is no file's, from headings and rows of cells as they would be typed. Its rows count from 1.
pub(crate) fn of_cells(name: &str, headings: &[String], rows: impl Iterator<Item = Vec<String>>) -> Table {
    let headings = headings.iter().enumerate().map(|(position, text)| Heading::new(text, None, position)).collect();
    let mut table = Known::new(&name.into(), name, headings);
    for (row, line) in rows.zip(1..) {
        table.push(line, &Cell::read_all(&row));
    }
    table.finish(Some(DecimalMark::Point))
}
