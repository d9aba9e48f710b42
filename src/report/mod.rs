//! Results as JSON, tables, figures, one HTML page, and text for the terminal.

pub(crate) mod brief;
mod captions;
pub(crate) mod digest;
mod drawing;
mod figures;
mod folder;
mod headline;
mod json;
mod memory;
mod page;
mod requested;
mod tables;
pub(crate) mod terminal;
pub(crate) mod views;
mod write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) use drawing::Picture;
pub(crate) use folder::portable;
pub(crate) use page::{STYLE, fragment, pieces};
