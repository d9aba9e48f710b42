//! What a format must do.

use crate::error::Result;
use crate::ingest::dialect::Dialect;
use crate::ingest::finder;
use crate::ingest::rows::RowSink;
use crate::ingest::table::Table;
use std::sync::Arc;

/// A file to be read.
#[derive(Clone, Copy)]
pub(in crate::ingest) struct Input<'a> {
    pub(in crate::ingest) name: &'a Arc<str>,
    pub(in crate::ingest) bytes: &'a [u8],
    pub(in crate::ingest) dialect: &'a Dialect,
}

pub(in crate::ingest) trait Format: Sync {
    /// By content, since names mislead: some `.xls` files are xlsx or text.
    fn recognises(&self, bytes: &[u8]) -> bool;

    /// Hands over the file as rows of cells.
    fn feed(&self, input: Input, sink: &mut dyn RowSink) -> Result<()>;

    /// A format that knows its own tables need not have them found.
    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        finder::find(input.name, input.dialect, |sink| self.feed(input, sink))
    }
}
