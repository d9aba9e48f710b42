//! A step's options once they are resolved, and how a kind reads them.

use super::Kind;
use super::estimate::Draws;
use super::options::{Domain, Form, Opt};
use super::outcome::Outcome;
use super::raw::Raw;
use crate::error::{Error, Place, Result};
use crate::signal::statistics::extent;
use crate::units::{self, Quantity};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where a setting came from, in rising priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Default,
    Step,
    Record,
    Study,
    Specimens,
    Override,
    /// Swept or calibrated.
    Varied,
}

/// What an input rests on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Basis {
    Assumed,
    Published,
    Measured,
    Fitted,
    Predicted,
    /// It only says what to read, or how.
    Choice,
}

#[derive(Clone)]
pub(crate) struct Number {
    pub(crate) value: f64,
    pub(crate) unit: String,
    pub(crate) draws: Option<Draws>,
    /// The fit or the typed option that the draws come from. Numbers with one source vary together.
    pub(crate) source: String,
    /// Whether its fit left a side of it open.
    pub(crate) is_open: bool,
}

impl Number {
    pub(crate) fn exact(value: f64, unit: &str) -> Self {
        Self { value, unit: unit.into(), draws: None, source: String::new(), is_open: false }
    }
}

/// The records of another step that an option names.
pub(crate) struct Link {
    pub(crate) reference: String,
    pub(crate) records: Vec<Linked>,
    /// The values of the step, or of the record or group picked.
    pub(crate) whole: Arc<Outcome>,
    /// Whether those values are a mean over several fits.
    pub(crate) is_mean: bool,
}

impl Link {
    /// The range of the abscissa over which its records' laws were fitted.
    pub(crate) fn span(&self) -> (f64, f64) {
        extent(self.records.iter().filter_map(|record| record.outcome.span).flat_map(|(low, high)| [low, high]))
    }
}

#[derive(Clone)]
pub(crate) struct Linked {
    pub(crate) name: String,
    /// Names the table that it was read from, whatever step read it.
    pub(crate) identity: Arc<str>,
    pub(crate) outcome: Arc<Outcome>,
}

#[derive(Clone)]
pub(crate) enum Value {
    Number(Number),
    Numbers(Vec<f64>),
    Text(String),
    Texts(Vec<String>),
    Flag(bool),
    /// Its meaning depends on the data, so it is read where it is used.
    Raw(Raw),
    Link(Arc<Link>),
}

#[derive(Clone)]
pub(crate) struct Setting {
    pub(crate) value: Value,
    pub(crate) level: Level,
    pub(crate) basis: Basis,
    pub(crate) place: Place,
    /// As typed, or the reference that it came by.
    pub(crate) shown: String,
    /// The step that it was taken from.
    pub(crate) step: Option<String>,
}

impl Setting {
    /// One that the program sets itself.
    pub(crate) fn new(value: Value, level: Level, basis: Basis, shown: String) -> Self {
        Self { value, level, basis, place: Place::default(), shown, step: None }
    }
}

/// By option. A table's entries, and what a named step brings, are under `option.name`.
#[derive(Clone, Default)]
pub(crate) struct Settings(pub(crate) BTreeMap<String, Arc<Setting>>);

impl Settings {
    pub(crate) fn get(&self, key: &str) -> Option<&Setting> {
        self.0.get(key).map(Arc::as_ref)
    }

    /// The settings under `option.`, by the rest of their keys.
    pub(crate) fn under<'a>(&'a self, option: &str) -> impl Iterator<Item = (&'a str, &'a Setting)> + use<'a> {
        let length = option.len() + 1;
        self.0
            .range(format!("{option}.")..format!("{option}/"))
            .map(move |(key, setting)| (&key[length..], setting.as_ref()))
    }

    /// Takes the setting unless one of higher priority stands. It replaces what an earlier one brought with it.
    pub(crate) fn offer(&mut self, key: &str, setting: Setting) {
        if self.get(key).is_none_or(|standing| standing.level <= setting.level) {
            let brought: Vec<String> = self
                .under(key)
                .filter(|(_, other)| other.level < setting.level)
                .map(|(rest, _)| format!("{key}.{rest}"))
                .collect();
            self.0.retain(|key, _| !brought.contains(key));
            self.0.insert(key.into(), Arc::new(setting));
        }
    }

    pub(crate) fn overlay(&mut self, other: &Self) {
        other.0.iter().for_each(|(key, setting)| self.offer(key, Setting::clone(setting)));
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = (&str, &Number)> {
        self.0.iter().filter_map(|(key, setting)| {
            if let Value::Number(number) = &setting.value { Some((key.as_str(), number)) } else { None }
        })
    }
}

/// What a kind reads its options from. A draw, or a trial of a calibration, only replaces numbers.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub(crate) kind: &'static Kind,
    pub(crate) settings: &'a Settings,
    pub(crate) replaced: &'a [(&'a str, f64)],
}

pub(crate) trait Readable: Sized {
    fn read(args: &Args, key: &str) -> Option<Self>;
}

impl Readable for f64 {
    fn read(args: &Args, key: &str) -> Option<Self> {
        args.number(key)
    }
}

impl Readable for usize {
    fn read(args: &Args, key: &str) -> Option<Self> {
        args.number(key).map(|number| number as usize)
    }
}

macro_rules! readable {
    ($($variant:ident: $type:ty),*) => {$(
        impl Readable for $type {
            fn read(args: &Args, key: &str) -> Option<Self> {
                if let Value::$variant(value) = &args.settings.get(key)?.value { Some(value.to_owned()) } else { None }
            }
        }
    )*};
}
readable!(Text: String, Texts: Vec<String>, Numbers: Vec<f64>, Flag: bool, Link: Arc<Link>);

