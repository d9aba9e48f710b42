//! What a run gives: steps, their records and groups, and checks.

use super::Check;
use super::plan::PlannedStep;
use super::reference::Reference;
use crate::error::{Error, Result};
use crate::steps::Kind;
use crate::steps::options::{Args, Settings};
use std::collections::BTreeSet;
use std::sync::Arc;

// What results are made of.
pub(crate) use crate::steps::options::{Basis, Content, Level, Setting};
pub(crate) use crate::steps::outcome::{
    Cells, Code, Estimate, Field, Figure, Layer, MAIN, Name, Outcome, Profile, Series, Style, Warning,
};

/// The results of a study.
#[non_exhaustive]
pub struct Results {
    pub(crate) title: String,
    pub(crate) note: String,
    pub(crate) seed: u64,
    pub(crate) draws: usize,
    pub(crate) steps: Vec<Step>,
    pub(crate) checks: Vec<Check>,
}

/// One value of the results, in SI.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Value {
    /// The best estimate. It is infinite for a time that never comes.
    pub value: f64,
    /// Its unit, empty for a plain number.
    pub unit: String,
    /// The 95 % interval, if it has one. An open side is infinite.
    pub interval: Option<(f64, f64)>,
}

impl Results {
    /// The value that a reference such as `"tissue.youngs_modulus"` or `"dma[2 Hz].damping"` names.
    pub fn value(&self, reference: &str) -> Result<Value, Error> {
        let parsed = Reference::parse(reference).ok_or_else(|| {
            Error::new(format!("`{reference}` is not a reference")).remedy("Write it as \"step.value\".")
        })?;
        let (_, estimate) = parsed.estimate(&self.steps)?;
        if estimate.value.is_nan() {
            return Err(Error::new(format!("`{reference}` has no value: {}", estimate.note.unwrap_or_default())));
        }
        Ok(Value {
            value: estimate.value,
            unit: estimate.unit.into(),
            interval: estimate.interval.map(|interval| (interval.low, interval.high)),
        })
    }

    /// Whether every step and every record succeeded.
    pub fn is_complete(&self) -> bool {
        self.steps.iter().all(|step| step.errors().next().is_none())
    }

    pub(crate) fn is_simulated(&self) -> bool {
        self.steps.iter().any(|step| step.simulated)
    }
}

pub(crate) struct Step {
    pub(crate) name: String,
    pub(crate) kind: &'static Kind,
    pub(crate) settings: Arc<Settings>,
    /// The step's own values, tables and figures.
    pub(crate) whole: Arc<Outcome>,
    pub(crate) records: Vec<Record>,
    pub(crate) groups: Vec<Record>,
    /// Those that concern no single record.
    pub(crate) warnings: Vec<Warning>,
    pub(crate) error: Option<Error>,
    pub(crate) simulated: bool,
    pub(crate) needs: Vec<String>,
    /// Each file's path and SHA-256.
    pub(crate) inputs: Vec<(String, String)>,
    /// The identities of the records that its inputs were fitted to.
    pub(super) fed_by: BTreeSet<Arc<str>>,
    /// Whether it only stands in for a step that has not run, so that references to it can be checked.
    pub(super) is_rehearsal: bool,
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
    pub(super) name_parts: Vec<String>,
    pub(crate) labels: Vec<(String, String)>,
    pub(crate) group: Option<String>,
    pub(crate) swept: Vec<Swept>,
    pub(super) identity: Arc<str>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) outcome: Result<Arc<Outcome>>,
    pub(crate) in_sample: bool,
    /// Whether it is a repeat of the step's other records, so that they have a mean.
    pub(super) is_replicate: bool,
}

impl Record {
    pub(super) fn new(name: &str, settings: &Arc<Settings>) -> Self {
        Self {
            name: name.into(),
            name_parts: vec![name.into()],
            labels: Vec::new(),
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
    pub(super) fn new(planned: &PlannedStep, settings: Settings) -> Self {
        let mut needs: Vec<String> = planned.needs.iter().map(|(name, _)| name.clone()).collect();
        needs.sort();
        needs.dedup();
        let (whole, records, groups, warnings, inputs, fed_by) = Default::default();
        Self {
            name: planned.name.clone(),
            kind: planned.kind,
            settings: Arc::new(settings),
            whole,
            records,
            groups,
            warnings,
            error: None,
            simulated: false,
            needs,
            inputs,
            fed_by,
            is_rehearsal: false,
        }
    }

    pub(super) fn rehearsal(planned: &PlannedStep, settings: Settings) -> Self {
        Self { is_rehearsal: true, ..Self::new(planned, settings) }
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
    pub(super) fn has_bare_values(&self) -> bool {
        self.kind.reader().is_some_and(|reader| reader.any_roles)
    }

    /// What another step's input rests on when it comes from this one.
    pub(super) fn basis(&self) -> Basis {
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
