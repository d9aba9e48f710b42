//! What a format must do.

use super::export::{self, Export, Rows};
use crate::error::{Error, Result};
use crate::ingest::dialect::Dialect;
use crate::ingest::rows::RowSink;
use crate::ingest::table::Table;
use crate::text::clip;
use std::sync::Arc;

/// A file to be read.
#[derive(Clone, Copy)]
pub(in crate::ingest) struct Input<'a> {
    pub(in crate::ingest) name: &'a Arc<str>,
    pub(in crate::ingest) bytes: &'a [u8],
    pub(in crate::ingest) dialect: &'a Dialect,
    /// Those that its rows may turn out to be.
    pub(in crate::ingest) exports: &'a [&'static dyn Export],
}

pub(in crate::ingest) trait Format: Sync {
    /// What its errors call it. Those of a table of text need no name.
    fn name(&self) -> Option<&'static str> {
        None
    }

    /// By content, since names mislead: some `.xls` files are xlsx or text.
    fn recognises(&self, bytes: &[u8]) -> bool;

    /// Hands over the file as rows of cells.
    fn feed(&self, _input: Input, _sink: &mut dyn RowSink) -> Result<()> {
        Err(Error::new("this is an instrument's own file, and no table of labels")
            .advice("Name a CSV file or a workbook."))
    }

    /// A format that knows its own tables need not have them found.
    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        let feed = &|sink: &mut dyn RowSink| self.feed(input, sink);
        export::tables(Rows { name: input.name, dialect: input.dialect, feed }, input.exports)
    }
}

/// For a file that is of its format, but not whole.
pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::new(format!("the file is damaged or cut short: {}", clip(&what.to_string(), 160)))
        .advice("Copy or save it again, or export it as text.")
}

/// Whether this text stands in the first few kilobytes.
pub(super) fn begins_with_mention(bytes: &[u8], text: &str) -> bool {
    const HEAD: usize = 4096;
    bytes[..bytes.len().min(HEAD)].windows(text.len()).any(|window| window == text.as_bytes())
}

/// Without a byte-order mark, or white space at its start.
pub(super) fn trimmed(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}
