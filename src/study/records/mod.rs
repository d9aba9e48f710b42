//! From inputs and tables of specimens to the records that a step keeps.

pub(crate) mod across;
mod context;
mod derived;
mod digests;
mod exclusion;
mod header;
mod inputs;
mod labels;
mod map;
mod masters;
mod naming;
mod offers;
mod overview;
mod pending;
mod reading;
mod refusal;
mod scope;
mod selection;
mod source;
mod sources;
mod specimen_columns;
mod specimen_table;
mod specimens;
mod unlike;
mod usage;

pub(crate) use context::{Context, Progress};
pub(crate) use inputs::Inputs;
pub(crate) use labels::label_by_name;
pub(crate) use overview::overviews;
pub(crate) use pending::PendingRecord;
pub(crate) use reading::{INSPECTION, for_inspection};
pub(crate) use scope::Scope;
pub(crate) use selection::selected;
pub(crate) use sources::Sources;
pub(crate) use specimens::Specimens;
pub(crate) use unlike::differing;
