//! What an option could be set to, as far as the files and the other steps show it.

use super::context::OfStep;
use crate::discover::contents::Contents;
use crate::grouping::grouped;
use crate::options::common::*;
use crate::options::tracking::{DERIVE, POINT};
use crate::options::{Declaration, Evaluation, Form, Spec};
use crate::results::Step;
use crate::workbench::snapshot::{FILE, RECORD};

/// A longer list is not scrolled through.
const MOST: usize = 300;

/// With `is_closed`, nothing else could be right.
#[derive(Default)]
pub(super) struct Hints {
    pub(super) texts: Vec<String>,
    pub(super) is_closed: bool,
}

fn hints(texts: impl IntoIterator<Item = impl ToString>, is_closed: bool) -> Hints {
    let all = grouped(texts.into_iter().take(MOST + 1).map(|own| own.to_string()), String::clone);
    Hints {
        is_closed: is_closed && (1..=MOST).contains(&all.len()),
        texts: all.into_iter().map(|(text, _)| text).collect(),
    }
}

/// Whether the option can name a step of this kind for its fit.
pub(super) fn takes_fit_of(spec: &Spec, kind: &Declaration) -> bool {
    match spec.form {
        Form::Law { families, .. } => kind.family().is_some_and(|(_, own)| families.contains(&own)),
        Form::Step(kinds, _) | Form::Curve { kinds, .. } | Form::Evaluated(&Evaluation { kinds, .. }) => {
            kinds.contains(&kind.name)
        }
        _ => spec.or_step.contains(&kind.name),
    }
}

/// The step's name if it has values of its own, and then its groups and its records as references.
pub(super) fn sources(step: &Step) -> Vec<String> {
    let records = step.records.iter().filter(|record| step.records.len() > 1 && record.outcome.is_ok());
    let picks = step.groups.iter().chain(records).take(MOST).map(|own| format!("{}[{}]", step.name, own.name));
    hints(step.groups.is_empty().then(|| step.name.clone()).into_iter().chain(picks), false).texts
}

