//! Bytes to cells, to named tables.

mod cell;
mod clock;
mod column;
pub(crate) mod counters;
mod derived;
mod dialect;
mod finder;
mod folder;
mod formats;
mod heading;
pub(crate) mod limits;
mod lines;
mod memory;
pub(crate) mod naming;
pub(crate) mod paths;
mod points;
mod provider;
mod rows;
mod source;
mod spelling;
mod table;
pub(crate) mod vocabulary;

pub(crate) use cell::BOUND_SIGNS;
pub(crate) use clock::Clock;
pub(crate) use column::{Column, Remark};
pub(crate) use dialect::Dialect;
pub(crate) use finder::of_cells;
pub(crate) use folder::Folder;
pub(crate) use formats::{Map, ONLY_TABLE, silence_guarded_panics};
pub(crate) use heading::{split_unit, unbracketed, units_agree};
pub(crate) use memory::Memory;
pub(crate) use points::{Axis, axes};
pub(crate) use provider::{Input, Provider, Tables};
pub(crate) use rows::TextRow;
pub(crate) use source::Source;
pub(crate) use spelling::{DecimalMark, parse_number};
pub(crate) use table::{Layout, Omission, Programme, Programmed, Table};

#[cfg(test)]
mod tests;
