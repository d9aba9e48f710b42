//! A record whose work is still to do.

use crate::error::{Error, Result};
use crate::kinds::base::{Model, Work};
use crate::options::Linked;
use crate::outcome::{Outcome, Warning};
use crate::protocol::Test;
use crate::results::Record;
use std::sync::Arc;

pub(crate) struct PendingRecord {
    pub(crate) record: Record,
    pub(crate) work: Result<Work>,

    pub(crate) measured: Option<Linked>,
    /// Its rows in `specimens`.
    pub(crate) rows: Vec<usize>,
    /// Its test, and the rows of it that it rests on.
    pub(crate) places: Option<(Arc<Test>, Vec<u32>)>,
    pub(crate) warnings: Vec<Warning>,
    /// What it shares with a record of the same data: its numbers, or its place in a file of the same bytes.
    pub(crate) fingerprints: Vec<String>,
    /// Whether an earlier record of its group has the same data.
    pub(crate) is_copy: bool,
}

impl PendingRecord {
    pub(crate) fn new(record: Record, work: Result<Work>) -> Self {
        Self {
            record,
            work,
            measured: None,
            rows: Vec::new(),
            places: None,
            fingerprints: Vec::new(),
            is_copy: false,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn model(&self) -> Result<&Model> {
        match &self.work {
            Ok(Work::Predict(model)) => Ok(model),
            Ok(_) => Err(Error::new("it is not a forward model")),
            Err(error) => Err(error.clone()),
        }
    }

    /// Another record of the same forward model.
    pub(crate) fn fork(&self, part: &str) -> Self {
        let work = self.model().map(|model| Work::Predict(model.clone()));
        let mut record = self.record.clone();
        record.name = if record.name.is_empty() { part.into() } else { format!("{}/{part}", record.name) };
        Self {
            measured: self.measured.clone(),
            rows: self.rows.clone(),
            warnings: self.warnings.clone(),
            ..Self::new(record, work)
        }
    }

    pub(crate) fn finish(self, work_out: impl FnOnce(Work) -> Result<Outcome>) -> Record {
        let outcome = self.work.and_then(work_out).map(|mut outcome| {
            outcome.warnings.splice(0..0, self.warnings);
            outcome.left_out |= self.is_copy;
            Arc::new(outcome)
        });
        Record { outcome, ..self.record }
    }
}
