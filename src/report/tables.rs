//! Tidy CSV tables. This is the only module that uses polars.

use super::digest;
use crate::grouping::grouped;
use crate::options::common::SPECIMEN_BY;
use crate::outcome::{Cells, Counts, Estimate, Field, MAIN, Outcome, Series};
use crate::results::{Record, Step};
use crate::table;
use crate::text::label_key;
use crate::units::to_si;
use polars::functions::concat_df_diagonal;
use polars::io::csv::write::{CsvSerializer, csv_header};
use polars::prelude::*;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::io::Write;

/// A long table is built and written this many rows at a time, so that it is never all in memory.
const BATCH_ROWS: usize = 2048;

/// Some rows of one record's series.
struct Stretch<'a> {
    record: String,
    series: &'a Series,
    rows: std::ops::Range<usize>,
}

pub(super) enum Table<'a> {
    /// One series of every record or group that has it, stacked.
    Series(Vec<(&'a str, &'a Series)>),
    /// A row per record, specimen, group or contrast.
    Values(&'a Step, Vec<&'a Record>),
}

/// The table with a row per record.
pub(super) const VALUES: &str = "values";

pub(super) fn stem(step: &Step, name: &str) -> String {
    if name == MAIN { step.name.clone() } else { format!("{}.{name}", step.name) }
}

/// The step's tables, by file stem.
pub(super) fn of_step(step: &Step) -> Vec<(String, Table<'_>)> {
    let holders = step.outcomes().chain(step.group_outcomes()).map(|(record, outcome)| (record.name.as_str(), outcome));
    let holders = holders.chain([(step.name.as_str(), &*step.whole)]);
    let series = holders.flat_map(|(name, outcome)| outcome.series.iter().map(move |series| (name, series)));
    let stacks = grouped(series.filter(|(_, series)| series.exported), |(_, series)| series.name);
    let stem = |name: &str| stem(step, name);
    // A kind without a curve has its values as its main table.
    let has_specimens =
        (step.has_repeats() || step.text(SPECIMEN_BY.spec.name).is_some()) && step.specimen_count().is_some();
    let values: [(&str, Vec<&Record>); 5] = [
        (MAIN, step.records.iter().collect()),
        (VALUES, step.records.iter().collect()),
        ("specimens", step.specimens.iter().filter(|_| has_specimens).collect()),
        ("groups", step.groups.iter().collect()),
        ("contrasts", step.contrasts.iter().map(|contrast| &contrast.record).collect()),
    ];
    let values = values
        .into_iter()
        .filter(|(name, records)| !records.is_empty() && stacks.iter().all(|(stacked, _)| stacked != name));
    let values: Vec<(String, Table)> =
        values.map(|(name, records)| (stem(name), Table::Values(step, records))).collect();
    stacks.into_iter().map(|(name, stack)| (stem(name), Table::Series(stack))).chain(values).collect()
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(text: &str) -> String {
    // A sign, a number, a space and a unit, as a swept value is written, is nothing that can run.
    let (number, unit) = text.split_once(' ').unwrap_or((text, ""));
    let is_quantity = number.parse::<f64>().is_ok_and(f64::is_finite)
        && !unit.starts_with(['/', '*', '-', '(', ' '])
        && to_si(unit).is_ok();
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_quantity;
    if is_formula { format!("'{text}") } else { text.into() }
}

fn heading(name: &str, unit: &str) -> PlSmallStr {
    as_text(&if unit.is_empty() { name.into() } else { format!("{name} [{unit}]") }).into()
}

fn numbers(name: PlSmallStr, values: impl IntoIterator<Item = f64>, coarse: bool) -> Column {
    let values: Vec<f64> = values.into_iter().collect();
    let validity =
        values.iter().any(|value| !value.is_finite()).then(|| values.iter().map(|value| value.is_finite()).collect());
    if coarse {
        Float32Chunked::from_vec_validity(name, values.iter().map(|&value| value as f32).collect(), validity)
            .into_column()
    } else {
        Float64Chunked::from_vec_validity(name, values, validity).into_column()
    }
}

fn texts<S: AsRef<str>>(name: PlSmallStr, values: impl Iterator<Item = Option<S>>) -> Column {
    StringChunked::from_iter_options(name, values.map(|text| text.filter(|text| !text.as_ref().is_empty())))
        .into_column()
}

/// Numbers the headings that repeat, as a label named `record` would.
fn distinct(headings: Vec<PlSmallStr>) -> Vec<PlSmallStr> {
    let mut seen = std::collections::HashSet::new();
    let numbered = |(index, heading): (usize, PlSmallStr)| {
        if seen.insert(heading.clone()) { heading } else { format!("{heading} ({})", index + 1).into() }
    };
    headings.into_iter().enumerate().map(numbered).collect()
}

fn frame(columns: Vec<Column>) -> PolarsResult<DataFrame> {
    let headings = distinct(columns.iter().map(|column| column.name().clone()).collect());
    DataFrame::new_infer_height(
        columns.into_iter().zip(headings).map(|(column, name)| column.with_name(name)).collect(),
    )
}

impl Table<'_> {
    /// The same cells as its file has, without the marks that keep a spreadsheet from running text.
    pub(super) fn in_memory(&self) -> PolarsResult<table::Table> {
        let whole = match self {
            Self::Values(step, records) => values(step, records)?,
            Self::Series(stack) => {
                let all =
                    stack.iter().map(|&(name, series)| Stretch { record: as_text(name), series, rows: 0..series.rows });
                stacked(&all.collect::<Vec<_>>(), &fields(stack))?
            }
        };
        let plain =
            |text: &str| text.strip_prefix('\'').filter(|rest| as_text(rest) == text).unwrap_or(text).to_string();
        let column = |column: &Column| {
            let cells = match column.try_str() {
                Some(texts) => table::Cells::Texts(texts.iter().map(|text| plain(text.unwrap_or_default())).collect()),
                None => table::Cells::Numbers(
                    column.cast(&DataType::Float64)?.f64()?.iter().map(|number| number.unwrap_or(f64::NAN)).collect(),
                ),
            };
            Ok((plain(column.name()), cells))
        };
        whole.columns().iter().map(column).collect()
    }

    pub(super) fn write(&self, out: &mut (dyn Write + Send)) -> std::io::Result<()> {
        match self {
            Self::Series(stack) => write_series(stack, out),
            Self::Values(step, records) => out.write_all(
                &values(step, records).and_then(|table| as_csv(table, true)).map_err(std::io::Error::other)?,
            ),
        }
    }
}

