//! The study file as raw options, each with its line, and the overrides that change it.

use crate::error::{Error, Limit, Place, Result};
use crate::options::{Entry, Raw, Shape};
use crate::text::{BACKSLASHES, shorten};
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(crate) const STUDY_BYTES: Limit =
    Limit::new(1 << 20, "bytes in a study file", "Use globs for files and `specimens` for options per record.");

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) raw: Raw,
    /// The keys that `set` has replaced, as `step.option`.
    pub(super) overridden: Vec<String>,
    pub(crate) name: String,
}

impl Document {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { raw: read(path)?, overridden: Vec::new(), name })
    }

    pub(crate) fn of_text(text: &str, path: &Path) -> Result<Self> {
        let [name, file] = [path.file_stem(), path.file_name()].map(|own| own.unwrap_or_default().to_string_lossy());
        Ok(Self { raw: parse(&file, text.as_bytes())?, overridden: Vec::new(), name: name.into() })
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        Ok(Self { raw: parse("study", text.as_bytes())?, overridden: Vec::new(), name: "study".into() })
    }

    pub(crate) fn put(&mut self, keys: &[String], value: Raw) {
        put(&mut self.raw, keys, value);
    }

    /// A study of one step, named after its kind, with these top-level entries beside it.
    pub(crate) fn of_one_step(kind: &str, options: Vec<Entry>, top: Vec<Entry>) -> Self {
        let place = Place::default();
        let text = |key: &str, text: &str| Entry::new(key, Raw::from_text(text, &place));
        let table = |key: &str, entries: Vec<Entry>| Entry::new(key, Raw::from_entries(entries, &place));
        let step = table(kind, [vec![text("kind", kind)], options].concat());
        let raw = Raw::from_entries([vec![text("format", "1"), table("steps", vec![step])], top].concat(), &place);
        Self { raw, overridden: Vec::new(), name: kind.into() }
    }

    pub(crate) fn set(&mut self, assignment: &str) -> Result<()> {
        self.overridden.push(assign(&mut self.raw, assignment)?);
        Ok(())
    }

    pub(crate) fn has_step(&self, name: &str) -> bool {
        self.raw.get("steps").and_then(|steps| steps.get(name)).is_some()
    }
}

fn read(path: &Path) -> Result<Raw> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(STUDY_BYTES.most as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| {
        Error::new(format!("cannot be read: {error}"))
            .advice("Check the path. `anura init FILE...` writes a starter study.")
            .at(&Place::new(&name))
    })?;
    parse(&name, &bytes)
}

fn parse(name: &str, bytes: &[u8]) -> Result<Raw> {
    STUDY_BYTES.check(bytes.len()).map_err(|error| error.at(&Place::new(name)))?;
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let place = |span: Range<usize>| {
        let line = starts.partition_point(|&start| start <= span.start);
        let (start, end) = (starts[line - 1], starts.get(line).copied().unwrap_or(text.len()));
        Place::underlined(
            format!("{name}, line {line}"),
            text[start..end].trim_end(),
            span.start - start..span.end - start,
        )
    };
    let table = DeTable::parse(&text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let line = text[..text.floor_char_boundary(span.end)].lines().last().unwrap_or_default();
        let advice =
            if line.contains('\\') { BACKSLASHES } else { "Text and quantities are quoted, as in radius = \"1 mm\"." };
        Error::new(format!("this is not valid TOML: {}", error.message())).advice(advice).at(&place(span))
    })?;
    Ok(Raw { shape: table_shape(table.get_ref(), &place), place: Place::new(name) })
}

fn table_shape(table: &DeTable, place: &dyn Fn(Range<usize>) -> Place) -> Shape {
    Shape::Table(
        table
            .iter()
            .map(|(key, value)| Entry {
                key: key.get_ref().to_string(),
                key_place: place(key.span()),
                raw: raw(value, place),
            })
            .collect(),
    )
}

fn raw(value: &Spanned<DeValue>, place: &dyn Fn(Range<usize>) -> Place) -> Raw {
    let shape = match value.get_ref() {
        DeValue::String(text) => Shape::Text(text.to_string()),
        DeValue::Integer(number) => Shape::Text(
            u64::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.as_str().into(), |number| number.to_string()),
        ),
        DeValue::Float(number) => Shape::Text(number.as_str().into()),
        DeValue::Boolean(truth) => Shape::Text(truth.to_string()),
        DeValue::Datetime(time) => Shape::Text(time.to_string()),
        DeValue::Array(items) => Shape::List(items.iter().map(|item| raw(item, place)).collect()),
        DeValue::Table(table) => table_shape(table, place),
    };
    Raw { shape, place: place(value.span()) }
}

/// A value from the command line: a TOML list, table or string if it is one, and otherwise the text itself.
pub(crate) fn typed(text: &str, place: &Place) -> Raw {
    let toml = Some(text.trim())
        .filter(|text| text.starts_with(['[', '{', '"', '\'']))
        .and_then(|text| DeValue::parse(text).ok());
    toml.map_or_else(|| Raw::from_text(text, place), |value| raw(&value, &|_| place.clone()))
}

/// Applies `STEP.OPTION=VALUE`, `STEP.OPTION.NAME=VALUE` or `KEY=VALUE`, and returns `STEP.OPTION`.
fn assign(document: &mut Raw, assignment: &str) -> Result<String> {
    let place = Place::new(format!("--set {}", shorten(assignment)));
    let (path, value) = assignment.split_once('=').ok_or_else(|| {
        Error::new("expected STEP.OPTION=VALUE").advice("Write it as --set \"tissue.radius=2 mm\".").at(&place)
    })?;
    let mut keys: Vec<String> = path.trim().splitn(3, '.').map(str::to_string).collect();
    if keys.len() > 1 {
        let steps = document.get("steps").and_then(|steps| steps.entries().ok()).unwrap_or_default();
        if !steps.iter().any(|step| step.key == keys[0]) {
            return Err(Error::unknown("step", &keys[0], steps.iter().map(|step| &step.key)).at(&place));
        }
        keys[1] = keys[1].replace('-', "_");
        keys.insert(0, "steps".into());
    }
    put(document, &keys, typed(value, &place));
    Ok(keys.iter().skip(1).take(2).cloned().collect::<Vec<_>>().join("."))
}

fn put(target: &mut Raw, keys: &[String], value: Raw) {
    let Some((key, rest)) = keys.split_first() else {
        *target = value;
        return;
    };
    let mut entries = target.entries().unwrap_or_default().to_vec();
    let index = entries.iter().position(|entry| entry.key == *key).unwrap_or(entries.len());
    if index == entries.len() {
        entries.push(Entry::new(key, Raw::from_text("", &value.place)));
    }
    put(&mut entries[index].raw, rest, value);
    target.shape = Shape::Table(entries);
}
