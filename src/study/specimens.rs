//! A table with a row per file or record, whose other columns give options and labels.

use super::files::Files;
use super::names;
use super::resolve::Resolver;
use crate::error::{Error, Place, Result, counted, list};
use crate::ingest::{DecimalMark, Dialect, parse_number, split_unit};
use crate::steps::common::{ENCODING, FITTING, PREDICTING, RANGE, READING, SELECTING, SPECIMENS};
use crate::steps::options::{Form, Spec};
use crate::steps::outcome::{Code, Warning};
use crate::steps::raw::{Entry, Raw, Shape};
use crate::steps::settings::{Args, Level, Readable, Settings};
use std::collections::HashMap;

#[derive(Clone, Copy)]
enum Meaning {
    File,
    Record,
    /// The first or the last time to keep.
    Limit(usize),
    Option(&'static Spec),
    Label,
}

pub(super) struct Row {
    name: String,
    /// The options that it gives, already resolved.
    pub(super) settings: Result<Settings>,
    pub(super) labels: Vec<(String, String)>,
}

#[derive(Default)]
pub(super) struct Specimens {
    pub(super) paths: Vec<String>,
    rows: Vec<Row>,
    /// By file and record, either of which may be empty.
    index: HashMap<(String, String), Vec<usize>>,
}

impl Specimens {
    /// The step's table, after any that a `track` step brings.
    pub(super) fn load(args: &Args, files: &Files, resolver: &mut Resolver) -> Result<Self> {
        let mut specimens = Self {
            paths: String::read(args, "specimens.inherited").into_iter().chain(args.optional(&SPECIMENS)).collect(),
            ..Self::default()
        };
        specimens.paths.dedup();
        for path in specimens.paths.clone() {
            let dialect = Dialect { encoding: String::read(args, ENCODING.spec.name), decimal: None };
            let rows = files.read(&path, |source| source.text_rows(&dialect))?;
            specimens.add(&path, &rows, args, resolver)?;
        }
        Ok(specimens)
    }

