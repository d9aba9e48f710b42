//! A kind: its declaration, and the functions that do its work.

use super::TableView;
use super::excerpt::Phasing;
use super::fitting::FitTask;
use super::observed::Observed;
use crate::error::{Error, Result};
use crate::models::Unsolved;
use crate::options::{Args, Declaration, Linked};
use crate::outcome::Outcome;
use std::ops::Deref;
use std::sync::Arc;

pub(crate) struct Kind {
    declaration: Declaration,
    pub(crate) action: Action,
}

impl Deref for Kind {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.declaration
    }
}

impl Kind {
    pub(crate) const fn reads_by(declaration: Declaration, reader: Reader) -> Self {
        assert!(declaration.reads.is_some());
        Self { declaration, action: Action::Read(reader) }
    }

    pub(crate) const fn predicts_by(declaration: Declaration, model: fn(&Args, &Request) -> Result<Outcome>) -> Self {
        Self { declaration, action: Action::Predict(model) }
    }

    pub(crate) fn reader(&self) -> Option<&Reader> {
        if let Action::Read(reader) = &self.action { Some(reader) } else { None }
    }
}

pub(crate) enum Action {
    Read(Reader),
    Predict(fn(&Args, &Request) -> Result<Outcome>),
}

type Summarise = fn(&[&Outcome], &Args) -> Outcome;

/// A group's records, each with its specimen.
pub(crate) type Side<'a> = Vec<(&'a str, &'a Outcome)>;
/// The second side against the first.
type Contrast = fn(&[Side; 2], &Args) -> Outcome;

/// How a kind gets records out of tables.
pub(crate) struct Reader {
    /// Fails, with the reason, for a table that lacks the columns.
    pub(crate) needs: fn(&TableView) -> Result<()>,
    pub(crate) read: fn(&TableView) -> Result<Vec<FoundRecord>>,
    /// The phases that it reads, if it reads an instrument's protocol.
    pub(crate) phasing: Option<Phasing>,
    /// What it adds to a step or a group, from all of its records.
    pub(crate) summarise: Option<Summarise>,
    /// Its own way to compare, in place of a difference of means. Without groups it compares its records.
    pub(crate) contrast: Option<Contrast>,
}

impl Reader {
    pub(crate) const fn new(
        needs: fn(&TableView) -> Result<()>,
        read: fn(&TableView) -> Result<Vec<FoundRecord>>,
    ) -> Self {
        Self { needs, read, phasing: None, summarise: None, contrast: None }
    }

    pub(crate) const fn of_phases(self, phasing: Phasing) -> Self {
        Self { phasing: Some(phasing), ..self }
    }
}

/// A forward model: a pure function of its options.
pub(crate) type Model = Arc<dyn Fn(&Args, &Request) -> Result<Outcome> + Send + Sync>;

/// What a prediction is for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub(crate) measured: Option<&'a Linked>,
    /// A seed for fresh measurement noise, in a draw of a model that reads data.
    pub(crate) noise: Option<u64>,
}

pub(crate) enum Work {
    Done(Box<Outcome>),
    Fit(Box<FitTask>),
    /// A forward model around the data that was read.
    Predict(Model),
}

/// One record out of a table.
pub(crate) struct FoundRecord {
    /// What tells it from the table's other records.
    pub(crate) name: Option<String>,
    pub(crate) work: Result<Work>,
    /// Those of its phase or its row.
    pub(crate) labels: Vec<(String, String)>,
    /// How many rows it rests on.
    pub(crate) rows: usize,
    /// Their numbers through the test, where its phases were sought.
    pub(crate) places: Vec<u32>,
    /// The same for records of the same numbers, if those could not be the same by chance.
    pub(crate) fingerprint: Option<u64>,
}

impl FoundRecord {
    pub(crate) fn new(name: Option<String>, work: Result<Work>) -> Self {
        Self { name, work, labels: Vec::new(), rows: 0, places: Vec::new(), fingerprint: None }
    }

    pub(crate) fn resting_on(self, data: &Observed) -> Self {
        Self { rows: data.rows(), places: data.places.clone(), fingerprint: data.fingerprint(), ..self }
    }

    pub(crate) fn done(outcome: Outcome) -> Self {
        Self::new(None, Ok(Work::Done(Box::new(outcome))))
    }

    pub(crate) fn fit(task: FitTask) -> Self {
        let found = Self::done(Outcome::default()).resting_on(&task.data);
        Self { work: Ok(Work::Fit(Box::new(task))), ..found }
    }
}

impl From<Unsolved> for Error {
    fn from(Unsolved(reason): Unsolved) -> Self {
        Self::new(reason).numerical()
    }
}
