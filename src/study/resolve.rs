//! Gives typed options their meaning: units, uncertainty, and what references bring.

use super::plan::PlannedStep;
use super::reference::{Picked, Reference};
use super::results::Step;
use super::sweep;
use crate::error::{Error, Result, list};
use crate::fit::distributions::normal;
use crate::steps::common::{BASIS, CALIBRATE, COLUMNS, RECORDS, SPECIMENS, SWEEP};
use crate::steps::estimate::{Drawing, Estimate, Lazy};
use crate::steps::options::{Domain, Form, Group, Spec, UNIT_OF_DATA};
use crate::steps::outcome::Warning;
use crate::steps::raw::Raw;
use crate::steps::settings::{Basis, Level, Number, Setting, Settings, Value};
use crate::steps::{Kind, fluid};
use crate::units::{self, Quantity};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) struct Resolver<'a> {
    kind: &'static Kind,
    steps: &'a [Step],
    pub(super) drawing: Drawing,
    pub(super) warnings: Vec<Warning>,
    /// The records that the referenced fits rest on.
    pub(super) fed_by: BTreeSet<Arc<str>>,
}

/// Settings by key, as one option gives them.
type Entries = Vec<(String, Setting)>;

fn setting(value: Value, basis: Basis, raw: &Raw) -> Setting {
    Setting { value, level: Level::Study, basis, place: raw.place.clone(), shown: raw.shown(), step: None }
}

impl<'a> Resolver<'a> {
    pub(super) fn new(kind: &'static Kind, name: &str, steps: &'a [Step], drawing: &Drawing) -> Self {
        Self { kind, steps, drawing: drawing.of(name), warnings: Vec::new(), fed_by: BTreeSet::new() }
    }

