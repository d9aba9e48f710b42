//! What every kind is made of: a view of a table, the numbers read from it, and their fit.

mod excerpt;
pub(crate) mod fitting;
mod kind;
mod observed;
mod phased;
mod remarks;
mod view;

pub(crate) use excerpt::{Asked, Excerpt, Phasing, offered};
pub(crate) use kind::{Action, FoundRecord, Kind, Model, Reader, Request, Side, Work};
pub(crate) use observed::{Channel, Observed, fingerprint};
pub(crate) use view::{TableView, given_columns};
