//! From files to the numbers that a kind reads.

mod draft;
mod files;
mod observed;
mod parts;
mod sample;
pub(crate) mod specimens;
pub(crate) mod survey;

pub(crate) use crate::ingest::Dialect;
pub(crate) use draft::{drafts, quoted};
pub(crate) use files::{dialect, named_inputs};
pub(crate) use observed::{Channel, Observed};
pub(crate) use parts::{Part, near_twins, parts_of_file};
pub(crate) use sample::Sample;
