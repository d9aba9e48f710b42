//! What every kind is made of: a view of a recording, the phases that it reads, and their fit.

mod artefact;
mod excerpt;
pub(crate) mod fitting;
mod kind;
mod phased;
mod sample;
mod view;

pub(crate) use artefact::Artefact;
pub(crate) use excerpt::{Excerpt, Phasing, TableChoice, offered};
pub(crate) use kind::{
    Action, Analyse, Cohort, Combine, Constituent, DraftLine, FoundRecord, Kind, Model, OfMaster, Reader, Request,
    Side, Wanted, Work, is_needed, needed_key,
};
pub(crate) use phased::{Portion, passed_over};
pub(crate) use sample::{Sample, Sampled};
pub(crate) use view::{View, within_range};
