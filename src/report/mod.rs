//! Results as JSON, tables, figures, one HTML page, and text for the terminal.

mod axis;
mod charts;
mod diagram;
mod digest;
mod json;
mod methods;
mod overviews;
mod page;
mod plot;
pub(crate) mod reference;
mod section;
mod tables;
pub(crate) mod terminal;
mod write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
