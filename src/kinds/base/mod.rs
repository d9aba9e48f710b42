//! What every kind is made of: a view of a table, the numbers read from it, and their fit.

pub(crate) mod fitting;
mod kind;
mod observed;
mod view;

pub(crate) use kind::{Action, FoundRecord, Kind, Model, Reader, Request, Work};
pub(crate) use observed::{Channel, Observed};
pub(crate) use view::TableView;
