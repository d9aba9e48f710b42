//! A step that has run, with its records and groups.

use super::used::{Overview, Used};
use crate::error::{Error, Result};
use crate::options::{Args, Basis, Declaration, Settings};
use crate::outcome::{Estimate, Outcome, Warning};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) struct Step {
    pub(crate) name: String,
    pub(crate) kind: &'static Declaration,
    pub(crate) settings: Arc<Settings>,
    /// The step's own values, tables and figures.
    pub(crate) whole: Arc<Outcome>,
    pub(crate) records: Vec<Record>,
    pub(crate) groups: Vec<Record>,
    /// The first few of the tests that were used only in part, and how many there are.
    pub(crate) overviews: (Vec<Overview>, usize),
    /// Those that concern no single record.
    pub(crate) warnings: Vec<Warning>,
    pub(crate) error: Option<Error>,
    pub(crate) simulated: bool,
    pub(crate) needs: Vec<String>,
    /// Each file's path and SHA-256.
    pub(crate) inputs: Vec<(String, String)>,
    /// The identities of the records that its inputs were fitted to.
    pub(crate) fed_by: BTreeSet<Arc<str>>,
    /// Whether it only stands in for a step that has not run, so that references to it can be checked.
    pub(crate) is_rehearsal: bool,
}

/// One swept option's value in a record.
#[derive(Clone)]
pub(crate) struct Swept {
    pub(crate) option: &'static str,
    pub(crate) text: String,
    /// NaN for a choice.
    pub(crate) value: f64,
    pub(crate) unit: &'static str,
    pub(crate) log: bool,
}

#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) name: String,
    /// File, table, split value and its own name: any run of them may name it.
    pub(crate) name_parts: Vec<String>,
    pub(crate) labels: Vec<(String, String)>,
    pub(crate) used: Option<Used>,
    pub(crate) group: Option<String>,
    pub(crate) swept: Vec<Swept>,
    pub(crate) identity: Arc<str>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) outcome: Result<Arc<Outcome>>,
    pub(crate) in_sample: bool,
    /// Whether it is a repeat of the step's other records, so that they have a mean.
    pub(crate) is_replicate: bool,
}

impl Record {
    pub(crate) fn new(name: &str, settings: &Arc<Settings>) -> Self {
        Self {
            name: name.into(),
            name_parts: vec![name.into()],
            labels: Vec::new(),
            used: None,
            group: None,
            swept: Vec::new(),
            identity: "".into(),
            settings: settings.clone(),
            outcome: Ok(Arc::default()),
            in_sample: false,
            is_replicate: true,
        }
    }

    pub(crate) fn value(&self, name: &str) -> Option<&Estimate> {
        self.outcome.as_ref().ok()?.value(name)
    }
}

impl Step {
    pub(crate) fn new(name: &str, kind: &'static Declaration, needs: Vec<String>, settings: Settings) -> Self {
        let (whole, records, groups, warnings, inputs, fed_by) = Default::default();
        Self {
            name: name.into(),
            kind,
            settings: Arc::new(settings),
            whole,
            records,
            groups,
            warnings,
            overviews: Default::default(),
            error: None,
            simulated: false,
            needs,
            inputs,
            fed_by,
            is_rehearsal: false,
        }
    }

    pub(crate) fn args(&self) -> Args<'_> {
        Args::new(self.kind, &self.settings)
    }

    pub(crate) fn text(&self, option: &str) -> Option<String> {
        self.args().of_any_kind(option)
    }

    pub(crate) fn is_joint(&self) -> bool {
        self.args().is_joint()
    }

    /// Whether its values are SI numbers of a dimension that only the user knows.
    pub(crate) fn has_bare_values(&self) -> bool {
        self.kind.reading().any_roles
    }

    /// What another step's input rests on when it comes from this one.
    pub(crate) fn basis(&self) -> Basis {
        match (self.kind.fits(), self.kind.predicts()) {
            (true, _) => Basis::Fitted,
            (_, true) => Basis::Predicted,
            _ => Basis::Measured,
        }
    }

    /// Whether it gave nothing at all.
    pub(crate) fn has_failed(&self) -> bool {
        !self.is_rehearsal && self.records.iter().all(|record| record.outcome.is_err())
    }

    /// Its errors, each with its record if it has one.
    pub(crate) fn errors(&self) -> impl Iterator<Item = (Option<&Record>, &Error)> {
        self.error
            .iter()
            .map(|error| (None, error))
            .chain(self.records.iter().filter_map(|record| Some((Some(record), record.outcome.as_ref().err()?))))
    }

    pub(crate) fn group_outcomes(&self) -> impl Iterator<Item = (&Record, &Outcome)> {
        self.groups.iter().filter_map(|group| Some((group, group.outcome.as_deref().ok()?)))
    }

    pub(crate) fn outcomes(&self) -> impl Iterator<Item = (&Record, &Outcome)> + Clone {
        self.records.iter().filter_map(|record| Some((record, &**record.outcome.as_ref().ok()?)))
    }
}