fn as_csv(mut table: DataFrame, with_header: bool) -> PolarsResult<Vec<u8>> {
    /// Room for a number with all its digits.
    const CELL_BYTES: usize = 20;
    let mut bytes = Vec::with_capacity(CELL_BYTES * table.height() * table.width());
    let options = Arc::new(SerializeOptions::default());
    if with_header {
        let headings: Vec<&str> = table.columns().iter().map(|column| column.name().as_str()).collect();
        bytes.extend(csv_header(&headings, &options)?);
    }
    // `CsvWriter` would copy every byte once more.
    CsvSerializer::new(table.schema().clone(), options)?.serialize_to_csv(table.rechunk_mut(), &mut bytes)?;
    Ok(bytes)
}

fn key(field: &Field) -> (&str, &str) {
    (&field.name, &field.unit)
}

/// Stretches that have the same columns, under the table's headings. With none, it has every column and no row.
fn stretch_frame(stretches: &[Stretch], fields: &[(&Field, PlSmallStr)]) -> PolarsResult<DataFrame> {
    let column = |(wanted, heading): &(&Field, PlSmallStr)| {
        let own = stretches.iter().map(|stretch| {
            Some((stretch.series.fields.iter().find(|field| key(field) == key(wanted))?, stretch.rows.clone()))
        });
        let own: Vec<_> = own.collect::<Option<_>>()?;
        Some(match wanted.cells {
            Cells::Numbers(_) => {
                let mut values = Vec::with_capacity(own.iter().map(|(_, rows)| rows.len()).sum());
                own.into_iter().for_each(|(field, rows)| values.extend(rows.map(|row| field.at(row))));
                numbers(heading.clone(), values, wanted.coarse)
            }
            Cells::Words(_) => {
                texts(heading.clone(), own.into_iter().flat_map(|(field, rows)| rows.map(|row| field.word(row))))
            }
        })
    };
    let records = stretches.iter().flat_map(|stretch| stretch.rows.clone().map(|_| Some(&stretch.record)));
    DataFrame::new_infer_height(
        [texts("record".into(), records)].into_iter().chain(fields.iter().filter_map(column)).collect(),
    )
}