impl<'a> Args<'a> {
    pub(crate) fn new(kind: &'static Kind, settings: &'a Settings) -> Self {
        Self { kind, settings, replaced: &[] }
    }

    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        let replaced = self.replaced.iter().find(|(name, _)| *name == key).map(|(_, number)| *number);
        replaced.or_else(|| {
            if let Value::Number(number) = &self.settings.get(key)?.value { Some(number.value) } else { None }
        })
    }

    /// A number whose unit was left open, in `unit`.
    pub(crate) fn number_in(&self, key: &str, unit: &str) -> Result<Option<f64>> {
        let Some((value, Setting { value: Value::Number(number), .. })) = self.number(key).zip(self.settings.get(key))
        else {
            return Ok(None);
        };
        let quantity = Quantity { value, uncertainty: 0.0, unit: number.unit.clone() };
        quantity.to(unit).map(|quantity| Some(quantity.value)).map_err(|error| self.blame(key, error))
    }

    /// An option of any dimension, in `unit`.
    pub(crate) fn quantity_in(&self, option: &Opt<f64>, unit: &str) -> Result<Option<f64>> {
        let is_known = self.optional(option).is_some_and(|number| !number.is_nan());
        if is_known { self.number_in(option.spec.name, unit) } else { Ok(None) }
    }

    pub(crate) fn optional<T: Readable>(&self, option: &Opt<T>) -> Option<T> {
        #[cfg(test)]
        super::tests::note_read(self.kind, &option.spec);
        T::read(self, option.spec.name)
    }

    pub(crate) fn get<T: Readable>(&self, option: &Opt<T>) -> Result<T> {
        self.optional(option).ok_or_else(|| missing(&option.spec))
    }

    /// The step that an option names, if it names one.
    pub(crate) fn link<T>(&self, option: &Opt<T>) -> Option<Arc<Link>> {
        Readable::read(self, option.spec.name)
    }

    pub(crate) fn level<T>(&self, option: &Opt<T>) -> Option<Level> {
        self.settings.get(option.spec.name).map(|setting| setting.level)
    }

    /// Of two options that say the same thing, whether the first has the say. Both at one priority are an error.
    pub(crate) fn prefers<A, B>(&self, first: &Opt<A>, second: &Opt<B>) -> Result<bool> {
        if self.level(first) == self.level(second) && self.level(first) > Some(Level::Step) {
            return Err(self
                .fault(second, format!("it cannot be given together with `{}`", first.spec.name))
                .remedy("Keep one of them."));
        }
        Ok(self.level(first).is_some() && self.level(first) >= self.level(second))
    }

    /// Two limits under `option.name`, in `unit`. With no unit to go by, in their own SI unit.
    pub(crate) fn limits(&self, option: &Opt<()>, name: &str, unit: Option<&str>) -> Result<Option<[f64; 2]>> {
        let key = format!("{}.{name}", option.spec.name);
        let Some(Setting { value: Value::Raw(raw), .. }) = self.settings.get(&key) else { return Ok(None) };
        let limit = |raw: &Raw, open: f64| match raw.text()?.trim() {
            "" | "inf" | "+inf" | "-inf" => Ok(open),
            text => Quantity::parse(text).and_then(|quantity| match unit {
                _ if quantity.value == 0.0 && quantity.unit.is_empty() => Ok(0.0),
                Some(unit) => Ok(quantity.to(unit)?.value),
                None => Ok(units::to_si(&quantity.unit)?.1.apply(quantity.value)),
            }),
        };
        let limits = match &raw.quantities()[..] {
            [low, high] => limit(low, f64::NEG_INFINITY).and_then(|low| Ok([low, limit(high, f64::INFINITY)?])),
            _ => Err(Error::new("expected two limits")
                .remedy("Write [\"0.1 s\", \"0.4 s\"], or on the command line \"time=0.1 s..0.4 s\".")),
        };
        let ordered = limits.and_then(|[low, high]| {
            if low < high { Ok(Some([low, high])) } else { Err(Error::new("the first limit must be below the second")) }
        });
        ordered.map_err(|error| self.blame(&key, error))
    }

    /// Points an error at the place where a setting was given.
    pub(crate) fn blame(&self, key: &str, error: Error) -> Error {
        error.about(&format!("`{key}`")).at(&self
            .settings
            .get(key)
            .map(|setting| setting.place.clone())
            .unwrap_or_default())
    }

    pub(crate) fn fault<T>(&self, option: &Opt<T>, message: impl Into<String>) -> Error {
        self.blame(option.spec.name, Error::new(message))
    }

    /// The range within which a key's number must stay.
    pub(crate) fn domain(&self, key: &str) -> Domain {
        match key.split_once('.') {
            Some(("fluid", name)) => super::fluid::domain(name),
            Some(_) => Domain::ANY,
            None => self.kind.option(key).map_or(Domain::ANY, |spec| spec.domain),
        }
    }
}

pub(crate) fn missing(spec: &super::options::Spec) -> Error {
    let example = match (spec.form, spec.unit()) {
        (Form::Choice(choices), _) => format!(" as one of {}", choices.join(", ")),
        (Form::Quantity(_) | Form::Allometric(_), Some(unit)) if !unit.is_empty() => {
            format!(" with a unit such as {unit}")
        }
        _ => String::new(),
    };
    let flag =
        if spec.name == "files" { "after the command".into() } else { format!("by --{}", spec.name.replace('_', "-")) };
    Error::new(format!("the option `{}` is needed", spec.name))
        .remedy(format!("{}. Give it{example}, in the study or {flag}.", spec.help))
}
