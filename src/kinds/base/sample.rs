//! A record's rows, for a kind that works on those of several records at once.

use super::View;
use crate::recording::{Observed, Part};
use std::sync::Arc;

pub(crate) struct Sample {
    pub(crate) part: Part,
    /// The rows that are used, with any channels that the kind has read.
    pub(crate) data: Observed,
    /// Which rows of the part those are.
    pub(crate) rows: Vec<usize>,
    /// Those of the channels' columns.
    pub(crate) titles: Vec<String>,
}

impl Sample {
    pub(crate) fn new(view: &View, data: Observed, titles: &[String]) -> Arc<Self> {
        let first = view.recording.place(view.index, 0);
        let rows = data.places.iter().map(|&place| place as usize - first).collect();
        Arc::new(Self { part: view.part.clone(), data, rows, titles: titles.into() })
    }
}

/// A sample with what the step knows of its record.
pub(crate) struct Sampled<'a> {
    /// Its file, and its table there if the step reads several.
    pub(crate) table: String,
    /// By their names, each with its unit if it has one.
    pub(crate) labels: Vec<(String, String)>,
    pub(crate) sample: &'a Sample,
}
