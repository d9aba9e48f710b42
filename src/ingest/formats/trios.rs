//! TA's JSON export from TRIOS: one list of rows for all steps, each row an object.

use super::columns::Columns;
use super::format::{Format, Input, damaged};
use super::json;
use crate::error::Result;
use crate::grouping::grouped;
use crate::ingest::{Table, limits};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::{BTreeSet, HashMap};

pub(super) struct Trios;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Export {
    results: Results,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Results {
    processed: Option<Test>,
    /// The same test again, with fewer columns.
    original: Option<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Test {
    #[serde(default)]
    results_steps: Vec<Value>,
    #[serde(default)]
    column_headers: Map<String, Value>,
    #[serde(default)]
    rows: Vec<Map<String, Value>>,
}

impl Format for Trios {
    fn name(&self) -> Option<&'static str> {
        Some("TRIOS")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        json::mentions(bytes, "TRIOSJSONExportSchema")
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        let Export { results: Results { processed, original } } = json::parse(input.bytes)?;
        let test = processed.filter(|test| !test.rows.is_empty()).or(original);
        let Test { results_steps, column_headers, rows } = test.ok_or_else(|| damaged("it has no results"))?;
        let names: HashMap<_, _> =
            results_steps.iter().map(|step| (step["Id"].as_str(), step["Name"].as_str())).collect();
        let is_numeric = |header: &Value| matches!(header["ValueType"].as_str(), Some("Number" | "Integer"));
        let numeric: Vec<(&String, &Value)> = column_headers.iter().filter(|(_, header)| is_numeric(header)).collect();
        let places: HashMap<&String, usize> =
            numeric.iter().enumerate().map(|(place, (key, _))| (*key, place)).collect();
        // TRIOS translates its keys, so the step's is known by its values.
        let is_step = |value: &Value| value.is_string() && names.contains_key(&value.as_str());
        let step = rows.iter().flatten().find(|(_, value)| is_step(value)).map_or("Results Step Id", |(key, _)| key);
        let steps = grouped(&rows, |row| row.get(step).and_then(Value::as_str));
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