/// Every column that any of the series has, with its heading.
fn fields<'a>(stack: &[(&str, &'a Series)]) -> Vec<(&'a Field, PlSmallStr)> {
    let fields = grouped(stack.iter().flat_map(|(_, series)| &series.fields), |field| key(field));
    let mut headings = vec!["record".into()];
    headings.extend(fields.iter().map(|((name, unit), _)| heading(name, unit)));
    fields.iter().map(|(_, alike)| alike[0]).zip(distinct(headings).into_iter().skip(1)).collect()
}

/// polars stacks the records, and leaves empty the columns that one lacks.
fn stacked(stretches: &[Stretch], fields: &[(&Field, PlSmallStr)]) -> PolarsResult<DataFrame> {
    let alike = stretches.chunk_by(|a, b| a.series.fields.iter().map(key).eq(b.series.fields.iter().map(key)));
    let frames = [&[][..]].into_iter().chain(alike).map(|stretches| stretch_frame(stretches, fields));
    concat_df_diagonal(&frames.collect::<PolarsResult<Vec<_>>>()?)
}

fn write_series(stack: &[(&str, &Series)], out: &mut (dyn Write + Send)) -> std::io::Result<()> {
    let fields = fields(stack);
    let stretches: Vec<_> = stack
        .iter()
        .flat_map(|&(name, series)| {
            (0..series.rows).step_by(BATCH_ROWS).map(move |first| Stretch {
                record: as_text(name),
                series,
                rows: first..series.rows.min(first + BATCH_ROWS),
            })
        })
        .collect();
    let longest = stretches.iter().map(|stretch| stretch.rows.len()).max().unwrap_or(1);
    let batches: Vec<_> = stretches.chunks(BATCH_ROWS / longest).enumerate().collect();

    let batch = |&(index, stretches): &(usize, &[Stretch])| as_csv(stacked(stretches, &fields)?, index == 0);
    let format = |round: &[_]| {
        round.par_iter().map(batch).collect::<PolarsResult<Vec<Vec<u8>>>>().map_err(std::io::Error::other)
    };
    // One round is written while the next is formatted.
    let mut ready: Vec<Vec<u8>> = Vec::new();
    for round in batches.chunks(8 * rayon::current_num_threads().min(16)).chain([&[][..]]) {
        let (written, next) = rayon::join(|| ready.iter().try_for_each(|bytes| out.write_all(bytes)), || format(round));
        ready = written.and(next)?;
    }
    Ok(())
}

/// Each record's labels, joined with its values. Failed records have an `error` in their place.
fn values(step: &Step, all: &[&Record]) -> PolarsResult<DataFrame> {
    let (good, failed): (Vec<&Record>, Vec<&Record>) = all.iter().partition(|record| record.outcome.is_ok());
    let mut results = vec![frame(result_columns(&good))?];
    if !failed.is_empty() {
        let errors =
            failed.iter().map(|record| Some(as_text(&record.outcome.as_ref().err()?.to_string().replace('\n', " "))));
        results.push(frame(vec![names(&failed), texts("error".into(), errors)])?);
    }
    let order = JoinArgs { maintain_order: MaintainOrderJoin::Left, ..JoinArgs::new(JoinType::Left) };
    frame(label_columns(step, all))?.join(&concat_df_diagonal(&results)?, ["record"], ["record"], order, None)
}

fn names(records: &[&Record]) -> Column {
    texts("record".into(), records.iter().map(|record| Some(as_text(&record.name))))
}

