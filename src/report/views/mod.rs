//! The report's figures for one record at a time, with what it takes to point and drag in them.

mod gauge;
mod record;
mod sheet;
mod whole;

pub(crate) use gauge::Gauge;
pub(crate) use record::{Framing, RecordFigure};
pub(crate) use sheet::{map, small, worst_first};
pub(crate) use whole::WholeFigure;
