//! Several tests in one table: side by side, or one after another.

use super::names::joined;
use crate::error::Result;
use crate::ingest::vocabulary::{FRAME, STEP, TIME, X, Y};
use crate::ingest::{Column, Table, limits};

/// A table per owner where each has columns of its own, as texture analysers and Vernier write their runs.
pub(super) fn side_by_side(table: Table) -> Vec<Table> {
    let has = |column: &Column, roles: &[_]| roles.iter().any(|&role| column.heading.rank(role).is_some());
    let runs: Vec<&[Column]> = table.columns.chunk_by(|a, b| a.heading.owner == b.heading.owner).collect();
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
            columns: run.to_vec(),
            lines: table.lines.clone(),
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
