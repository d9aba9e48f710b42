//! TA's JSON export from TRIOS: one list of rows for all steps, each row an object.

use super::columns::Columns;
use super::format::{Format, Input};
use super::json;
use crate::error::Result;
use crate::grouping::grouped;
use crate::ingest::{Table, limits};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::{BTreeSet, HashMap};

pub(super) struct Trios;

/// `Results.Original` is the same test again, and is passed over.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Export {
    results: Results,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Results {
    processed: Processed,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Processed {
    #[serde(default)]
    results_steps: Vec<Value>,
    column_headers: Map<String, Value>,
    rows: Vec<Map<String, Value>>,
}

const STEP: &str = "Results Step Id";

impl Format for Trios {
    fn recognises(&self, bytes: &[u8]) -> bool {
        json::mentions(bytes, "TRIOSJSONExportSchema")
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        let Export { results: Results { processed: Processed { results_steps, column_headers, rows } } } =
            json::parse(input.bytes)?;
        let names: HashMap<_, _> =
            results_steps.iter().map(|step| (step["Id"].as_str(), step["Name"].as_str())).collect();
        let is_numeric = |header: &Value| matches!(header["ValueType"].as_str(), Some("Number" | "Integer"));
        let numeric: Vec<(&String, &Value)> = column_headers.iter().filter(|(_, header)| is_numeric(header)).collect();
        let places: HashMap<&String, usize> =
            numeric.iter().enumerate().map(|(place, (key, _))| (*key, place)).collect();
        let steps = grouped(&rows, |row| row.get(STEP).and_then(Value::as_str));
        limits::TABLES.check(steps.len())?;
        let (mut tables, mut cells) = (Vec::new(), 0);
        for (number, (id, rows)) in (1..).zip(steps) {
            let name = names.get(&id).copied().flatten().map_or_else(|| format!("step {number}"), String::from);
            let present: BTreeSet<usize> =
                rows.iter().flat_map(|row| row.keys()).filter_map(|key| places.get(key).copied()).collect();
            cells += present.len() * rows.len();
            limits::CELLS.check(cells)?;
            let mut columns = Columns::new(input.name, &name, rows.len())?;
            for (key, header) in present.into_iter().map(|place| numeric[place]) {
                let number = |row: usize| rows[row].get(key).and_then(Value::as_f64).unwrap_or(f64::NAN);
                columns.add(
                    "",
                    header["DisplayName"].as_str().unwrap_or(key),
                    header["Unit"]["Name"].as_str(),
                    number,
                )?;
            }
            tables.extend(columns.finish().map(|table| Table { is_step: true, ..table }));
        }
        Ok(tables)
    }
}
