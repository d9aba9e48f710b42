//! A record whose work is still to do, and what all records of a step share.

use super::plan::PlannedStep;
use super::results::Record;
use super::specimens::Specimens;
use super::{Context, systematic};
use crate::error::{Error, Result};
use crate::laws::Law;
use crate::steps::options::{Args, Content, Evaluation, Form, Linked, Number, Setting, Settings};
use crate::steps::outcome::{Drawing, Outcome, Warning};
use crate::steps::{Kind, Model, Work};
use std::sync::Arc;

/// A record whose work is still to do.
pub(super) struct PendingRecord {
    pub(super) record: Record,
    pub(super) work: Result<Work>,

    pub(super) measured: Option<Linked>,
    /// Its rows in `specimens`.
    pub(super) rows: Vec<usize>,
    pub(super) warnings: Vec<Warning>,
}

impl PendingRecord {
    pub(super) fn new(record: Record, work: Result<Work>) -> Self {
        Self { record, work, measured: None, rows: Vec::new(), warnings: Vec::new() }
    }

    pub(super) fn model(&self) -> Result<&Model> {
        match &self.work {
            Ok(Work::Predict(model)) => Ok(model),
            Ok(_) => Err(Error::new("it is not a forward model")),
            Err(error) => Err(error.clone()),
        }
    }

    /// Another record of the same forward model.
    pub(super) fn fork(&self, part: &str) -> Self {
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

    pub(super) fn finish(self, work_out: impl FnOnce(Work) -> Result<Outcome>) -> Record {
        let outcome = self.work.and_then(work_out).map(|mut outcome| {
            outcome.warnings.splice(0..0, self.warnings);
            Arc::new(outcome)
        });
        Record { outcome, ..self.record }
    }
}

/// What stays the same throughout one step.
#[derive(Clone)]
pub(super) struct Run<'a> {
    pub(super) name: &'a str,
    pub(super) kind: &'static Kind,
    pub(super) settings: Arc<Settings>,
    pub(super) specimens: &'a Specimens,
    pub(super) context: &'a Context<'a>,
    /// An uncertain input that is moved by one standard deviation, to see what it does to the fits.
    pub(super) shifted: Option<&'a str>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        planned: &'a PlannedStep,
        settings: Arc<Settings>,
        specimens: &'a Specimens,
        context: &'a Context,
    ) -> Self {
        Self { name: &planned.name, kind: planned.kind, settings, specimens, context, shifted: None }
    }

    pub(super) fn args(&self) -> Args<'_> {
        Args::new(self.kind, &self.settings)
    }

    pub(super) fn drawing(&self, record: &str) -> Drawing {
        self.context.drawing.of(self.name).of("record").of(record)
    }

    /// A record's final settings: with its rows of `specimens`, and each law that gives an option evaluated for it.
    pub(super) fn settled(&self, mut settings: Arc<Settings>, rows: &[usize]) -> Result<(Arc<Settings>, Vec<Warning>)> {
        for &row in rows {
            Arc::make_mut(&mut settings).overlay(&self.specimens.row(row).settings.clone()?);
        }
        let mut warnings = Vec::new();
        for spec in self.kind.specs() {
            let (name, Form::Evaluated(&Evaluation { unit, law: Law { title, .. }, at, evaluate, .. })) =
                (spec.name, spec.form)
            else {
                continue;
            };
            let (args, law_key) = (Args::new(self.kind, &settings), format!("{name}.law"));
            let is_law = |setting: &&Setting| matches!(setting.value, Content::Link(_));
            let standing = settings.get(name).map(|setting| setting.level);
            let law =
                settings.get(name).filter(is_law).or(settings.get(&law_key).filter(|law| Some(law.level) >= standing));
            let Some(law @ Setting { value: Content::Link(link), .. }) = law else { continue };
            let absent = || {
                let error = Error::new(format!("a {title} needs the record's `{at}`"));
                args.blame(name, error.remedy(format!("Give `{at}`, in the step or in `specimens`.")))
            };
            let argument = settings.number(at).ok_or_else(absent)?;
            let number = if link.records.is_empty() {
                Number::exact(f64::NAN, unit)
            } else {
                let (estimate, warning) = evaluate(link, argument, unit).map_err(|error| args.blame(name, error))?;
                warnings.extend(warning);
                Number { draws: estimate.draws, source: link.reference.clone(), ..Number::exact(estimate.value, unit) }
            };
            let (evaluated, law) = (
                Setting { value: Content::Number(number), ..law.clone() },
                Setting { shown: String::new(), ..law.clone() },
            );
            Arc::make_mut(&mut settings)
                .by_key
                .extend([(name.to_string(), Arc::new(evaluated)), (law_key, Arc::new(law))]);
        }
        Ok((self.shifted.map_or(settings.clone(), |key| systematic::shifted(self.kind, &settings, key)), warnings))
    }

    /// Settles a record again after its settings have changed.
    pub(super) fn resettle(&self, pending: &mut PendingRecord) {
        match self.settled(pending.record.settings.clone(), &pending.rows) {
            Ok((settings, warnings)) => {
                pending.record.settings = settings;
                pending.warnings.extend(
                    warnings.into_iter().filter(|warning| !pending.warnings.contains(warning)).collect::<Vec<_>>(),
                );
            }
            Err(error) => pending.work = Err(error),
        }
    }
}
