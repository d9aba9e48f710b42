//! Several tests in one table: side by side, or one after another.

use super::names::joined;
use crate::error::Result;
use crate::ingest::heading::Heading;
use crate::ingest::vocabulary::HALVES;
use crate::ingest::{Column, Table, limits};
use crate::role::{DISPLACEMENT, FORCE, FRAME, STEP, TIME, X, Y};
use crate::spelling::is_among;
use std::sync::Arc;

/// A table per owner where each has columns of its own, as texture analysers and Vernier write their runs.
pub(super) fn side_by_side(mut table: Table) -> Vec<Table> {
    number_repeats(&mut table);
    let has = |column: &Column, roles: &[_]| roles.iter().any(|&role| column.heading.rank(role).is_some());
    let mut runs: Vec<&[Column]> = table.columns.chunk_by(|a, b| a.heading.owner == b.heading.owner).collect();
    runs.retain(|run| !run.iter().all(Column::is_empty));
    let stands_alone = |run: &&[Column]| {
        let is_point = run.iter().any(|column| has(column, &[X, Y]) && column.heading.name.len() == 1);
        run[0].heading.owner.is_some()
            && run.len() > 1
            && (!is_point || run.iter().any(|column| has(column, &[TIME, FRAME])))
    };
    if runs.len() < 2 || !runs.iter().all(stands_alone) {
        return vec![table];
    }
    let alone = |run: &&[Column]| {
        let part = Table {
            name: run[0].heading.owner.clone().unwrap_or_default(),
            test: run[0].heading.owner.clone().unwrap_or_default(),
            sample: joined(&table.sample, run[0].heading.owner.as_deref().unwrap_or_default()),
            columns: run.to_vec(),
            lines: table.lines.clone(),
            skipped: table.skipped.clone(),
            hidden: table.hidden.clone(),
            ..table.shell()
        };
        part.subset(
            &(0..table.rows()).filter(|&row| run.iter().any(|column| column.label(row).is_some())).collect::<Vec<_>>(),
        )
    };
    runs.iter().map(alone).collect()
}

/// A table per step: runs of Kinexus's `Action Name`, or of the segment in RheoWin's `segment|point`.
pub(super) fn steps(table: Table) -> Result<Vec<Table>> {
    let is_segments = |column: &&Column| {
        column
            .word(0)
            .and_then(|word| word.split_once('|'))
            .is_some_and(|(segment, point)| [segment, point].iter().all(|number| number.trim().parse::<u32>().is_ok()))
    };
    let Some(column) = table
        .columns
        .iter()
        .find(|column| column.heading.rank(STEP).is_some())
        .or(table.columns.iter().find(is_segments))
    else {
        return Ok(vec![table]);
    };
    let step = |row: usize| column.word(row).and_then(|word| word.split('|').next()).unwrap_or_default().trim();
    let rows: Vec<usize> = (0..table.rows()).collect();
    let runs: Vec<&[usize]> = rows.chunk_by(|&a, &b| step(a).eq_ignore_ascii_case(step(b))).collect();
    limits::TABLES.check(runs.len())?;
    let prefix = if column.heading.rank(STEP).is_some() { "" } else { "segment " };
    let test = if table.sheet.is_some() { table.name.as_str() } else { "" };
    Ok(runs
        .into_iter()
        .map(|rows| Table { name: joined(test, &format!("{prefix}{}", step(rows[0]))), ..table.subset(rows) })
        .collect())
}

/// Where the same few names come again and again with nothing above them, each repeat is a test, known by its number.
fn number_repeats(table: &mut Table) {
    // pandas numbers a repeated name as `Force.1`.
    let name = |column: &Column| {
        column
            .heading
            .written
            .trim_end_matches(|last: char| last.is_ascii_digit())
            .strip_suffix('.')
            .unwrap_or(&column.heading.written)
            .to_string()
    };
    let named: Vec<usize> =
        (0..table.columns.len()).filter(|&index| !table.columns[index].heading.written.is_empty()).collect();
    let names: Vec<String> = named.iter().map(|&index| name(&table.columns[index])).collect();
    let Some(period) = names.iter().skip(1).position(|other| *other == names[0]).map(|index| index + 1) else { return };
    let first = || named[..period].iter().map(|&index| &table.columns[index].heading);
    let measured = first().filter(|heading| heading.is_measurement()).count();
    let is_point = first().any(|heading| heading.name.len() == 1 && heading.rank(X).or(heading.rank(Y)).is_some());
    if measured < 2
        || is_point
        || table.columns.iter().any(|column| column.heading.owner.is_some())
        || !names.chunks(period).all(|block| *block == names[..period])
    {
        return;
    }
    for (count, &index) in named.iter().enumerate() {
        let (model, own) = (table.columns[named[count % period]].heading.clone(), &mut table.columns[index].heading);
        let unit = own.unit.clone().or(model.unit.clone().filter(|_| own.written != model.written));
        *own = Arc::new(Heading {
            position: own.position,
            unit,
            owner: Some(format!("test {}", count / period + 1)),
            ..(*model).clone()
        });
    }
}

/// Approach and retraction in separate pairs of columns, as two tables of one test.
pub(super) fn halves(table: Table) -> Vec<Table> {
    let half = |words: &str| {
        let renamed = |column: &Column| {
            let (marks, rest): (Vec<&str>, Vec<&str>) = column
                .heading
                .name
                .split([' ', '_', '(', ')'])
                .filter(|word| !word.is_empty())
                .partition(|word| is_among(word, words));
            let heading = Heading::new(&rest.join(" "), column.heading.unit.as_deref(), column.heading.position);
            Some((marks.first()?.to_string(), Column { heading: Arc::new(heading), ..column.clone() }))
        };
        let (marks, columns): (Vec<String>, Vec<Column>) = table.columns.iter().filter_map(renamed).unzip();
        let has = |role| columns.iter().any(|column| column.heading.rank(role).is_some());
        (has(FORCE) && has(DISPLACEMENT)).then(|| {
            let rows: Vec<usize> =
                (0..table.rows()).filter(|&row| columns.iter().any(|column| column.label(row).is_some())).collect();
            let (lines, skipped, hidden) = (table.lines.clone(), table.skipped.clone(), table.hidden.clone());
            Table { name: joined(&table.name, &marks[0]), columns, lines, skipped, hidden, ..table.shell() }
                .subset(&rows)
        })
    };
    HALVES.into_iter().map(half).collect::<Option<_>>().unwrap_or_else(|| vec![table])
}
