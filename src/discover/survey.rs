//! What was understood of a file: its tables, columns, units and roles, and the kinds that can use them.

use crate::error::{Error, Place, Result};
use crate::ingest::{Axis, BOUND_SIGNS, Dialect, Input, Map, Source, axes, limits};
use crate::kinds::Kind;
use crate::kinds::suited::suited_kinds;
use crate::protocol::{Movement, Phase, PhaseKind};
use crate::recording::PASSED_OVER;
use crate::recording::{
    ColumnView, Guess, Part, PointMovements, Prepared, ReadingOptions, Recording, chosen_pixels, prepare, prepare_pixel,
};
use crate::role;
use crate::statistics::{Bounded, extent};
use crate::text::counted;
use crate::units::display;
use crate::warning::{Code, Warning};
use serde::Serialize;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

#[derive(Serialize)]
pub(crate) struct Survey {
    pub(crate) file: String,
    pub(crate) sha256: String,
    pub(crate) tables: Vec<TableSurvey>,
    /// What `where` and `unless` have left out, the sheets and variables that hold no table, and how much of a map is shown.
    pub(crate) left_out: Vec<String>,
    /// Why each pixel of a map that is missing from the tables could not be read.
    pub(crate) unread: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct TableSurvey {
    #[serde(skip)]
    pub(crate) part: Part,
    /// In the file, from 1.
    pub(crate) number: usize,
    pub(crate) name: String,
    /// What its rows have in the columns that split the table.
    pub(crate) label: Option<String>,
    pub(crate) rows: usize,
    pub(crate) first_line: u32,
    pub(crate) last_line: u32,
    /// The runs of lines that are no data, each as its first and last.
    pub(crate) header_lines: Vec<[u32; 2]>,
    pub(crate) footer_lines: Vec<[u32; 2]>,
    /// Lines that could have been rows, and are left out.
    pub(crate) dropped_lines: Vec<u32>,
    /// The runs of lines that `mark` skips.
    pub(crate) skipped_lines: Vec<[u32; 2]>,
    pub(crate) hidden: bool,
    pub(crate) columns: Vec<ColumnSurvey>,
    pub(crate) points: Vec<String>,
    /// The labels by which a kind parts it into records unasked, as it does several tracks.
    pub(crate) records: Vec<String>,
    /// The options that the file's header gives.
    pub(crate) options: std::collections::BTreeMap<&'static str, String>,
    pub(crate) phases: Vec<PhaseSurvey>,
    pub(crate) guesses: Vec<Guess>,
    pub(crate) kinds: Vec<&'static str>,
}

#[derive(Serialize)]
pub(crate) struct PhaseSurvey {
    pub(crate) number: usize,
    pub(crate) phase: &'static str,
    /// These three count only what is in this table.
    pub(crate) rows: usize,
    pub(crate) first_line: u32,
    pub(crate) last_line: u32,
    pub(crate) controlled: String,
    pub(crate) evidence: String,
    pub(crate) labels: std::collections::BTreeMap<String, String>,
}

fn of_phase(part: &Part, (phase, rows): &(&Phase, Range<usize>)) -> PhaseSurvey {
    let against =
        phase.contradicted.as_ref().map(|title| format!(", though the title says “{title}”")).unwrap_or_default();
    PhaseSurvey {
        number: phase.number,
        phase: phase.kind.name(),
        rows: rows.len(),
        first_line: part.lines()[rows.start],
        last_line: part.lines()[rows.end - 1],
        controlled: phase.controlled(),
        evidence: format!("{}{against}", phase.evidence),
        labels: phase.labels().into_iter().collect(),
    }
}

/// A track's phases, numbered as `cycle` counts them.
fn of_movements(found: &PointMovements) -> Vec<PhaseSurvey> {
    let speed = |speed: f64| display::quantity_to_digits(speed, "m/s", 3);
    let of_movement = |(movement, number): (&Movement, usize)| {
        let [first_line, last_line] = found.footage.lines_of(movement.rows.clone());
        let edge = |word: &str, time: Option<Bounded>, unseen: &str| match time {
            Some(time) => found.is_timed.then(|| format!("{word} {}", display::quantity_to_digits(time.value, "s", 4))),
            None => Some(unseen.to_string()),
        };
        let is_known = found.is_timed && found.is_scaled;
        let parts = [
            Some(format!("`{}`", found.point)).filter(|_| found.point != "1"),
            edge("from", movement.onset, "under way"),
            edge("to", movement.end, "and unfinished"),
            is_known.then(|| format!("at up to {}", speed(movement.peak_speed))),
        ];
        PhaseSurvey {
            number,
            phase: PhaseKind::Movement.name(),
            rows: movement.rows.len(),
            first_line,
            last_line,
            controlled: Vec::from_iter(parts.into_iter().flatten()).join(" "),
            evidence: match movement.level {
                Some(level) if is_known => format!("it is faster than {}", speed(level)),
                Some(level) => {
                    format!("it is above {} of its peak speed", display::percent(level / movement.peak_speed))
                }
                None => "`mark` says so".into(),
            },
            labels: Default::default(),
        }
    };
    found.movements.iter().zip(1..).map(of_movement).collect()
}

#[derive(Serialize)]
pub(crate) struct ColumnSurvey {
    pub(crate) name: String,
    pub(crate) number: usize,
    pub(crate) unit: Option<String>,
    pub(crate) owner: Option<String>,
    pub(crate) roles: Vec<&'static str>,
    /// How many cells hold a number, and the extremes as the file writes them.
    pub(crate) numbers: usize,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    /// Why the column could not be used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<String>,
}

/// So many of a map's pixels show what it is like.
pub(crate) const FEW_PIXELS: usize = 4;

/// The topic of the note on a pixel that cannot be read.
const UNREAD: &str = "unread pixel";

/// The first `most` of the pixels that are asked for, and a note on the map.
fn of_map(map: &Map, options: &Arc<ReadingOptions>, most: usize) -> Result<Prepared> {
    let (mut all, mut cells, mut faults) = (Prepared::default(), 0, Vec::new());
    let chosen = chosen_pixels(map, options)?;
    for &index in chosen.iter().take(most) {
        match prepare_pixel(map, index, options) {
            Ok(own) => {
                let parts = own.recordings.iter().flat_map(|recording| &recording.parts);
                cells += parts.map(|part| part.rows() * part.columns().count()).sum::<usize>();
                limits::CELLS.check(cells)?;
                all.recordings.extend(own.recordings);
                all.warnings.extend(own.warnings);
            }
            Err(error) => faults.push((map.name(index), error)),
        }
    }
    if let Some((_, error)) = faults.first().filter(|_| all.recordings.is_empty()) {
        return Err(error.clone());
    }
    let shown = (chosen.len() > most).then(|| format!(", of which the first {most} are shown; `table` names others"));
    let finding = format!("a map of {}{}", counted(map.count(), "pixel"), shown.unwrap_or_default());
    all.warnings.push(Warning::note(Code::Method, finding).on(PASSED_OVER));
    let unread = |(name, error): (String, Error)| Warning::note(Code::Method, format!("{name}: {error}")).on(UNREAD);
    all.warnings.extend(faults.into_iter().map(unread));
    Ok(all)
}

/// A file's recordings, with its SHA-256. Of a map they are those of the first `most_pixels`.
pub(super) fn prepared(
    (folder, path): (&Path, &str),
    dialect: &Dialect,
    options: &Arc<ReadingOptions>,
    most_pixels: usize,
) -> Result<(Prepared, String)> {
    let source = Source::read(&folder.join(path), path)?;
    if let Some(map) = source.map() {
        return Ok((of_map(&map, options, most_pixels).map_err(|error| error.at(&Place::new(path)))?, source.sha256()));
    }
    let (tables, sha256) = rayon::join(|| source.tables(dialect), || source.sha256());
    let prepared = prepare(&tables?, options).map_err(|error| error.at(&Place::new(path)))?;
    match prepared.unsplit.first().filter(|_| prepared.recordings.is_empty()) {
        Some((_, error)) => Err(error.clone()),
        None => Ok((prepared, sha256)),
    }
}

/// Of the file at `path`, as seen from `folder`.
pub(crate) fn survey(
    (folder, path): (&Path, &str),
    dialect: &Dialect,
    options: &Arc<ReadingOptions>,
    most_pixels: usize,
) -> Result<Survey> {
    let (prepared, sha256) = prepared((folder, path), dialect, options, most_pixels)?;
    let recordings = prepared.recordings.iter().chain(prepared.unsplit.iter().map(|(recording, _)| recording));
    let mut tables = Vec::new();
    for recording in recordings {
        let found = recording.phases_by_part().into_iter().zip(suited_kinds(recording)).enumerate();
        let asked = found.filter(|(index, _)| options.tables.is_none() || recording.parts[*index].is_asked_for());
        tables.extend(asked.map(|(index, (phases, kinds))| of_part(recording, index, &phases, &kinds)));
    }
    tables.sort_by_key(|table| (table.number, table.part.rank));
    let left_out = prepared
        .warnings
        .iter()
        .filter(|warning| warning.left_out.is_some() || warning.topic.as_deref() == Some(PASSED_OVER))
        .map(|own| own.finding.clone());
    let by_label =
        options.filters.iter().zip(&prepared.matched).filter(|(_, rows)| rows.is_none()).map(|(filter, _)| {
            format!(
                "`{}` is no column, so a step takes it as a label, and drops the records where {}",
                filter.name,
                filter.reason()
            )
        });
    let unread = prepared.warnings.iter().filter(|own| own.is_on(UNREAD)).map(|own| own.finding.clone()).collect();
    Ok(Survey { file: path.into(), sha256, tables, left_out: left_out.chain(by_label).collect(), unread })
}

fn of_column(
    part: &Part,
    column: &ColumnView,
    axis: Option<Axis>,
    mut roles: Vec<&'static str>,
    is_track: bool,
) -> ColumnSurvey {
    let cells = column.cells();
    let numbers = cells.numbers.iter().copied().filter(|number| number.is_finite());
    let (min, max) = extent(numbers.clone());
    roles.splice(0..0, axis.filter(|_| is_track).map(|axis| axis.role.name));
    let is_coordinate = |name: &str| role::COORDINATES.iter().any(|role| role.name == name);
    roles.retain(|&name| {
        if is_track { name != role::DISPLACEMENT.name } else { !is_coordinate(name) || column.name().len() == 1 }
    });
    roles.dedup();
    let has_bounds = || (0..part.rows()).filter_map(|row| cells.word(row)).all(|word| word.starts_with(BOUND_SIGNS));
    let fault = if column.is_text() || has_bounds() { column.sound().err() } else { column.bare().err() };
    let [min, max] = [min, max].map(|limit| Some(limit).filter(|limit| limit.is_finite()));
    ColumnSurvey {
        name: column.name().into(),
        number: column.position() + 1,
        unit: column.unit.clone(),
        owner: cells.heading.owner.clone(),
        roles,
        numbers: numbers.count(),
        min,
        max,
        fault: fault.map(|error| error.to_string()),
    }
}

fn of_part(recording: &Recording, index: usize, phases: &[(&Phase, Range<usize>)], kinds: &[&Kind]) -> TableSurvey {
    let (part, table) = (&recording.parts[index], recording.parts[index].table());
    let is_track = kinds.iter().any(|kind| role::COORDINATES.iter().all(|own| kind.roles().contains(own)));
    let runs = table.surroundings.iter().map(|run| [*run.start(), *run.end()]);
    let (header_lines, footer_lines) = runs.partition(|[first, _]| Some(first) < table.lines.last());
    let splitting = kinds.iter().find_map(|kind| part.find(kind.reading().splits_by?).ok()?);
    let columns = part.columns_as_given().into_iter().zip(axes(table).into_iter().zip(part.roles_by_column()));
    let records = splitting.map(|column| part.labels_in(&column)).filter(|labels| labels.len() > 1).unwrap_or_default();
    let mut guesses = recording.guesses(index, phases.iter().map(|(phase, _)| *phase), is_track);
    let found = (is_track && records.is_empty()).then(|| recording.movements(index));
    guesses.extend(found.as_ref().and_then(Guess::of_movements));
    TableSurvey {
        part: part.clone(),
        number: part.origin + 1,
        name: table.name.clone(),
        label: recording.label.clone(),
        header_lines,
        footer_lines,
        dropped_lines: table.left_out.iter().map(|(line, _)| *line).collect(),
        skipped_lines: part.skipped_lines(),
        hidden: table.is_hidden,
        rows: table.rows(),
        first_line: table.lines.iter().copied().min().unwrap_or(0),
        last_line: table.lines.iter().copied().max().unwrap_or(0),
        columns: columns
            .filter(|(column, _)| !column.cells().heading.written.is_empty() || !column.is_empty())
            .map(|(column, (axis, roles))| of_column(part, &column, axis, roles, is_track))
            .collect(),
        points: part.all_points().into_iter().flatten().filter(|_| is_track).map(|point| point.name).collect(),
        records,
        options: table.options.iter().cloned().chain(part.shown_dimensions()).collect(),
        phases: match found {
            Some(Ok(found)) => of_movements(&found),
            _ => phases.iter().map(|phase| of_phase(part, phase)).collect(),
        },
        guesses,
        kinds: kinds.iter().map(|kind| kind.name).collect(),
    }
}
