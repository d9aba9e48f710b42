//! A file's tables in SI, with what `inspect` says of them.

use crate::discover::survey::surveyed;
use crate::error::Result;
use crate::ingest::Chosen;
use crate::ingest::{Column, Dialect, Source, Table};
use crate::table::Cells;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::Path;

/// A column's unit and cells. One that cannot be put in SI stays as the file has it, with the reason.
fn column(table: &Table, column: &Column) -> (Value, Cells) {
    let (chosen, heading) = (Chosen::new(table, column), &column.heading);
    let as_written = || match chosen.bare() {
        Ok(numbers) => Cells::Numbers(numbers.to_vec()),
        Err(_) => Cells::Texts((0..table.rows()).map(|row| column.label(row).unwrap_or_default()).collect()),
    };
    let (unit, cells, fault) = match chosen.in_suggested_si() {
        Ok((unit, numbers)) => (Some(unit), Cells::Numbers(numbers), None),
        Err(error) => (heading.unit.clone(), as_written(), (!column.is_text()).then(|| error.to_string())),
    };
    (json!({ "name": heading.title(), "owner": heading.owner, "unit": unit, "fault": fault }), cells)
}

/// Each table's description as JSON, with its columns' cells. The `options` are those of `inspect`.
pub fn read(path: &str, options: &HashMap<String, String>) -> Result<Vec<(String, Vec<Cells>)>> {
    let dialect = Dialect::new(|name| options.get(name).cloned(), |name| options.get(name)?.parse().ok())?;
    let described = surveyed(&Source::read(Path::new(path), path)?, &dialect)?.into_iter().map(|(table, survey)| {
        let filled = table.columns.iter().filter(|column| !column.is_empty());
        let (columns, cells): (Vec<Value>, Vec<Cells>) = filled.map(|found| column(&table, found)).unzip();
        let mut survey = json!(survey);
        (survey["columns"], survey["lines"]) = (columns.into(), json!(table.lines));
        (survey.to_string(), cells)
    });
    Ok(described.collect())
}
