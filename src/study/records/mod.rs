//! From inputs and tables of specimens to the records that a step keeps.

mod context;
mod inputs;
mod pending;
mod scope;
mod selection;
mod sources;
mod specimen_table;
mod specimens;
mod subtables;

pub(crate) use context::{Context, Progress};
pub(crate) use pending::PendingRecord;
pub(crate) use scope::Scope;
pub(crate) use selection::selected;
pub(crate) use sources::Sources;
pub(crate) use specimens::Specimens;
pub(crate) use subtables::near_twins;
