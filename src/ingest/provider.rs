//! Where a study's inputs come from.

use super::dialect::Dialect;
use super::rows::TextRow;
use super::table::Table;
use crate::error::Result;
use std::sync::Arc;

pub(crate) type Tables = Arc<Vec<Arc<Table>>>;

/// Gives tables by name. The engine opens nothing itself, so an input need not be a file.
pub(crate) trait Provider: Sync {
    /// The inputs that a name or a pattern means, in their natural order.
    fn expand(&self, pattern: &str) -> Result<Vec<String>>;

    /// The same for every name of one input.
    fn identity(&self, name: &str) -> String;

    /// There is at least one.
    fn tables(&self, name: &str, dialect: &Dialect) -> Result<Tables>;

    fn text_rows(&self, name: &str, dialect: &Dialect) -> Result<Vec<TextRow>>;

    /// Of an input that has been read.
    fn sha256(&self, name: &str) -> Option<String>;
}