    fn add(&mut self, path: &str, lines: &[(u32, Vec<String>)], args: &Args, resolver: &mut Resolver) -> Result<()> {
        let place = |line: u32, column: usize| Place::new(format!("{path}, line {line}, column {}", column + 1));
        let is_header = |(_, cells): &(u32, Vec<String>)| {
            cells.iter().any(|cell| ["file", "record"].contains(&cell.to_lowercase().as_str()))
        };
        let no_header = || {
            Error::new("a table of specimens needs a column `file` or `record`")
                .remedy("Add one, with each row's file name or record name.")
                .at(&Place::new(path))
        };
        let ((header_line, header), mut body) =
            lines[lines.iter().position(is_header).ok_or_else(no_header)?..].split_first().ok_or_else(no_header)?;
        let mut columns = Vec::new();
        for (position, cell) in header.iter().enumerate() {
            let (meaning, unit) = meaning(args, cell).map_err(|error| error.at(&place(*header_line, position)))?;
            columns.push((meaning, unit.map(str::to_string)));
        }
        let is_key = |meaning: &Meaning| matches!(meaning, Meaning::File | Meaning::Record);
        let is_units = |cells: &[String]| {
            cells.iter().zip(&columns).all(|(cell, (meaning, _))| {
                cell.is_empty()
                    || !is_key(meaning)
                        && split_unit(&format!("x ({})", cell.trim_matches(['[', ']', '(', ')']))).1.is_some()
            })
        };
        if let Some(((_, units), rest)) = body.split_first().filter(|((_, cells), _)| is_units(cells)) {
            columns
                .iter_mut()
                .zip(units)
                .filter(|(_, unit)| !unit.is_empty())
                .for_each(|((_, own), unit)| *own = Some(unit.trim_matches(['[', ']', '(', ')']).into()));
            body = rest;
        }
        let proves_comma = |cell: &String| {
            cell.contains(',')
                && !cell.contains('.')
                && parse_number(cell, None).is_some_and(|number| number.fract() != 0.0)
        };
        let mark = body.iter().flat_map(|(_, cells)| cells).any(proves_comma).then_some(DecimalMark::Comma);

        let (first, drawing) = (self.rows.len(), resolver.drawing.clone());
        for (line, cells) in body.iter().filter(|line| {
            line.1.iter().any(|cell| !cell.is_empty()) && !line.1[0].starts_with('#') && !is_header(line)
        }) {
            if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
                return Err(Error::new("this row has more cells than the header")
                    .remedy("Quote cells that hold the separator, such as a decimal comma.")
                    .at(&place(*line, columns.len())));
            }
            let (mut key, mut limits, mut options, mut labels) =
                ((String::new(), String::new()), [String::new(), String::new()], Vec::new(), Vec::new());
            for (position, (cell, (meaning, unit))) in
                cells.iter().zip(&columns).enumerate().filter(|(_, (cell, _))| !cell.is_empty())
            {
                match meaning {
                    Meaning::File => key.0 = cell.replace('\\', "/"),
                    Meaning::Record => key.1 = cell.clone(),
                    Meaning::Limit(side) => limits[*side] = with_unit(cell, unit.as_deref(), mark),
                    Meaning::Option(spec) => {
                        let raw = Raw::from_text(cell, &place(*line, position));
                        let parts =
                            if matches!(spec.form, Form::Quantities(_)) { raw.quantities() } else { vec![raw.clone()] };
                        let text = parts
                            .iter()
                            .map(|part| {
                                if matches!(spec.form, Form::Text) {
                                    part.shown()
                                } else {
                                    with_unit(&part.shown(), unit.as_deref(), mark)
                                }
                            })
                            .collect::<Vec<_>>()
                            .join("; ");
                        options.push((*spec, Raw::from_text(text, &raw.place)));
                    }
                    Meaning::Label => labels.push((header[position].clone(), cell.clone())),
                }
            }
            let place = place(*line, 0);
            if limits.iter().any(|limit| !limit.is_empty()) {
                let raw = Raw {
                    shape: Shape::List(limits.map(|limit| Raw::from_text(limit, &place)).to_vec()),
                    place: place.clone(),
                };
                options.push((
                    &RANGE.spec,
                    Raw {
                        shape: Shape::Table(vec![Entry { key: "time".into(), key_place: place.clone(), raw }]),
                        place: place.clone(),
                    },
                ));
            }
            let name = [key.0.as_str(), key.1.as_str()].join("/").trim_matches('/').to_string();
            let same = self.index.entry((names::key(&key.0), names::key(&key.1))).or_default();
            if name.is_empty() || same.last().is_some_and(|&row| row >= first) {
                let message = if name.is_empty() {
                    "this row names no file or record".into()
                } else {
                    format!("`{name}` has a second row")
                };
                return Err(Error::new(message).remedy("Give each file or record one row.").at(&place));
            }
            same.push(self.rows.len());
            resolver.drawing = drawing.of(&name);
            let mut settings = Settings::default();
            let applied = Error::gather(
                options
                    .iter()
                    .filter_map(|(spec, raw)| resolver.apply(&mut settings, spec, raw, Level::Specimens).err()),
            );
            self.rows.push(Row { name, settings: applied.map(|()| settings), labels });
        }
        resolver.drawing = drawing;
        Ok(())
    }

