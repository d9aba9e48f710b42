//! Results as JSON, tables, figures, one HTML page, and text for the terminal.

mod digest;
mod figures;
pub(crate) mod inspection;
mod json;
mod page;
pub(crate) mod reference;
mod tables;
pub(crate) mod terminal;
mod write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
