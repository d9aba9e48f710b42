//! A step's options once they are resolved, and how a kind reads them.

use super::raw::{Entry, Raw};
use crate::digest::Digest;
use crate::error::Place;
use crate::outcome::{Draws, Outcome};
use crate::statistics::extent;
use crate::text::label_key;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Where a setting came from, in rising priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// For `data`, the column of its table that tells the specimens apart. `None` if the step cannot tell.
    pub(crate) specimen_column: Option<String>,
}

impl Link {
    /// The range of the abscissa over which its records' laws were fitted.
    pub(crate) fn span(&self) -> (f64, f64) {
        extent(self.records.iter().filter_map(|record| record.outcome.span).flat_map(|(low, high)| [low, high]))
    }
}

/// A record's labels, each with its unit where that is known.
#[derive(Clone, Debug)]
pub(crate) struct Labelling {
    pub(crate) labels: Vec<(String, String)>,
    /// In kelvin, as it was measured.
    pub(crate) temperature: Option<f64>,
}

impl Labelling {
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.labels.iter().find(|(own, _)| label_key(own) == label_key(name)).map(|(_, label)| label.as_str())
    }
}

#[derive(Clone)]
pub(crate) struct Linked {
    pub(crate) labels: Labelling,
    pub(crate) name: String,
    /// Names the table that it was read from, whatever step read it.
    pub(crate) identity: Arc<str>,
    /// Stands for all that its outcome rests on.
    pub(crate) digest: Digest,
    pub(crate) outcome: Arc<Outcome>,
}

#[derive(Clone)]
pub(crate) enum Content {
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
    pub(crate) value: Content,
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
    pub(crate) fn new(value: Content, level: Level, basis: Basis, shown: String) -> Self {
        Self { value, level, basis, place: Place::default(), shown, step: None }
    }

    /// With the entries of a `lower` table that it does not have itself.
    fn over(&self, lower: &Self) -> Self {
        let [own, others] = [self, lower].map(|setting| match &setting.value {
            Content::Raw(raw) => raw.entries().unwrap_or_default(),
            _ => &[],
        });
        let kept = others.iter().filter(|other| own.iter().all(|entry| entry.key != other.key));
        let raw = Raw::from_entries(kept.chain(own).cloned().collect(), &self.place);
        Self { shown: raw.shown(), value: Content::Raw(raw), ..self.clone() }
    }

    pub(crate) fn number(&self) -> Option<&Number> {
        if let Content::Number(number) = &self.value { Some(number) } else { None }
    }
}

/// What these leave out in one place stays out, whatever another place adds.
pub(crate) const ADDING_UP: [&str; 3] = ["mark", "where", "unless"];

/// By option. A table's entries, and what a named step brings, are under `option.name`.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub(crate) by_key: BTreeMap<String, Arc<Setting>>,
}

impl Settings {
    pub(crate) fn get(&self, key: &str) -> Option<&Setting> {
        self.by_key.get(key).map(Arc::as_ref)
    }

    /// The settings under `option.`, by the rest of their keys.
    pub(crate) fn under<'a>(&'a self, option: &str) -> impl Iterator<Item = (&'a str, &'a Setting)> + use<'a> {
        let length = option.len() + 1;
        self.by_key
            .range(format!("{option}.")..format!("{option}/"))
            .map(move |(key, setting)| (&key[length..], setting.as_ref()))
    }

    /// Takes the setting unless one of higher priority stands. It replaces what an earlier one brought with it.
    pub(crate) fn offer(&mut self, key: &str, mut setting: Setting) {
        if let Some(standing) = self.get(key).filter(|_| ADDING_UP.contains(&key)) {
            setting = if standing.level > setting.level { standing.over(&setting) } else { setting.over(standing) };
        }
        if self.get(key).is_none_or(|standing| standing.level <= setting.level) {
            let brought: Vec<String> = self
                .under(key)
                .filter(|(_, other)| other.level < setting.level)
                .map(|(rest, _)| format!("{key}.{rest}"))
                .collect();
            self.by_key.retain(|key, _| !brought.contains(key));
            self.by_key.insert(key.into(), Arc::new(setting));
        }
    }

    pub(crate) fn overlay(&mut self, other: &Self) {
        other.by_key.iter().for_each(|(key, setting)| self.offer(key, Setting::clone(setting)));
    }

    pub(crate) fn number(&self, key: &str) -> Option<&Number> {
        self.get(key)?.number()
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = (&str, &Number)> {
        self.by_key.iter().filter_map(|(key, setting)| Some((key.as_str(), setting.number()?)))
    }

    /// An option that is kept as it was typed.
    pub(crate) fn raw(&self, key: &str) -> Option<&Raw> {
        if let Content::Raw(raw) = &self.get(key)?.value { Some(raw) } else { None }
    }

    /// The entries of such an option, if it is a table.
    pub(crate) fn entries(&self, key: &str) -> &[Entry] {
        self.raw(key).and_then(|raw| raw.entries().ok()).unwrap_or_default()
    }
}
