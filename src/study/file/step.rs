//! One step as the study file has it.

use crate::error::{Error, Place, Result};
use crate::kinds;
use crate::kinds::base::Kind;
use crate::options::common::SWEEP;
use crate::options::{Entry, Form, Level, Raw, Settings, Spec};
use crate::results::{Reference, Step};
use std::collections::BTreeSet;

pub(crate) struct PlannedStep {
    pub(crate) name: String,
    pub(crate) kind: &'static Kind,
    pub(crate) place: Place,
    pub(crate) options: Vec<(Entry, Level)>,
    pub(crate) needs: Vec<(String, Place)>,
    /// Those of its values that the rest of the study names.
    pub(crate) named_values: Vec<String>,
    /// Its settings, with NaN for what other steps will give. `None` if they are at fault.
    pub(crate) rehearsed: Option<Settings>,
    /// Those of the study's faults that are in its own options.
    pub(crate) faults: Vec<Error>,
}

impl PlannedStep {
    pub(crate) fn begun(&self, settings: Settings) -> Step {
        let needs: BTreeSet<String> = self.needs.iter().map(|(name, _)| name.clone()).collect();
        Step::new(&self.name, self.kind, needs.into_iter().collect(), settings)
    }

    /// What references are checked against before the step has run.
    pub(crate) fn stand_in(&self, settings: Settings) -> Step {
        let mut step = self.begun(settings);
        step.is_rehearsal = true;
        step
    }
}

pub(crate) fn planned(overridden: &[String], entry: &Entry, faults: &mut Vec<Error>) -> Option<PlannedStep> {
    let name = &entry.key;
    let is_valid = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.len() <= 64
        && name.chars().all(|character| matches!(character, 'a'..='z' | '0'..='9' | '_' | '-'));
    let kind = || -> Result<&'static Kind> {
        if !is_valid {
            return Err(Error::new("this is not a valid name for a step")
                .advice("Use up to 64 small letters, digits, - and _, starting with a letter."));
        }
        let kind = entry.raw.entries()?.iter().find(|entry| entry.key == "kind").ok_or_else(|| {
            Error::new(format!("the step `{name}` has no `kind`")).advice("Add one, such as kind = \"flow-curve\".")
        })?;
        kinds::named(kind.raw.text()?).map_err(|error| error.at(&kind.raw.place))
    };
    let kind = kind().map_err(|error| faults.push(error.at(&entry.key_place))).ok()?;
    let mut step = PlannedStep {
        name: name.clone(),
        kind,
        place: entry.key_place.clone(),
        options: Vec::new(),
        needs: Vec::new(),
        named_values: Vec::new(),
        rehearsed: None,
        faults: Vec::new(),
    };
    for option in entry.raw.entries().unwrap_or_default().iter().filter(|option| option.key != "kind") {
        let Some(spec) = kind.option(&option.key) else {
            step.faults.push(
                Error::unknown(&format!("option of `{}`", kind.name), &option.key, kind.specs().map(|spec| spec.name))
                    .at(&option.key_place),
            );
            continue;
        };
        let rows = option.raw.items().iter().filter(|_| matches!(spec.form, Form::Rows));
        let in_rows = rows
            .flat_map(|row| row.entries().unwrap_or_default())
            .filter_map(|own| Some((kind.option(&own.key)?, own)));
        for (spec, entry) in [(spec, option)].into_iter().chain(in_rows).filter(|(spec, _)| may_refer(spec)) {
            collect_needs(&entry.raw, spec.name == SWEEP.spec.name, &mut step.needs);
        }
        let is_overridden = overridden.contains(&format!("{name}.{}", option.key));
        step.options.push((option.clone(), if is_overridden { Level::Override } else { Level::Study }));
    }
    faults.extend(step.faults.clone());
    Some(step)
}

/// Whether the option may name a step or one of its values.
fn may_refer(spec: &Spec) -> bool {
    spec.unit().is_some()
        || !spec.or_step.is_empty()
        || matches!(spec.form, Form::Step(..) | Form::AnyQuantity | Form::QuantityTable)
        || spec.name == SWEEP.spec.name
}

/// In a sweep a bare word is a choice, not a step.
fn collect_needs(raw: &Raw, only_values: bool, needs: &mut Vec<(String, Place)>) {
    match (raw.text(), raw.entries()) {
        (Ok(text), _) => needs.extend(
            Reference::parse(text)
                .filter(|reference| !only_values || reference.value.is_some() || reference.pick.is_some())
                .map(|reference| (reference.step, raw.place.clone())),
        ),
        (_, Ok(entries)) => entries.iter().for_each(|entry| collect_needs(&entry.raw, only_values, needs)),
        _ => raw.items().iter().for_each(|item| collect_needs(item, only_values, needs)),
    }
}
