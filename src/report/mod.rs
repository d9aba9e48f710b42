//! Results as JSON, tables, figures, one HTML page, and text for the terminal.

mod axis;
mod charts;
mod diagram;
mod digest;
mod html;
mod json;
mod overviews;
mod plot;
pub(crate) mod reference;
mod tables;
pub(crate) mod terminal;
mod write;

const VERSION: &str = env!("CARGO_PKG_VERSION");