impl OfStep<'_> {
    /// From the first file that the step reads, or from `path`.
    pub(super) fn of_file(&self, path: &str, take: impl Fn(&Contents) -> &Vec<String>) -> Vec<String> {
        let read = self.step.iter().flat_map(|step| &step.inputs).next().map(|(path, _)| path.clone());
        let first = || read.or_else(|| self.moment.snapshot.files_of(self.typed.raw).into_iter().next());
        let file = self.moment.file(path).or_else(|| self.moment.file(&first()?));
        let known = file.map(|file| self.session.catalogue.of(self.session.folder(), file));
        known.and_then(|known| known.contents.as_ref().ok().map(|own| take(own).clone())).unwrap_or_default()
    }

    /// Those that its records have, and those that its rows give.
    pub(super) fn labels(&self) -> Vec<String> {
        let had =
            self.step.iter().flat_map(|step| &step.records).flat_map(|record| &record.labels).map(|(name, _)| name);
        let typed = self.typed.rows().flat_map(|row| row.entries().unwrap_or_default()).map(|entry| &entry.key);
        let is_label =
            |name: &&String| self.typed.kind.option(name).is_none() && ![FILE, RECORD].contains(&name.as_str());
        grouped(had.chain(typed).filter(is_label), |name| *name).into_iter().map(|(name, _)| name.clone()).collect()
    }

    /// In their order. A record may be a whole group, as a survival curve is.
    pub(super) fn groups(&self) -> Vec<String> {
        let Some(step) = self.step else { return Vec::new() };
        let is_whole = step.groups.is_empty() && !step.kind.reading().replicates;
        if is_whole { &step.records } else { &step.groups }.iter().map(|own| own.name.clone()).collect()
    }

    fn others(&self) -> impl Iterator<Item = &Step> {
        let all = self.moment.results().into_iter().flat_map(|results| &results.steps);
        all.filter(|other| other.name != self.typed.name && self.moment.snapshot.step(&other.name).is_some())
    }

    /// For the option's value, or for the values of its entries.
    pub(super) fn hints(&self, spec: &Spec, path: &str) -> Hints {
        let (is, columns) = (
            |others: &[Spec]| others.iter().any(|own| own.name == spec.name),
            || self.of_file(path, |own| &own.columns),
        );
        let is_shared = SHARED.iter().flat_map(|(_, set)| *set).any(|own| own.name == spec.name);
        let fitted = self.others().filter(|other| takes_fit_of(spec, other.kind));
        let valued = |unit: &'static str| {
            self.others().flat_map(move |other| {
                let values = other.whole.values.iter().filter(move |(_, own)| !unit.is_empty() && own.unit == unit);
                values.map(|(name, _)| format!("{}.{name}", other.name))
            })
        };
        match spec.form {
            _ if let Some(choices) = spec.choices() => hints(choices, true),
            Form::Flag => hints([true, false], true),
            Form::Step([], _) => {
                let measured = self.others().filter(|other| other.kind.reads.is_some());
                let picks = |other: &Step| {
                    [other.name.clone()]
                        .into_iter()
                        .chain(sources(other).into_iter().filter(|_| spec.name != DATA.spec.name))
                };
                hints(measured.flat_map(picks), true)
            }
            Form::Step(..) => hints(fitted.flat_map(|other| [vec![other.name.clone()], sources(other)].concat()), true),
            Form::Rows => hints(self.moment.files().iter().map(|file| &file.path), false),
            _ if is(&[COLUMNS.spec]) => hints(columns(), true),
            _ if is(&[TABLE.spec]) => hints(self.of_file(path, |own| &own.tables), false),
            _ if is(&[CONTROL.spec, ORDER.spec]) => hints(self.groups(), true),
            _ if is(&[RECORDS.spec, EXCLUDE.spec]) => {
                hints(self.step.iter().flat_map(|own| &own.records).map(|own| &own.name), false)
            }
            _ if is(&[SPLIT_BY.spec]) => hints(columns().into_iter().chain(["none".into()]), false),
            _ if is(&[GROUP_BY.spec, SPECIMEN_BY.spec]) => hints(
                [self.labels(), self.of_file(path, |own| &own.labels), vec![FILE.into(), RECORD.into()]].concat(),
                true,
            ),
            _ if is(&[CALIBRATE.spec]) => self.entry_hints(&SWEEP.spec),
            Form::Text | Form::Names if !is_shared && self.typed.kind.option(POINT.spec.name).is_some() => {
                let derived = self.typed.raw.get(DERIVE.spec.name).and_then(|own| own.entries().ok());
                let derived = derived.into_iter().flatten().map(|entry| entry.key.clone());
                hints(
                    self.of_file(path, |own| &own.points)
                        .into_iter()
                        .chain(derived)
                        .chain(is(&[POINT.spec]).then(|| "all".into())),
                    true,
                )
            }
            _ => hints(
                fitted.flat_map(sources).chain(spec.unit().into_iter().flat_map(valued)),
                matches!(spec.form, Form::Law { plain: None, .. }),
            ),
        }
    }

    /// For the names of the entries of an option that is a table.
    pub(super) fn entry_hints(&self, spec: &Spec) -> Hints {
        let (kind, is) = (self.typed.kind, |others: &[Spec]| others.iter().any(|own| own.name == spec.name));
        match spec.form {
            _ if is(&[COLUMNS.spec, RANGE.spec, GAINS.spec]) => {
                hints(kind.roles().iter().map(|role| role.name), !kind.reading().any_roles)
            }
            _ if is(&[WHERE.spec, UNLESS.spec]) => {
                hints([self.labels(), self.of_file("", |own| &own.columns)].concat(), false)
            }
            _ if is(&[SWEEP.spec]) || is(&[BOUNDS.spec, START.spec]) && kind.predicts() => {
                hints(kind.specs().filter(|own| own.can_be_swept()).map(|own| own.name), false)
            }
            _ if is(&[FIX.spec, BOUNDS.spec, START.spec]) => {
                let had = self.step.iter().flat_map(|step| step.outcomes().take(1)).flat_map(|(_, own)| &own.values);
                hints(had.map(|(name, _)| name), false)
            }
            _ => Hints::default(),
        }
    }
}