    /// The step's settings, and the faults in them.
    pub(super) fn settings(&mut self, step: &PlannedStep, skips: impl Fn(&Raw) -> bool) -> (Settings, Vec<Error>) {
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

    /// As [`Self::settings`] before anything has run. Unless `is_ready`, references are already known to be at fault.
    pub(super) fn rehearse(mut self, step: &PlannedStep, is_ready: bool) -> (Settings, Vec<Error>) {
        let (settings, mut faults) =
            self.settings(step, |raw| !is_ready && step.needs.iter().any(|(name, _)| raw.shown().contains(name)));
        faults.extend(sweep::axes(self.kind, &settings, &mut self).err());
        (settings, faults)
    }

    pub(super) fn apply(&mut self, settings: &mut Settings, spec: &Spec, raw: &Raw, level: Level) -> Result<()> {
        for (key, mut setting) in
            self.entries(spec, raw).map_err(|error| error.about(&format!("`{}`", spec.name)).at(&raw.place))?
        {
            // What a step brings has its own, lower, priority.
            setting.level = if setting.level == Level::Study { level } else { setting.level };
            let is_outranked = settings
                .get(key.split('.').next().unwrap_or_default())
                .is_some_and(|standing| standing.level > setting.level);
            let merges = key.starts_with("range.") || key.starts_with("specimens.");
            if merges || !is_outranked {
                settings.offer(&key, setting);
            }
        }
        Ok(())
    }

    fn entries(&mut self, spec: &Spec, raw: &Raw) -> Result<Entries> {
        let (name, reference) = (spec.name.to_string(), raw.text().ok().and_then(Reference::parse));
        let chosen = |value: Value| Ok(vec![(name.clone(), setting(value, Basis::Choice, raw))]);
        match (spec.form, reference.filter(|reference| reference.value.is_none())) {
            (Form::Step(kinds, brings), Some(reference)) => self.step(spec, &reference, raw, kinds, brings),
            (Form::Step(..), None) => Err(Error::new("expected the name of a step")),
            (Form::Allometric(_), Some(reference)) => self.step(spec, &reference, raw, &["power-law"], &[]),
            (Form::Fluid, Some(reference)) => self.step(spec, &reference, raw, &["flow-curve"], &[]),
            (Form::Thrust, Some(reference)) => self.step(spec, &reference, raw, &["thrust"], &[]),
            (Form::Fluid, None) if raw.entries().is_ok() => self.typed_fluid(raw),
            (Form::Scale, _)
                if raw.text()?.to_lowercase().contains("pix") || raw.text()?.to_lowercase().contains("px") =>
            {
                Ok(vec![(name, self.scale(spec, raw)?)])
            }
            (
                Form::Quantity(_) | Form::Allometric(_) | Form::Fluid | Form::Thrust | Form::Scale | Form::AnyQuantity,
                _,
            ) => {
                let setting = self.number(&name, raw, spec.unit(), spec.domain)?;
                if spec.exact
                    && raw
                        .text()
                        .is_ok_and(|text| Quantity::parse(text).is_ok_and(|quantity| quantity.uncertainty > 0.0))
                {
                    return Err(Error::new("it selects data, and takes no uncertainty").remedy("Leave out the ±."));
                }
                Ok(vec![(name, if spec.exact { without_draws(setting) } else { setting })])
            }
            (Form::Quantities(unit), _) => {
                let number = |raw: &Raw| {
                    Quantity::parse(raw.text()?)?
                        .to(unit)
                        .and_then(|quantity| spec.domain.check(quantity.value, unit).map(|()| quantity.value))
                };
                chosen(Value::Numbers(raw.quantities().iter().map(number).collect::<Result<_>>()?))
            }
            (Form::Integer(least, most), _) => {
                chosen(Value::Number(Number::exact(raw.integer(least, most)? as f64, "")))
            }
            (Form::Flag, _) => chosen(Value::Flag(raw.flag()?)),
            (Form::Choice(choices), _) => {
                let text = raw.text()?.trim().to_lowercase().replace(['_', '–', ' '], "-");
                if choices.contains(&text.as_str()) {
                    chosen(Value::Text(text))
                } else {
                    Err(Error::unknown("choice", raw.text()?, choices))
                }
            }
            (Form::Text, _) => chosen(Value::Text(raw.text()?.into())),
            (Form::Texts, _) => {
                let texts: Vec<String> =
                    raw.items().iter().map(|item| item.text().map(str::to_string)).collect::<Result<_>>()?;
                let stranger = texts.iter().find(|text| {
                    spec.name == CALIBRATE.spec.name && super::calibration::unit_of(self.kind, text).is_none()
                });
                stranger.map_or_else(
                    || chosen(Value::Texts(texts.clone())),
                    |text| {
                        Err(Error::unknown(
                            "option to calibrate",
                            text,
                            self.kind.specs().filter(|spec| spec.unit().is_some() && !spec.exact).map(|spec| spec.name),
                        ))
                    },
                )
            }
            (Form::TextTable, _) => {
                let roles: Vec<&str> = self.kind.roles().iter().map(|role| role.name).collect();
                let is_open =
                    spec.name != COLUMNS.spec.name || self.kind.reader().is_some_and(|reader| reader.any_roles);
                (if is_open { raw.entries() } else { raw.known_entries(&roles) })?
                    .iter()
                    .try_for_each(|entry| entry.raw.text().map(drop))?;
                chosen(Value::Raw(raw.clone()))
            }
            (Form::ListTable, _) if [SWEEP.spec.name, BASIS.spec.name].contains(&spec.name) => {
                raw.entries().and_then(|_| chosen(Value::Raw(raw.clone())))
            }
            (Form::ListTable, _) => Ok(raw
                .entries()?
                .iter()
                .map(|entry| {
                    (format!("{name}.{}", entry.key), setting(Value::Raw(entry.raw.clone()), Basis::Choice, &entry.raw))
                })
                .collect()),
            (Form::QuantityTable, _) => {
                let keyed = raw.entries()?.iter().map(|entry| (format!("{name}.{}", entry.key), &entry.raw));
                keyed
                    .map(|(key, raw)| {
                        self.number(&key, raw, None, Domain::ANY)
                            .map(|setting| (key, if name == "fix" { setting } else { without_draws(setting) }))
                    })
                    .collect()
            }
        }
    }

    /// A quantity or a reference to a value, in `unit`. Without one it keeps its own.
    pub(super) fn number(&mut self, key: &str, raw: &Raw, unit: Option<&str>, domain: Domain) -> Result<Setting> {
        let text = raw.text()?;
        let Some(reference) = Reference::parse(text) else {
            let quantity = Quantity::parse(text)
                .and_then(|quantity| unit.map_or(Ok(quantity.clone()), |unit| quantity.to(unit)))
                .map_err(|error| error.at(&raw.place))?;
            return self.typed(key, raw, quantity, domain, |number| number);
        };
        let (picked, estimate) = reference.estimate(self.steps).map_err(|error| error.at(&raw.place))?;
        self.borrow(&picked, reference.value.as_deref().unwrap_or_default(), &estimate, raw, unit, domain)
    }

    /// A typed quantity, drawn from the normal distribution within its physical range, and then mapped.
    fn typed(&self, key: &str, raw: &Raw, quantity: Quantity, domain: Domain, map: fn(f64) -> f64) -> Result<Setting> {
        /// An uncertainty so wide that this many tries all miss the range is held at the range's edge.
        const MOST_TRIES: usize = 1000;
        let Quantity { value, uncertainty, unit } = quantity;
        domain.check(value, &unit)?;
        let draws = self.drawing.of(key).lazily(move |random| {
            let mut tries = (0..MOST_TRIES).map(|_| value + uncertainty * normal(random));
            map(tries.find(|draw| domain.contains(*draw)).unwrap_or(value))
        });
        let number = Number {
            draws: draws.filter(|_| uncertainty > 0.0),
            source: key.into(),
            ..Number::exact(map(value), &unit)
        };
        Ok(setting(Value::Number(number), Basis::Assumed, raw))
    }

    /// Pixels per length or length per pixel, as metres per pixel.
    fn scale(&self, spec: &Spec, raw: &Raw) -> Result<Setting> {
        let quantity = Quantity::parse(raw.text()?)?;
        let in_metres = |quantity: Quantity| Quantity { unit: "m".into(), ..quantity };
        match quantity.to("px/m") {
            Ok(per_metre) => self.typed(spec.name, raw, in_metres(per_metre), spec.domain, f64::recip),
            Err(error) => {
                self.typed(spec.name, raw, in_metres(quantity.to("m/px").map_err(|_| error)?), spec.domain, |number| {
                    number
                })
            }
        }
    }

    /// Another step's value.
    fn borrow(
        &mut self,
        picked: &Picked,
        name: &str,
        estimate: &Estimate,
        raw: &Raw,
        unit: Option<&str>,
        domain: Domain,
    ) -> Result<Setting> {
        let unit = unit.unwrap_or(&estimate.unit);
        let factor = if estimate.unit == UNIT_OF_DATA || picked.step.has_bare_values() {
            1.0
        } else {
            units::conversion(&estimate.unit, unit)?.factor
        };
        if !picked.step.is_rehearsal {
            let absent = || {
                Error::new(format!(
                    "`{}.{name}` has no value: {}",
                    picked.name(),
                    estimate.note.as_deref().unwrap_or("it does not exist")
                ))
            };
            domain.check(Some(estimate.value * factor).filter(|value| value.is_finite()).ok_or_else(absent)?, unit)?;
        }
        self.warnings.extend(picked.disagreement(name).filter(|warning| !self.warnings.contains(warning)));
        self.rest_on(picked);
        let draws = estimate.draws.clone().map(|draws| {
            if factor == 1.0 {
                draws
            } else {
                Lazy::new(move || draws.get().iter().map(|draw| draw * factor).collect())
            }
        });
        let number = Number {
            value: estimate.value * factor,
            unit: unit.into(),
            draws,
            source: picked.name().into(),
            is_open: estimate.is_open(),
        };
        Ok(Setting {
            shown: format!("{}.{name}", picked.name()),
            step: Some(picked.step.name.clone()),
            ..setting(Value::Number(number), picked.step.basis(), raw)
        })
    }

    fn rest_on(&mut self, picked: &Picked) {
        let own = picked
            .records
            .iter()
            .filter(|record| record.outcome.as_ref().is_ok_and(|outcome| !outcome.left_out))
            .map(|record| &record.identity);
        self.fed_by.extend(own.chain(&picked.step.fed_by).cloned());
    }

    fn typed_fluid(&mut self, raw: &Raw) -> Result<Entries> {
        let parameters = fluid::LAWS[0].1;
        let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
        raw.known_entries(&names)?;
        let mut entries = vec![(
            "fluid".to_string(),
            setting(Value::Text("carreau-yasuda".into()), Basis::Choice, &Raw::from_text("carreau-yasuda", &raw.place)),
        )];
        for parameter in parameters {
            let value = raw.get(parameter.name).ok_or_else(|| {
                Error::new(format!("`{}` is missing", parameter.name)).remedy(format!("Give all of {}.", list(&names)))
            })?;
            let key = format!("fluid.{}", parameter.name);
            entries.push((key.clone(), self.number(&key, value, Some(parameter.unit), fluid::domain(parameter.name))?));
        }
        let number =
            |index: usize| if let Value::Number(number) = &entries[index].1.value { number.value } else { f64::NAN };
        if number(2) > number(1) {
            Err(Error::new("infinite_shear_viscosity cannot exceed zero_shear_viscosity"))
        } else {
            Ok(entries)
        }
    }

    /// A named step, and what it brings.
    fn step(
        &mut self,
        spec: &Spec,
        reference: &Reference,
        raw: &Raw,
        kinds: &[&str],
        brings: &[Group],
    ) -> Result<Entries> {
        let picked = reference.pick(self.steps)?;
        if !kinds.is_empty() && !kinds.contains(&picked.step.kind.name) {
            return Err(Error::new(format!(
                "`{}` is a `{}` step, but a {} step is needed",
                reference.step,
                picked.step.kind.name,
                list(kinds)
            )));
        }
        let from_step =
            |value: Value| Setting { step: Some(picked.step.name.clone()), ..setting(value, picked.step.basis(), raw) };
        let mut entries = vec![(spec.name.to_string(), from_step(Value::Link(Arc::new(picked.link()))))];
        match spec.form {
            Form::Fluid => {
                for parameter in picked.step.kind.outputs.iter().filter(|output| output.unit != UNIT_OF_DATA) {
                    let Some(estimate) = picked.whole.value(parameter.name) else { continue };
                    entries.push((
                        format!("fluid.{}", parameter.name),
                        self.borrow(&picked, parameter.name, estimate, raw, None, Domain::ANY)?,
                    ));
                }
            }
            Form::Thrust => {
                self.rest_on(&picked);
                // The draw's own number, with which the thrust is worked out again.
                let count = Some(self.drawing.count).filter(|&count| count > 0);
                let number = Number {
                    draws: count.map(|count| Lazy::new(move || (0..count).map(|draw| draw as f64).collect())),
                    source: picked.name().into(),
                    ..Number::exact(-1.0, "")
                };
                entries
                    .push(("thrust.draw".into(), Setting { shown: String::new(), ..from_step(Value::Number(number)) }));
            }
            _ => {}
        }
        for brought in brings.iter().copied().flatten() {
            let own = picked.settings.get(brought.name).map(|setting| (brought.name.to_string(), setting));
            let parts = picked
                .settings
                .under(brought.name)
                .map(|(rest, setting)| (format!("{}.{rest}", brought.name), setting));
            for (key, setting) in own.into_iter().chain(parts).filter(|(_, setting)| setting.level > Level::Default) {
                // The step's own table of specimens adds to this one.
                let copy = (key == SPECIMENS.spec.name).then(|| format!("{key}.inherited"));
                let inherited = Setting {
                    level: Level::Step,
                    step: setting.step.clone().or(Some(picked.step.name.clone())),
                    ..setting.clone()
                };
                entries.extend(
                    copy.map(|key| (key, Setting { level: Level::Varied, shown: String::new(), ..inherited.clone() })),
                );
                entries.push((key, inherited));
            }
            if let Some(estimate) = picked.whole.value(brought.name) {
                entries.push((
                    brought.name.into(),
                    Setting {
                        level: Level::Step,
                        ..self.borrow(&picked, brought.name, estimate, raw, brought.unit(), brought.domain)?
                    },
                ));
            }
            if let Some(pick) = reference.pick.as_ref().filter(|_| brought.name == RECORDS.spec.name) {
                let names = if picked.step.is_rehearsal {
                    vec![pick.clone()]
                } else {
                    picked.records.iter().map(|record| record.name.clone()).collect()
                };
                entries.push((
                    brought.name.into(),
                    Setting {
                        level: Level::Step,
                        shown: pick.clone(),
                        ..setting(Value::Texts(names), Basis::Choice, raw)
                    },
                ));
            }
        }
        Ok(entries)
    }
}

fn without_draws(mut setting: Setting) -> Setting {
    if let Value::Number(number) = &mut setting.value {
        number.draws = None;
    }
    Setting { basis: Basis::Choice, ..setting }
}

/// Applies `basis = { published = [...], measured = [...] }`.
fn mark_basis(kind: &Kind, settings: &mut Settings, raw: &Raw) -> Result<()> {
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
            for (_, setting) in settings.0.iter_mut().filter(|(key, setting)| is_meant(key, setting)) {
                Arc::make_mut(setting).basis =
                    if entry.key == "published" { Basis::Published } else { Basis::Measured };
            }
        }
    }
    Ok(())
}
