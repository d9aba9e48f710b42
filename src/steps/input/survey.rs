//! What was understood of a file: its tables, columns, units and roles, and the kinds that can use them.

use super::view::TableView;
use crate::error::Result;
use crate::ingest::points::point_and_role;
use crate::ingest::roles::Chosen;
use crate::ingest::vocabulary::{DISPLACEMENT, FORCE, SHEAR_RATE, STORAGE_MODULUS, STRESS, TORQUE};
use crate::ingest::{BOUND_SIGNS, Column, Dialect, Source, Table, points};
use crate::statistics::extent;
use crate::steps::options::{Args, Settings};
use crate::steps::{Kind, kinds};
use serde::Serialize;
use std::path::Path;

/// A rheometer's gap that changes by less than this share is being held.
const FIXED_GAP: f64 = 0.01;

#[derive(Serialize)]
pub(crate) struct Survey {
    pub(crate) file: String,
    pub(crate) sha256: String,
    pub(crate) tables: Vec<TableSurvey>,
}

#[derive(Serialize)]
pub(crate) struct TableSurvey {
    pub(crate) name: String,
    pub(crate) rows: usize,
    pub(crate) first_line: u32,
    pub(crate) last_line: u32,
    pub(crate) columns: Vec<ColumnSurvey>,
    pub(crate) points: Vec<String>,
    /// The options that the file's header gives.
    pub(crate) options: std::collections::BTreeMap<&'static str, String>,
    pub(crate) kinds: Vec<&'static str>,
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

pub(crate) fn survey(path: &str, dialect: &Dialect) -> Result<Survey> {
    let source = Source::read(Path::new(path), path)?;
    let tables = source.tables(dialect)?;
    Ok(Survey {
        file: path.into(),
        sha256: source.sha256(),
        tables: tables.iter().map(|table| of_table(table, tables.len() == 1)).collect(),
    })
}

/// The kinds that would take the table with no options about its columns.
pub(crate) fn suited_kinds(table: &Table, is_alone: bool) -> Vec<&'static str> {
    let settings = Settings::default();
    let suits = |kind: &&'static Kind| {
        kind.reader()
            .is_some_and(|reader| (reader.suits)(&TableView::new(table, Args::new(kind, &settings), is_alone)).is_ok())
    };
    let mut names: Vec<&str> = kinds::ALL.iter().copied().filter(suits).map(|kind| kind.name).collect();
    // Any table with a time would pass for slip times, one with a displacement for a track, and a rheometer's fixed
    // gap and normal force for an indentation.
    let view = TableView::new(table, Args::new(kinds::ALL[0], &settings), is_alone);
    let is_instrument =
        [FORCE, STRESS, TORQUE, SHEAR_RATE, STORAGE_MODULUS].into_iter().any(|role| view.roles().has(role));
    let (least, most) = extent(view.roles().numbers(DISPLACEMENT).unwrap_or_default());
    let is_fixed = view.roles().has(TORQUE) && most - least < FIXED_GAP * most.abs();
    let is_sampled = is_instrument || names.contains(&"track");
    names.retain(|&name| match name {
        "slip-times" => !is_sampled,
        "track" | "sinusoid" | "drag" | "thrust" => !is_instrument,
        "indentation" | "oscillation" | "pull-off" => !is_fixed,
        _ => true,
    });
    names
}

fn of_table(table: &Table, is_alone: bool) -> TableSurvey {
    let (settings, kinds) = (Settings::default(), suited_kinds(table, is_alone));
    let view = TableView::new(table, Args::new(kinds::ALL[0], &settings), is_alone);
    let is_track = kinds.contains(&"track");
    let column = |(column, mut roles): (&Column, Vec<&'static str>)| {
        let numbers = (0..table.rows()).map(|row| column.number(row)).filter(|number| number.is_finite());
        let (min, max) = extent(numbers.clone());
        roles.splice(0..0, point_and_role(column).filter(|_| is_track).map(|(_, role)| role.name));
        roles.dedup();
        roles.retain(|role| {
            if is_track {
                *role != "displacement"
            } else {
                !["x", "y", "z"].contains(role) || column.heading.name.len() == 1
            }
        });
        let chosen = Chosen::new(table, column);
        let has_bounds =
            || (0..table.rows()).filter_map(|row| column.word(row)).all(|word| word.starts_with(BOUND_SIGNS));
        let fault = if column.is_text() || has_bounds() { chosen.sound().err() } else { chosen.bare().err() };
        let heading = &column.heading;
        let [min, max] = [min, max].map(|limit| Some(limit).filter(|limit| limit.is_finite()));
        ColumnSurvey {
            name: heading.name.clone(),
            number: heading.position + 1,
            unit: heading.unit.clone(),
            owner: heading.owner.clone(),
            roles,
            numbers: numbers.count(),
            min,
            max,
            fault: fault.map(|error| error.to_string()),
        }
    };
    TableSurvey {
        name: table.name.clone(),
        rows: table.rows(),
        first_line: table.lines.iter().copied().min().unwrap_or(0),
        last_line: table.lines.iter().copied().max().unwrap_or(0),
        columns: table
            .columns
            .iter()
            .zip(view.roles().suggested())
            .filter(|(column, _)| !column.heading.written.is_empty() || !column.is_empty())
            .map(column)
            .collect(),
        points: points::points(&view.roles())
            .unwrap_or_default()
            .into_iter()
            .filter(|_| is_track)
            .map(|point| point.name)
            .collect(),
        options: table.options.iter().cloned().collect(),
        kinds,
    }
}
