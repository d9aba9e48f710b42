//! Results as JSON, tables, figures, one HTML page, and text for the terminal.

pub(crate) mod brief;
mod digest;
mod figures;
mod folder;
mod headline;
mod json;
mod memory;
mod page;
mod tables;
pub(crate) mod terminal;
mod write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) use folder::portable;
pub(crate) use page::fragment;
