//! Gives typed options their meaning: units, uncertainty, and what references bring.

mod links;
mod quantities;
pub(super) mod shifts;

use super::file::PlannedStep;
use crate::error::{Error, Result};
use crate::kinds::ALL;
use crate::options::common::{BASIS, CALIBRATE, COLUMNS, SWEEP};
use crate::options::{
    ADDING_UP, Basis, Content, Declaration, Domain, Entry, Evaluation, Form, Level, Number, Raw, Setting, Settings,
    Spec,
};
use crate::outcome::{Drawing, Warning};
use crate::results::{Origin, Reference, Step};
use crate::text::counted;
use crate::units::Quantity;
use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) struct Resolver<'a> {
    kind: &'static Declaration,
    steps: &'a [Step],
    pub(crate) drawing: Drawing,
    pub(crate) warnings: Vec<Warning>,
    /// The records that the referenced fits rest on.
    pub(crate) fed_by: BTreeSet<Origin>,
}

/// Settings by key, as one option gives them.
type Entries = Vec<(String, Setting)>;

fn setting(value: Content, basis: Basis, raw: &Raw) -> Setting {
    Setting { value, level: Level::Study, basis, place: raw.place.clone(), shown: raw.shown(), step: None }
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(kind: &'static Declaration, name: &str, steps: &'a [Step], drawing: &Drawing) -> Self {
        Self { kind, steps, drawing: drawing.of(name), warnings: Vec::new(), fed_by: BTreeSet::new() }
    }

    /// The step's settings, and the faults in them.
    pub(crate) fn settings(&mut self, step: &PlannedStep, skips: impl Fn(&Raw) -> bool) -> (Settings, Vec<Error>) {
        let mut settings = Settings::default();
        let defaults = self
            .kind
            .specs()
            .filter_map(|spec| Some((spec, Raw::from_text(spec.default?, &step.place), Level::Default)));
        let typed = step
            .options
            .iter()
            .filter(|(entry, _)| !skips(&entry.raw))
            .filter_map(|(entry, level)| Some((step.kind.option(&entry.key)?, entry.raw.clone(), *level)));
        let mut faults: Vec<Error> = defaults
            .chain(typed)
            .filter_map(|(spec, raw, level)| self.apply(&mut settings, spec, &raw, level).err())
            .collect();
        if let Some((entry, _)) = step.options.iter().find(|(entry, _)| entry.key == BASIS.spec.name) {
            faults.extend(mark_basis(self.kind, &mut settings, &entry.raw).err());
        }
        (settings, faults)
    }

    pub(crate) fn apply(&mut self, settings: &mut Settings, spec: &Spec, raw: &Raw, level: Level) -> Result<()> {
        for (key, mut setting) in
            self.entries(spec, raw).map_err(|error| error.about(&format!("`{}`", spec.name)).at(&raw.place))?
        {
            // What a step brings has its own, lower, priority.
            setting.level = if setting.level == Level::Study { level } else { setting.level };
            let is_outranked = settings
                .get(key.split('.').next().unwrap_or_default())
                .is_some_and(|standing| standing.level > setting.level);
            let merges = key.starts_with("range.") || key.starts_with("specimens.") || ADDING_UP.contains(&&*key);
            if merges || !is_outranked {
                settings.offer(&key, setting);
            }
        }
        Ok(())
    }

    fn entries(&mut self, spec: &Spec, raw: &Raw) -> Result<Entries> {
        let (name, reference) = (spec.name.to_string(), raw.text().ok().and_then(Reference::parse));
        let whole = |setting: Setting| Ok(vec![(name.clone(), setting)]);
        let chosen = |value: Content| whole(setting(value, Basis::Choice, raw));
        let key = |entry: &Entry| format!("{name}.{}", entry.key);
        match (spec.form, reference.filter(|reference| reference.value.is_none())) {
            (Form::Step(kinds, brings), Some(reference)) => self.step(spec, &reference, raw, kinds, brings),
            (_, Some(reference)) if !spec.or_step.is_empty() => self.step(spec, &reference, raw, spec.or_step, &[]),
            (Form::Step(..), None) => Err(Error::new("expected the name of a step")),
            (Form::Evaluated(&Evaluation { kinds, .. }) | Form::Curve { kinds, .. }, Some(reference)) => {
                self.step(spec, &reference, raw, kinds, &[])
            }
            (Form::Law { families, .. }, Some(reference)) => {
                let fitting = ALL.iter().filter(|kind| kind.family().is_some_and(|(_, own)| families.contains(&own)));
                self.step(spec, &reference, raw, &fitting.map(|kind| kind.name).collect::<Vec<_>>(), &[])
            }
            (Form::Law { families, .. }, None) if raw.entries().is_ok() => self.typed_law(spec, families, raw),
            (Form::Law { plain: None, .. }, None) => {
                Err(Error::new("expected a step that fitted a law, or a table of `model` and its values"))
            }
            (Form::Scale, _) => whole(self.scale(spec, raw)?),
            (Form::Quantity(_) | Form::Evaluated(_) | Form::Law { .. } | Form::Curve { .. } | Form::AnyQuantity, _) => {
                whole(self.quantity(spec, raw)?)
            }
            (Form::Quantities(unit), _) => {
                let number = |raw: &Raw| {
                    Quantity::parse(raw.text()?)?
                        .to(unit)
                        .and_then(|quantity| spec.domain.check(quantity.value, unit).map(|()| quantity.value))
                };
                chosen(Content::Numbers(raw.quantities().iter().map(number).collect::<Result<_>>()?))
            }
            (Form::Integer(least, most), _) => {
                chosen(Content::Number(Number::exact(raw.integer(least, most)? as f64, "")))
            }
            (Form::Ordinal, _) if raw.text()?.trim().eq_ignore_ascii_case("all") => chosen(Content::Text("all".into())),
            (Form::Ordinal, _) => {
                let number = raw.integer(1, 1_000_000).map_err(|error| error.advice("Or write \"all\"."))?;
                chosen(Content::Number(Number::exact(number as f64, "")))
            }
            (Form::Flag, _) => chosen(Content::Flag(raw.flag()?)),
            (Form::Choice(_) | Form::Model { .. }, _) => {
                let choices = spec.choices().unwrap_or_default();
                let text = raw.text()?.trim().to_lowercase().replace(['_', '–', ' '], "-");
                if choices.contains(&text.as_str()) {
                    chosen(Content::Text(text))
                } else {
                    Err(Error::unknown("choice", raw.text()?, choices))
                }
            }
            (Form::Text, _) => chosen(Content::Text(raw.text()?.into())),
            (Form::Names, _) if let Ok(text) = raw.text() => chosen(Content::Text(text.into())),
            (Form::Texts | Form::Names, _) => chosen(Content::Texts(self.texts(spec, raw)?)),
            (Form::TextTable | Form::TextsTable, _) => {
                self.check_texts(spec, raw).and_then(|()| chosen(Content::Raw(raw.clone())))
            }
            (Form::Rows, _) => match raw.text() {
                Ok(path) => chosen(Content::Text(path.into())),
                Err(_) => {
                    let paths = Vec::from_iter(raw.items().iter().filter_map(|own| own.text().ok()));
                    let rows = format!("{} in the study", counted(raw.items().len() - paths.len(), "row"));
                    let shown = [&paths[..], &[&rows]].concat().join(", ");
                    whole(Setting { shown, ..setting(Content::Raw(raw.clone()), Basis::Choice, raw) })
                }
            },
            (Form::ListTable, _) if [SWEEP.spec.name, BASIS.spec.name].contains(&spec.name) => {
                raw.entries().and_then(|_| chosen(Content::Raw(raw.clone())))
            }
            (Form::ListTable, _) => {
                let kept =
                    |entry: &Entry| (key(entry), setting(Content::Raw(entry.raw.clone()), Basis::Choice, &entry.raw));
                Ok(raw.entries()?.iter().map(kept).collect())
            }
            (Form::QuantityTable, _) => {
                let number = |entry: &Entry| {
                    let setting = self.number(&key(entry), &entry.raw, None, Domain::ANY)?;
                    Ok((key(entry), if spec.exact { without_draws(setting) } else { setting }))
                };
                raw.entries()?.iter().map(number).collect()
            }
        }
    }

    fn texts(&self, spec: &Spec, raw: &Raw) -> Result<Vec<String>> {
        let text = |item: &Raw| match item.text()? {
            text if spec.name == CALIBRATE.spec.name && self.kind.variable_unit(text).is_none() => {
                let known = self.kind.specs().filter(|spec| spec.variable_unit().is_some()).map(|spec| spec.name);
                Err(Error::unknown("option to calibrate", text, known))
            }
            text => Ok(text.to_string()),
        };
        raw.items().iter().map(text).collect()
    }

    fn check_texts(&self, spec: &Spec, raw: &Raw) -> Result<()> {
        let roles: Vec<&str> = self.kind.roles().iter().map(|role| role.name).collect();
        let any_roles = self.kind.reading().any_roles || spec.name != COLUMNS.spec.name;
        let entries = if any_roles { raw.entries() } else { raw.known_entries(&roles) }?;
        let has_lists = matches!(spec.form, Form::TextsTable);
        let mut values = entries
            .iter()
            .flat_map(|entry| if has_lists { entry.raw.items() } else { std::slice::from_ref(&entry.raw) });
        values.try_for_each(|value| value.text().map(drop))
    }
}

fn without_draws(mut setting: Setting) -> Setting {
    if let Content::Number(number) = &mut setting.value {
        number.draws = None;
    }
    Setting { basis: Basis::Choice, ..setting }
}

/// Applies `basis = { published = [...], measured = [...] }`.
fn mark_basis(kind: &Declaration, settings: &mut Settings, raw: &Raw) -> Result<()> {
    for entry in raw.known_entries(&["published", "measured"])? {
        for item in entry.raw.items() {
            let name = item.text()?;
            kind.option(name.split('.').next().unwrap_or(name))
                .ok_or_else(|| Error::unknown("option", name, kind.specs().map(|spec| spec.name)).at(&item.place))?;
            // A value from `--set` is no longer the one that the study vouched for.
            let is_meant = |key: &str, setting: &Setting| {
                (key == name || key.starts_with(&format!("{name}.")))
                    && setting.basis == Basis::Assumed
                    && setting.level <= Level::Study
            };
            for (_, setting) in settings.by_key.iter_mut().filter(|(key, setting)| is_meant(key, setting)) {
                Arc::make_mut(setting).basis =
                    if entry.key == "published" { Basis::Published } else { Basis::Measured };
            }
        }
    }
    Ok(())
}
