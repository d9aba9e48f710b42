//! Accounts for the lines that are in no table.

use crate::ingest::Table;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The runs of lines with anything in them, sheet by sheet.
#[derive(Default)]
pub(super) struct Accounts(std::collections::HashMap<Option<Arc<str>>, Vec<RangeInclusive<u32>>>);

pub(super) fn extend(runs: &mut Vec<RangeInclusive<u32>>, line: u32) {
    match runs.last_mut().filter(|run| run.end().checked_add(1) == Some(line)) {
        Some(run) => *run = *run.start()..=line,
        None => runs.push(line..=line),
    }
}

impl Accounts {
    pub(super) fn close(&mut self, sheet: Option<Arc<str>>, runs: Vec<RangeInclusive<u32>>) {
        self.0.insert(sheet, runs);
    }

    /// Gives each line that is no row and was not left out to the table that it stands above, or to the last.
    pub(super) fn settle(mut self, tables: &mut [Table]) {
        for tables in tables.chunk_by_mut(|a, b| a.sheet == b.sheet) {
            let mut lines = self.0.remove(&tables[0].sheet).into_iter().flatten().flatten().peekable();
            let ends: Vec<u32> = tables
                .iter()
                .map(|table| {
                    [&table.lines, &table.skipped, &table.hidden]
                        .iter()
                        .filter_map(|lines| lines.last())
                        .copied()
                        .max()
                        .unwrap_or(0)
                })
                .collect();
            for (index, table) in tables.iter_mut().enumerate() {
                let mut own = [&table.lines, &table.skipped, &table.hidden].map(|lines| lines.iter().peekable());
                while let Some(line) = lines.next_if(|line| *line <= ends[index] || index + 1 == ends.len()) {
                    own.iter_mut().for_each(|own| while own.next_if(|own| **own < line).is_some() {});
                    if own.iter_mut().all(|own| own.peek() != Some(&&line)) {
                        extend(&mut table.surroundings, line);
                    }
                }
            }
        }
    }
}
