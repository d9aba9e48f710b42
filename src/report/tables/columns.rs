//! Columns, in which text stays text, and their CSV.

use crate::units::to_si;
use polars::io::csv::write::{CsvSerializer, csv_header};
use polars::prelude::*;

/// A spreadsheet would run a cell that starts like a formula.
pub(super) fn as_text(text: &str) -> String {
    // A sign, a number, a space and a unit, as a swept value is written, is nothing that can run.
    let (number, unit) = text.split_once(' ').unwrap_or((text, ""));
    let is_quantity = number.parse::<f64>().is_ok_and(f64::is_finite)
        && !unit.starts_with(['/', '*', '-', '(', ' '])
        && to_si(unit).is_ok();
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_quantity;
    if is_formula { format!("'{text}") } else { text.into() }
}

pub(super) fn heading(name: &str, unit: &str) -> PlSmallStr {
    as_text(&if unit.is_empty() { name.into() } else { format!("{name} [{unit}]") }).into()
}

pub(super) fn numbers(name: PlSmallStr, values: impl IntoIterator<Item = f64>, coarse: bool) -> Column {
    let values: Vec<f64> = values.into_iter().collect();
    // With no early exit, several are tested at a time.
    let validity = values
        .iter()
        .fold(false, |any, value| any | !value.is_finite())
        .then(|| values.iter().map(|value| value.is_finite()).collect());
    if coarse {
        Float32Chunked::from_vec_validity(name, values.iter().map(|&value| value as f32).collect(), validity)
            .into_column()
    } else {
        Float64Chunked::from_vec_validity(name, values, validity).into_column()
    }
}

pub(super) fn texts<S: AsRef<str>>(name: PlSmallStr, values: impl Iterator<Item = Option<S>>) -> Column {
    StringChunked::from_iter_options(name, values.map(|text| text.filter(|text| !text.as_ref().is_empty())))
        .into_column()
}

/// Numbers the headings that repeat, as a label named `record` would.
pub(super) fn distinct(headings: Vec<PlSmallStr>) -> Vec<PlSmallStr> {
    let mut seen = std::collections::HashSet::new();
    let numbered = |(index, heading): (usize, PlSmallStr)| {
        if seen.insert(heading.clone()) { heading } else { format!("{heading} ({})", index + 1).into() }
    };
    headings.into_iter().enumerate().map(numbered).collect()
}

pub(super) fn frame(columns: Vec<Column>) -> PolarsResult<DataFrame> {
    let headings = distinct(columns.iter().map(|column| column.name().clone()).collect());
    DataFrame::new_infer_height(
        columns.into_iter().zip(headings).map(|(column, name)| column.with_name(name)).collect(),
    )
}

pub(super) fn as_csv(table: DataFrame, with_header: bool) -> PolarsResult<Vec<u8>> {
    lines(table, with_header, ["", "\n"])
}

/// The rows of three tables side by side, where the first and the last have one row that stands for all. That is
/// formatted once, and then goes between the middle one's rows as their line ending.
pub(super) fn between(first: DataFrame, middle: DataFrame, last: DataFrame) -> PolarsResult<Vec<u8>> {
    let line = |table| Ok::<_, PolarsError>(String::from_utf8_lossy(&lines(table, false, ["", ""])?).into_owned());
    let (start, end) = (line(first)? + ",", format!(",{}\n", line(last)?));
    let mut bytes = lines(middle, false, [&start, &(end + &start)])?;
    bytes.truncate(bytes.len() - start.len());
    Ok(bytes)
}

/// `lead` comes before the first line, and `ending` after each.
fn lines(mut table: DataFrame, with_header: bool, [lead, ending]: [&str; 2]) -> PolarsResult<Vec<u8>> {
    /// Room for a number with all its digits.
    const CELL_BYTES: usize = 20;
    let mut bytes = Vec::with_capacity(table.height() * (CELL_BYTES * table.width() + ending.len()));
    bytes.extend(lead.as_bytes());
    let options = Arc::new(SerializeOptions { line_terminator: ending.into(), ..SerializeOptions::default() });
    if with_header {
        let headings: Vec<&str> = table.columns().iter().map(|column| column.name().as_str()).collect();
        bytes.extend(csv_header(&headings, &options)?);
    }
    // `CsvWriter` would copy every byte once more.
    CsvSerializer::new(table.schema().clone(), options)?.serialize_to_csv(table.rechunk_mut(), &mut bytes)?;
    Ok(bytes)
}
