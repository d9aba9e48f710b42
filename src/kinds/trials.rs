use crate::error::Limit;
use crate::ingest::Chosen;
use crate::ingest::Column;
use crate::kinds::prelude::*;
use crate::options::common::{GROUP_BY, SPECIMEN_BY, SPLIT_BY};
use crate::outcome::Estimate;
use crate::text::list;

const CELLS: Limit =
    Limit::new(2_000_000, "cells in a table of trials", "Keep a row per trial, and only the columns that are needed.");

pub(super) static KIND: Kind = Kind::reads_by(DECLARATION, Reader::new(|view| values(view).map(drop), read));

const DECLARATION: Declaration = Declaration {
    name: "trials",
    about: "Compare groups in a table of values that were measured elsewhere, a row per trial",
    example: "strikes.csv --specimen-by frog --group-by age",
    equation: "",
    source: "",
    method: "Values were taken from a table with a row for each trial.",
    limits: "",
    options: &[READING, SELECTING],
    outputs: &[],
    reads: Some(Reading { any_roles: true, is_by_row: true, ..Reading::of(&[]) }),
};

/// `Impact force` as `impact_force`.
fn value_name(column: &Column) -> String {
    let title = column.heading.title().to_lowercase();
    let words: Vec<&str> =
        title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { format!("column_{}", column.heading.position + 1) } else { words.join("_") }
}

/// The positions of the columns that make groups and specimens.
fn asked_labels(view: &TableView) -> Vec<usize> {
    let asked = view
        .args
        .optional(&GROUP_BY)
        .into_iter()
        .flatten()
        .chain(view.args.optional(&SPECIMEN_BY))
        .chain(view.args.optional(&SPLIT_BY));
    asked.filter_map(|name| Some(view.table.column(&name).ok()?.heading.position)).collect()
}

/// The columns in `columns`, or else those of numbers with a unit that are not asked for as labels.
fn values<'a>(view: &'a TableView) -> Result<Vec<(String, Chosen<'a>)>> {
    let (table, given) = (view.table, view.roles().given);
    if !given.is_empty() {
        return given.iter().map(|(name, text)| Ok((name.clone(), Chosen::named(table, text)?))).collect();
    }
    let labels = asked_labels(view);
    let is_value = |column: &&Column| {
        column.heading.unit.is_some()
            && !column.is_empty()
            && !column.is_text()
            && !labels.contains(&column.heading.position)
    };
    let mut values: Vec<(String, Chosen)> = Vec::new();
    for column in table.columns.iter().filter(is_value) {
        let name = value_name(column);
        let is_taken = values.iter().any(|(other, _)| *other == name);
        values.push((
            if is_taken { format!("{name}_{}", column.heading.position + 1) } else { name },
            Chosen::new(table, column),
        ));
    }
    let none = || {
        view.error("no column of numbers has a unit").remedy(format!(
            "Name the values, as in --columns \"force=NAME [mN]\". The columns are {}.",
            list(table.column_titles())
        ))
    };
    Some(values).filter(|values| !values.is_empty()).ok_or_else(none)
}

fn read(view: &TableView) -> Result<Vec<FoundRecord>> {
    let (table, values) = (view.table, values(view)?);
    CELLS.check(table.rows() * table.columns.len())?;
    let is_label = |column: &&Column| values.iter().all(|(_, chosen)| !std::ptr::eq(chosen.column, *column));
    let labels: Vec<&Column> = table.columns.iter().filter(is_label).collect();
    let in_si = |(name, chosen): &(String, Chosen)| {
        chosen.in_own_si().map(|(unit, numbers)| Channel { name: name.clone(), unit, numbers })
    };
    let mut data = view.select(values.iter().map(in_si).collect::<Result<_>>()?)?;
    let has_value: Vec<bool> =
        (0..data.rows()).map(|row| data.channels.iter().any(|channel| channel.numbers[row].is_finite())).collect();
    data.keep_quietly("no value", &has_value);
    data.at_least(1)?;
    let (mut warnings, asked) = (std::mem::take(&mut data.warnings), asked_labels(view));
    let carried: Vec<_> = labels
        .iter()
        .map(|column| carried_down(column, table.rows()).filter(|_| asked.contains(&column.heading.position)))
        .collect();
    let record = |(index, line): (usize, &u32)| {
        let (mut outcome, row) =
            (Outcome::with_warnings(std::mem::take(&mut warnings)), table.lines.partition_point(|other| other < line));
        for Channel { name, unit, numbers } in data.channels.iter().filter(|channel| channel.numbers[index].is_finite())
        {
            outcome.put(name.clone(), Estimate::new(numbers[index], unit.clone()));
        }
        let label = |(column, rows): (&&Column, &Option<Vec<usize>>)| {
            Some((column.heading.title_with_unit(), column.label(rows.as_ref().map_or(row, |rows| rows[row]))?))
        };
        FoundRecord {
            name: Some(format!("row {line}")),
            labels: labels.iter().zip(&carried).filter_map(label).collect(),
            rows: 1,
            ..FoundRecord::done(outcome)
        }
    };
    Ok(data.lines.iter().enumerate().map(record).collect())
}

/// Where each label is typed once and holds until the next, as merged cells are saved: the row of each row's label.
fn carried_down(column: &Column, rows: usize) -> Option<Vec<usize>> {
    let typed: Vec<usize> = (0..rows).filter(|&row| column.label(row).is_some()).collect();
    (typed.first() == Some(&0) && 2 * typed.len() <= rows)
        .then(|| (0..rows).map(|row| typed[typed.partition_point(|other| *other <= row) - 1]).collect())
}
