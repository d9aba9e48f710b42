//! From inputs and tables of specimens to the records that a step keeps.

mod choice;
mod context;
mod derived;
mod exclusion;
mod header;
mod inputs;
mod labels;
mod overview;
mod pending;
mod refusal;
mod scope;
mod selection;
mod sources;
mod specimen_table;
mod specimens;
mod splitting;
mod subtables;
mod usage;

pub(crate) use context::{Context, Progress};
pub(crate) use labels::label_by_name;
pub(crate) use overview::overviews;
pub(crate) use pending::PendingRecord;
pub(crate) use scope::Scope;
pub(crate) use selection::selected;
pub(crate) use sources::Sources;
pub(crate) use specimens::Specimens;
pub(crate) use splitting::near_twins;
