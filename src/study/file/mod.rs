//! The study file: its text, its steps, and their order.

mod document;
mod order;
mod plan;
mod step;

pub(crate) use document::{Document, STUDY_BYTES, typed};
pub(crate) use plan::Plan;
pub(crate) use step::PlannedStep;
