//! The force curves of atomic force microscopes. Each format fills a `Curve`, so all give the same table.

mod asylum;
mod curve;
mod jpk;
mod nanoscope;
mod pyjibe;
#[cfg(test)]
mod tests;
mod text_columns;

pub(super) use asylum::Asylum;
pub(crate) use jpk::Map;
pub(super) use jpk::{Jpk, JpkText};
pub(super) use nanoscope::NanoScope;
pub(super) use pyjibe::PyJibe;