/// What means and contrasts add to a value: the end of its heading, whether it has the value's unit, and the number.
type Further = (&'static str, bool, fn(&Estimate) -> Option<f64>);
const FURTHER: [Further; 4] = [
    ("_between_sd", true, |estimate| estimate.scatter.between),
    ("_within_sd", true, |estimate| estimate.scatter.within),
    ("_p", false, |estimate| Some(estimate.chances?.own)),
    ("_p_adjusted", false, |estimate| Some(estimate.chances?.adjusted)),
];

fn result_columns(records: &[&Record]) -> Vec<Column> {
    let outcomes: Vec<&Outcome> = records.iter().filter_map(|record| record.outcome.as_deref().ok()).collect();
    let mut columns = vec![names(records)];
    for (name, unit) in digest::value_names(outcomes.iter().copied()) {
        let estimates = || outcomes.iter().map(|outcome| outcome.value(name));
        let column = |suffix: &str, pick: fn(&Estimate) -> Option<f64>| {
            let values = estimates().map(|estimate| estimate.and_then(pick).unwrap_or(f64::NAN));
            numbers(heading(&format!("{name}{suffix}"), unit), values, false)
        };
        columns.push(column("", |estimate| Some(estimate.value)));
        if estimates().flatten().any(|estimate| estimate.interval.is_some()) {
            columns.push(column("_low", |estimate| Some(estimate.interval?.low)));
            columns.push(column("_high", |estimate| Some(estimate.interval?.high)));
            columns.push(column("_std_error", |estimate| Some(estimate.interval?.std_error)));
        }
        for (suffix, has_unit, pick) in
            FURTHER.into_iter().filter(|(.., pick)| estimates().flatten().any(|estimate| pick(estimate).is_some()))
        {
            let values = estimates().map(|estimate| estimate.and_then(pick).unwrap_or(f64::NAN));
            columns.push(numbers(heading(&format!("{name}{suffix}"), if has_unit { unit } else { "" }), values, false));
        }
        if estimates().flatten().any(|estimate| estimate.note.is_some()) {
            let notes = estimates().map(|estimate| estimate?.note.as_deref());
            columns.push(texts(heading(&format!("{name}_note"), ""), notes));
        }
    }
    if outcomes.iter().any(|outcome| outcome.model().is_some()) {
        columns.push(texts("model".into(), outcomes.iter().map(|outcome| outcome.model())));
    }
    let codes = |outcome: &&Outcome| {
        let codes: BTreeSet<String> = outcome.warnings.iter().map(|warning| warning.code.name()).collect();
        Some(Vec::from_iter(codes).join(" "))
    };
    columns.push(texts("warnings".into(), outcomes.iter().map(codes)));
    if outcomes.iter().any(|outcome| outcome.counts.is_some()) {
        let count = |name: &str, pick: fn(Counts) -> usize| {
            UInt32Chunked::from_iter_options(
                name.into(),
                outcomes.iter().map(|outcome| Some(pick(outcome.counts?) as u32)),
            )
            .into_column()
        };
        columns.extend([count("specimens", |counts| counts.specimens), count("records", |counts| counts.records)]);
    }
    columns
}

fn label_columns(step: &Step, records: &[&Record]) -> Vec<Column> {
    let mut columns = vec![names(records)];
    if records.iter().any(|record| record.group.is_some()) {
        columns.push(texts("group".into(), records.iter().map(|record| record.group.as_deref().map(as_text))));
    }
    for (index, swept) in records[0].swept.iter().enumerate() {
        let (name, all) = (heading(swept.option, swept.unit), records.iter().map(|record| record.swept.get(index)));
        columns.push(if swept.value.is_nan() {
            texts(name, all.map(|swept| Some(as_text(&swept?.text))))
        } else {
            numbers(name, all.map(|swept| swept.map_or(f64::NAN, |swept| swept.value)), false)
        });
    }
    for name in records.iter().flat_map(|record| &record.labels).map(|(name, _)| name).collect::<BTreeSet<_>>() {
        let label =
            |record: &&Record| record.labels.iter().find(|(own, _)| own == name).map(|(_, label)| as_text(label));
        let is_group = label_key(name) == "group" && records.iter().any(|record| record.group.is_some());
        let repeats_group = is_group
            && records.iter().all(|record| {
                label(record).map(|label| label_key(&label))
                    == record.group.as_deref().map(|group| label_key(&as_text(group)))
            });
        columns.extend((!repeats_group).then(|| texts(heading(name, ""), records.iter().map(label))));
    }
    columns.extend(step.simulated.then(|| texts("origin".into(), records.iter().map(|_| Some("simulated")))));
    columns
}
