//! An option as it was typed, in a study file or on the command line, before its kind gives it a meaning.

use crate::error::{Error, Place, Result};
use std::hash::{Hash, Hasher};

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// Numbers and booleans too, since flags have only text.
    Text(String),
    List(Vec<Raw>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Raw {
    pub(crate) shape: Shape,
    pub(crate) place: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) key_place: Place,
    pub(crate) raw: Raw,
}

/// By what it says, wherever that stands.
impl Hash for Raw {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        std::mem::discriminant(&self.shape).hash(hasher);
        match &self.shape {
            Shape::Text(text) => text.hash(hasher),
            Shape::List(items) => items.hash(hasher),
            Shape::Table(entries) => Vec::from_iter(entries.iter().map(|entry| (&entry.key, &entry.raw))).hash(hasher),
        }
    }
}

impl Entry {
    /// One whose key stands where its value does.
    pub(crate) fn new(key: &str, raw: Raw) -> Self {
        Self { key: key.into(), key_place: raw.place.clone(), raw }
    }
}

impl Raw {
    pub(crate) fn from_text(text: impl Into<String>, place: &Place) -> Self {
        Self { shape: Shape::Text(text.into()), place: place.clone() }
    }

    pub(crate) fn from_entries(entries: Vec<Entry>, place: &Place) -> Self {
        Self { shape: Shape::Table(entries), place: place.clone() }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(&self.place)
    }

    pub(crate) fn text(&self) -> Result<&str> {
        match &self.shape {
            Shape::Text(text) => Ok(text),
            _ => Err(self.error("expected a single value, not a list or a table")),
        }
    }

    /// As a study file would have it. Whole numbers need no quotes there.
    pub(crate) fn as_toml(&self) -> toml::Value {
        match &self.shape {
            Shape::Text(text) => {
                let whole = text.parse::<u32>().ok().filter(|own| own.to_string() == *text);
                whole.map_or(text.as_str().into(), toml::Value::from)
            }
            Shape::List(items) => items.iter().map(Self::as_toml).collect::<Vec<_>>().into(),
            Shape::Table(entries) => {
                toml::Table::from_iter(entries.iter().map(|own| (own.key.clone(), own.raw.as_toml()))).into()
            }
        }
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        self.text()?.trim().to_lowercase().parse().map_err(|_| self.error("expected true or false"))
    }

    pub(crate) fn integer(&self, least: u64, most: u64) -> Result<u64> {
        let number = self.text()?.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.error(format!("expected a whole number from {least} to {most}")))
    }

    pub(crate) fn entries(&self) -> Result<&[Entry]> {
        match &self.shape {
            Shape::Table(entries) => Ok(entries),
            _ => Err(self
                .error("expected a table")
                .advice("Write it as { name = value }, or on the command line as name=value.")),
        }
    }

    /// The entries of a table whose keys must all be `known`.
    pub(crate) fn known_entries(&self, known: &[&str]) -> Result<&[Entry]> {
        let unknown = self.entries()?.iter().filter(|entry| !known.contains(&entry.key.as_str()));
        Error::gather(unknown.map(|entry| Error::unknown("key", &entry.key, known).at(&entry.key_place)))?;
        self.entries()
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Raw> {
        self.entries().ok()?.iter().find(|entry| entry.key == key).map(|entry| &entry.raw)
    }

    /// Every single value in it, however deep in tables.
    pub(crate) fn texts(&self) -> Vec<&Self> {
        self.entries().map_or_else(
            |_| self.items().iter().collect(),
            |entries| entries.iter().flat_map(|entry| entry.raw.texts()).collect(),
        )
    }

    /// A list's items. Anything else is a list of one.
    pub(crate) fn items(&self) -> &[Raw] {
        if let Shape::List(items) = &self.shape { items } else { std::slice::from_ref(self) }
    }

    /// A list of quantities, flattened. As text they are set apart by `..`, `;` or commas.
    pub(crate) fn quantities(&self) -> Vec<Raw> {
        match &self.shape {
            Shape::Text(text) => {
                let separator = ["..", ";", ", "].into_iter().find(|separator| text.contains(separator)).unwrap_or(",");
                text.trim()
                    .trim_matches(['[', ']'])
                    .split(separator)
                    .map(|part| Self::from_text(part.trim(), &self.place))
                    .collect()
            }
            Shape::List(items) => items
                .iter()
                .flat_map(|item| if item.text().is_ok() { vec![item.clone()] } else { item.quantities() })
                .collect(),
            Shape::Table(_) => vec![self.clone()],
        }
    }

    /// As the results list it.
    pub(crate) fn shown(&self) -> String {
        match &self.shape {
            Shape::Text(text) => text.clone(),
            Shape::List(items) => items.iter().map(Self::shown).collect::<Vec<_>>().join(", "),
            Shape::Table(entries) => entries
                .iter()
                .map(|entry| format!("{} = {}", entry.key, entry.raw.shown()))
                .collect::<Vec<_>>()
                .join("; "),
        }
    }
}
