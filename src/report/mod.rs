//! Results as JSON, tables, figures, one HTML page, and text for the terminal.

mod digest;
mod figures;

mod json;
mod page;

mod folder;
mod tables;
pub(crate) mod terminal;
mod write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) use folder::portable;
