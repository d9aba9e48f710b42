//! What was understood of a file: its tables, columns, units and roles, and the kinds that can use them.

use crate::error::Result;
use crate::ingest::points::point_and_role;
use crate::ingest::roles::{Chosen, Roles};
use crate::ingest::{BOUND_SIGNS, Column, Dialect, Source, Table, points};
use crate::kinds::suited::suited_kinds;
use crate::statistics::extent;
use serde::Serialize;
use std::path::Path;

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

fn of_table(table: &Table, is_alone: bool) -> TableSurvey {
    let (roles, kinds) = (Roles { table, given: &[] }, suited_kinds(table, is_alone));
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
            .zip(roles.suggested())
            .filter(|(column, _)| !column.heading.written.is_empty() || !column.is_empty())
            .map(column)
            .collect(),
        points: points::points(&roles)
            .unwrap_or_default()
            .into_iter()
            .filter(|_| is_track)
            .map(|point| point.name)
            .collect(),
        options: table.options.iter().cloned().collect(),
        kinds,
    }
}
