//! From files to the numbers that a kind reads.

mod draft;
mod files;
mod observed;
pub(crate) mod specimens;
mod subtables;
pub(crate) mod survey;
mod view;

pub(crate) use crate::ingest::Dialect;
pub(crate) use draft::{drafts, quoted};
pub(crate) use files::{dialect, named_inputs};
pub(crate) use observed::{Channel, Observed};
pub(crate) use subtables::{Subtable, near_twins, subtables_of_file};
pub(crate) use view::TableView;
