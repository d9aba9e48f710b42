//! Where a study's inputs come from.

use super::dialect::Dialect;
use super::formats::Map;
use super::rows::TextRow;
use super::table::Table;
use crate::error::Result;
use std::sync::Arc;

pub(crate) type Tables = Vec<Arc<Table>>;

/// Gives inputs by name. The engine opens nothing itself, so an input need not be a file.
pub(crate) trait Provider: Sync {
    /// The inputs that a name or a pattern means, in their natural order.
    fn expand(&self, pattern: &str) -> Result<Vec<String>>;

    /// The same for every name of one input.
    fn identity(&self, name: &str) -> String;

    fn open(&self, name: &str) -> Result<Box<dyn Input + '_>>;
}

/// One input's content.
pub(crate) trait Input: Sync {
    fn sha256(&self) -> String;

    /// Every table of numbers in it, unless it is a map. There is at least one.
    fn tables(&self, dialect: &Dialect) -> Result<Tables>;

    /// If it is a map, whose curves are too many to hold at once.
    fn map(&self) -> Option<Arc<Map>> {
        None
    }

    fn text_rows(&self, dialect: &Dialect) -> Result<Vec<TextRow>>;
}
