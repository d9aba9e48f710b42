//! Guesses what was measured in a file, and which options the step would need.

use super::survey::{FEW_PIXELS, prepared};
use crate::error::{Error, Place, Result};
use crate::ingest::Dialect;
use crate::ingest::vocabulary::row_key;
use crate::kinds::base::{DraftLine, View};
use crate::kinds::suited::likely_kinds;
use crate::kinds::{FOR_ANY_CURVE, Kind};
use crate::options::common::{FRAME_COMPLIANCE, SPRING_CONSTANT};
use crate::options::{Args, Entry, Settings};
use crate::recording::{ColumnView, Part, Prepared, ReadingOptions, Recording, likely_split};
use crate::role::{COORDINATES, FORCE, Role};
use crate::text::list;
use crate::units;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// A step's kind, and its lines after `files`.
pub(super) type Draft = (&'static str, Vec<String>);

/// The reading options as they were typed, and what they say.
pub(crate) struct Told<'a> {
    pub(crate) entries: &'a [Entry],
    pub(crate) dialect: Dialect,
    pub(crate) options: Arc<ReadingOptions>,
}

pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn written(line: DraftLine, is_told: impl Fn(&str) -> bool) -> Option<String> {
    let (comment, options) = match line {
        DraftLine::Set(name, value) => return Some(format!("{name} = {}", quoted(&value))),
        DraftLine::Remark(text) => return Some(format!("# {text}")),
        DraftLine::FillIn(what, options) => (format!("FILL IN {what}"), options),
        DraftLine::Optional(what, options) => (what.into(), options),
    };
    let lines = options
        .iter()
        .filter(|(name, _)| !is_told(name))
        .map(|(name, value)| format!("\n# {name} = {}", quoted(value)));
    Some(String::from_iter(lines)).filter(|lines| !lines.is_empty()).map(|lines| format!("# {comment}:{lines}"))
}

/// The file's tests, each with the column that is likely to split it. A table of several records is judged by its first.
pub(super) fn judged(
    file: &Prepared,
    options: &ReadingOptions,
) -> impl Iterator<Item = (Arc<Recording>, Option<String>)> {
    file.recordings.iter().filter(|recording| recording.parts.iter().any(Part::is_asked_for)).map(|recording| {
        let split = recording.parts.iter().find_map(likely_split).filter(|_| options.splitting.column.is_none());
        let first = split.as_ref().and_then(|column| recording.first_by(column));
        (first.map_or(recording.clone(), Arc::new), split)
    })
}

/// What the kind would have in a step that reads this part.
pub(super) fn draft_lines(
    view: &View,
    kind: &'static Kind,
    split: Option<&str>,
) -> impl Iterator<Item = DraftLine> + use<> {
    // Where a record is a whole group, a column of labels is more likely to name its specimens.
    let split = split.filter(|_| kind.reading().replicates).map(|column| DraftLine::Set("split_by", column.into()));
    split.into_iter().chain(kind.reader().map(|reader| (reader.draft)(view)).unwrap_or_default())
}

/// A draft for each kind of measurement in a file.
pub(super) fn drafts(path: &str, told: &Told) -> Result<Vec<Draft>> {
    let (file, _) = prepared((Path::new(""), path), &told.dialect, &told.options, FEW_PIXELS)?;
    let (mut drafts, mut kinds) = (Vec::new(), HashSet::new());
    for (judged, split) in judged(&file, &told.options) {
        let likely = likely_kinds(&judged).into_iter().filter(|(kind, _)| kinds.insert(kind.name));
        drafts.extend(likely.map(|(kind, index)| (kind, lines(kind, &judged, index, split.as_deref(), told))));
    }
    let parts = Vec::from_iter(
        file.recordings.iter().flat_map(|recording| &recording.parts).filter(|part| part.is_asked_for()),
    );
    if let Some(part) = parts.iter().max_by_key(|part| part.rows()).filter(|_| drafts.is_empty()) {
        let has_others = told.options.tables.is_none() && parts.iter().any(|other| other.origin != part.origin);
        let lines = plain_curve(part, has_others).map_err(|error| error.at(&Place::new(path)))?;
        drafts.push((FOR_ANY_CURVE, lines));
    }
    let with_told = |(kind, lines): (&Kind, Vec<String>)| {
        let own = told.entries.iter().filter(|entry| {
            let is_of_probe = [FRAME_COMPLIANCE, SPRING_CONSTANT].iter().any(|option| option.spec.name == entry.key);
            kind.option(&entry.key).is_some() && (!is_of_probe || kind.roles().contains(&FORCE))
        });
        (kind.name, own.map(|entry| format!("{} = {}", entry.key, entry.raw.as_toml())).chain(lines).collect())
    };
    Ok(drafts.into_iter().map(with_told).collect())
}

/// For a table of no known measurement: two of its columns, or its only one, as a curve to draw.
fn plain_curve(part: &Part, has_others: bool) -> Result<Vec<String>> {
    if part.columns().any(|column| row_key(column.name()).is_some()) {
        return Err(Error::new("this is a table of specimens").advice("Name it in a step, as `specimens`."));
    }
    let sound = Vec::from_iter(part.columns().filter(|column| !column.is_empty() && column.in_own_si().is_ok()));
    let named = |column: &ColumnView| quoted(&column.unique_name());
    let columns = match &sound[..] {
        [x, y, ..] => format!("columns = {{ x = {}, y = {} }}", named(x), named(y)),
        [y] => format!("columns = {{ y = {} }}", named(y)),
        [] => {
            return Err(
                Error::new("it has no column of numbers").advice("See what was understood with `anura inspect`.")
            );
        }
    };
    let mut lines = vec![
        "# The columns do not say what was measured. To fit it, make this a `power-law` or a `curve`.".into(),
        format!("# The columns of numbers are {}.", list(sound.iter().map(ColumnView::title))),
    ];
    lines.extend(part.options().columns.is_empty().then_some(columns));
    lines.extend(has_others.then(|| format!("table = {}", quoted(part.name()))));
    Ok(lines)
}

fn lines(kind: &'static Kind, recording: &Recording, index: usize, split: Option<&str>, told: &Told) -> Vec<String> {
    let settings = Settings::default();
    let view = View::new(recording, index, Args::new(kind, &settings));
    let own = draft_lines(&view, kind, split);
    let mut lines =
        Vec::from_iter(own.filter_map(|line| written(line, |name| told.entries.iter().any(|entry| entry.key == name))));
    let entry = |&role: &Role| {
        let column = view.part.find(role).ok()?.filter(|column| column.conversion(role).is_err())?;
        let unit = units::usual(column.unit.as_deref(), role.unit?)[0];
        Some(format!("{} = {}", role.name, quoted(&format!("{} [{unit}]", column.unique_name()))))
    };
    // A track's lengths are settled by `scale`.
    let unitless = Vec::from_iter(kind.roles().iter().filter(|role| !COORDINATES.contains(role)).filter_map(entry));
    lines.extend(
        unitless.first().map(|_| format!("# FILL IN the true units:\n# columns = {{ {} }}", unitless.join(", "))),
    );
    lines
}