    /// The indices of the rows for a record, the more particular last. A file may be named by its stem or its path.
    pub(super) fn rows_for(&self, path: &str, parts: &[String]) -> Vec<usize> {
        if self.rows.is_empty() {
            return Vec::new();
        }
        let folders: Vec<&str> = path.split(['/', '\\']).collect();
        let endings = (0..folders.len()).rev().map(|first| folders[first..].join("/"));
        let files: Vec<String> =
            [String::new()]
                .into_iter()
                .chain(endings.flat_map(|ending| {
                    [ending.rsplit_once('.').map_or(ending.clone(), |(stem, _)| stem.into()), ending]
                }))
                .collect();
        let keys = [String::new()]
            .into_iter()
            .chain(names::runs(parts))
            .flat_map(|record| files.iter().map(move |file| (names::key(file), names::key(&record))));
        let mut rows: Vec<usize> = keys.filter_map(|key| self.index.get(&key)).flatten().copied().collect();
        rows.dedup();
        rows
    }

    pub(super) fn row(&self, index: usize) -> &Row {
        &self.rows[index]
    }

    /// Warns of rows that match nothing and of records without a row, either of which is often a slip.
    pub(super) fn mismatches(&self, used: &std::collections::HashSet<usize>, without_row: &[&str]) -> Vec<Warning> {
        let unused: Vec<&String> =
            self.rows.iter().enumerate().filter(|(index, _)| !used.contains(index)).map(|(_, row)| &row.name).collect();
        let findings = [
            (!unused.is_empty())
                .then(|| format!("`specimens` has {} for no record: {}", counted(unused.len(), "row"), list(&unused))),
            (!self.paths.is_empty() && !without_row.is_empty())
                .then(|| format!("`specimens` has no row for {}", list(without_row))),
        ];
        findings
            .into_iter()
            .flatten()
            .map(|finding| Warning::new(Code::Specimens, finding, "Check the spelling of the names."))
            .collect()
    }
}

/// What a header's cell stands for, and its unit.
fn meaning<'a>(args: &Args, cell: &'a str) -> Result<(Meaning, Option<&'a str>)> {
    let plain = |name: &str| name.trim().to_lowercase().replace([' ', '-'], "_");
    let is_for_step = |spec: &Spec| {
        [READING, SELECTING, FITTING, PREDICTING].iter().copied().flatten().any(|shared| shared.name == spec.name)
    };
    let options: Vec<&Spec> = args
        .kind
        .options
        .iter()
        .copied()
        .flatten()
        .filter(|spec| !is_for_step(spec) && !matches!(spec.form, Form::Step(..) | Form::Flag))
        .collect();
    let (name, unit) =
        if options.iter().any(|spec| spec.name == plain(cell)) { (cell, None) } else { split_unit(cell) };
    let name = plain(name);
    let meaning = match name.as_str() {
        "file" => Meaning::File,
        "record" => Meaning::Record,
        "from" if args.kind.reader().is_some() => Meaning::Limit(0),
        "to" if args.kind.reader().is_some() => Meaning::Limit(1),
        _ => options.iter().find(|spec| spec.name == name).map_or(Meaning::Label, |spec| Meaning::Option(spec)),
    };
    let is_near = |option: &&str| {
        strsim::damerau_levenshtein(&crate::error::shorten(&name), option) <= if option.len() >= 8 { 2 } else { 1 }
    };
    match options
        .iter()
        .map(|spec| spec.name)
        .chain(unit.map(|_| "from"))
        .find(is_near)
        .filter(|_| matches!(meaning, Meaning::Label))
    {
        Some(option) => Err(Error::new(format!(
            "the column `{cell}` is nearly the option `{option}`, and would be taken for a label"
        ))
        .remedy(format!("Write `{option}`, or give the label a more different name."))),
        None => Ok((meaning, unit)),
    }
}

/// A cell as an option would be typed: a bare number takes its column's unit.
fn with_unit(cell: &str, unit: Option<&str>, mark: Option<DecimalMark>) -> String {
    let number = parse_number(cell, mark).map_or(cell.to_string(), |number| number.to_string());
    let is_bare = crate::units::Quantity::parse(&number).is_ok_and(|quantity| quantity.unit.is_empty());
    unit.filter(|_| is_bare).map_or(number.clone(), |unit| format!("{number} {unit}"))
}
