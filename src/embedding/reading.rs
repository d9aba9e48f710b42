//! A file's tables in SI, with what `inspect` says of them.

use super::running::raw;
use crate::discover::survey::{TableSurvey, survey};
use crate::error::{Error, Result};
use crate::recording::{ColumnView, Part};
use crate::role;
use crate::study::for_inspection;
use crate::table::Cells;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

/// A column's unit and cells. One that fills a role is that role's channel, with its corrections. One that cannot be put
/// in SI stays as the file has it, with the reason.
fn column(part: &Part, column: &ColumnView, roles: &[&str]) -> (Value, Cells) {
    let as_written = || match column.bare() {
        Ok(numbers) => Cells::Numbers(numbers.to_vec()),
        Err(_) => Cells::Texts((0..part.rows()).map(|row| column.label(row).unwrap_or_default()).collect()),
    };
    // Hz stays Hz, and a bare number is not known to be a fraction.
    let has_unit = |role: &role::Role| part.require(*role).is_ok_and(|own| own == *column && own.unit.is_some());
    let mut own =
        role::ALL.into_iter().filter(|role| roles.contains(&role.name) && *role != role::FREQUENCY).filter(has_unit);
    let channel =
        own.rfind(|role| role.unit.is_some()).and_then(|role| Some((role.unit?.to_string(), part.numbers(role).ok()?)));
    let (unit, cells, fault) = match channel.map_or_else(|| column.in_suggested_si(), Ok) {
        Ok((unit, numbers)) => (Some(unit), Cells::Numbers(numbers), None),
        Err(error) => (column.unit.clone(), as_written(), (!column.is_text()).then(|| error.to_string())),
    };
    (json!({ "name": column.title(), "owner": column.cells().heading.owner, "unit": unit, "fault": fault }), cells)
}

/// Each table's description as JSON, with its columns' cells. The `options`, a JSON object, are those of `inspect`.
pub fn read(path: &str, options: &str) -> Result<Vec<(String, Vec<Cells>)>> {
    let options =
        serde_json::from_str(options).map_err(|error| Error::new(format!("the options cannot be read: {error}")))?;
    let (dialect, options) = for_inspection(raw(&options).entries()?)?;
    let whole = survey((Path::new(""), path), &dialect, &Arc::new(options), usize::MAX)?;
    let described = |table: &TableSurvey| {
        let part = &table.part;
        let filled =
            part.columns_as_given().into_iter().zip(part.roles_by_column()).filter(|(column, _)| !column.is_empty());
        let (columns, cells): (Vec<Value>, Vec<Cells>) = filled.map(|(own, roles)| column(part, &own, &roles)).unzip();
        let mut survey = json!(table);
        (survey["columns"], survey["lines"]) = (columns.into(), json!(part.lines()));
        survey["unread"] = json!(whole.unread.first().map(|first| (whole.unread.len(), first)));
        (survey.to_string(), cells)
    };
    Ok(whole.tables.iter().map(described).collect())
}
