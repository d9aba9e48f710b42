//! What was understood of a file: its tables, columns, units and roles, and the kinds that can use them.

use crate::error::Result;
use crate::ingest::Chosen;
use crate::ingest::points::point_and_role;
use crate::ingest::roles::Roles;
use crate::ingest::{BOUND_SIGNS, Column, Dialect, Source, Table, points};
use crate::kinds::suited::suited_kinds;
use crate::protocol::{Phase, Test, tests_of};
use crate::statistics::extent;
use serde::Serialize;
use std::path::Path;
use std::sync::Arc;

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
    /// The runs of lines that are no data, each as its first and last.
    pub(crate) header_lines: Vec<[u32; 2]>,
    pub(crate) footer_lines: Vec<[u32; 2]>,
    /// Lines that are damaged or hidden rows.
    pub(crate) dropped_lines: Vec<u32>,
    pub(crate) hidden: bool,
    pub(crate) columns: Vec<ColumnSurvey>,
    pub(crate) points: Vec<String>,
    /// The options that the file's header gives.
    pub(crate) options: std::collections::BTreeMap<&'static str, String>,
    pub(crate) phases: Vec<PhaseSurvey>,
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

fn of_phase(table: &Table, (phase, rows): (&Phase, std::ops::Range<usize>)) -> PhaseSurvey {
    let against =
        phase.contradicted.as_ref().map(|title| format!(", though the title says “{title}”")).unwrap_or_default();
    PhaseSurvey {
        number: phase.number,
        phase: phase.kind.name(),
        rows: rows.len(),
        first_line: table.lines[rows.start],
        last_line: table.lines[rows.end - 1],
        controlled: phase.controlled(),
        evidence: format!("{}{against}", phase.evidence),
        labels: phase.labels().into_iter().collect(),
    }
}

fn of_test(test: &Test) -> Vec<(Arc<Table>, TableSurvey)> {
    let found = test.tables.iter().zip(test.phases_by_table()).zip(suited_kinds(test));
    found
        .map(|((table, phases), kinds)| {
            (table.clone(), of_table(table, phases.into_iter().map(|phase| of_phase(table, phase)).collect(), kinds))
        })
        .collect()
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
    let tables = surveyed(&source, dialect)?.into_iter().map(|(_, survey)| survey).collect();
    Ok(Survey { file: path.into(), sha256: source.sha256(), tables })
}

pub(crate) fn surveyed(source: &Source, dialect: &Dialect) -> Result<Vec<(Arc<Table>, TableSurvey)>> {
    let tables: Vec<Arc<Table>> = source.tables(dialect)?.into_iter().map(Arc::new).collect();
    Ok(tests_of(&tables, &[]).iter().flat_map(of_test).collect())
}

fn of_table(table: &Table, phases: Vec<PhaseSurvey>, kinds: Vec<&'static str>) -> TableSurvey {
    let roles = Roles { table, given: &[] };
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
    let runs = table.surroundings.iter().map(|run| [*run.start(), *run.end()]);
    let (header_lines, footer_lines) = runs.partition(|[first, _]| Some(first) < table.lines.last());
    TableSurvey {
        name: table.name.clone(),
        header_lines,
        footer_lines,
        dropped_lines: [&table.skipped[..], &table.hidden].concat(),
        hidden: table.is_hidden,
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
        phases,
        kinds,
    }
}
