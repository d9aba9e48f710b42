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
mod titles;

use super::dialect::Dialect;
use super::rows::RowSink;
use super::table::Table;
use crate::error::Result;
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
