//! Accounts for the lines that are in no table.

use crate::ingest::{Omission, Table};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// What is known of one sheet's lines.
#[derive(Default)]
pub(super) struct Sheet {
    pub(super) name: Option<Arc<str>>,
    pub(super) is_hidden: bool,
    /// The runs of lines with anything in them.
    pub(super) filled: Vec<RangeInclusive<u32>>,
    /// By line, how many numbers it holds, for those that are neither a row nor a setting with its key.
    pub(super) numbers: HashMap<u32, usize>,
}

pub(super) fn extend(runs: &mut Vec<RangeInclusive<u32>>, line: u32) {
    match runs.last_mut().filter(|run| run.end().checked_add(1) == Some(line)) {
        Some(run) => *run = *run.start()..=line,
        None => runs.push(line..=line),
    }
}

/// Gives each line that is no row and was not left out to the table that it stands above, or to the last. Numbers below a
/// table are reported with it, unless they may be the settings of the next. `tables` are in the order of the `sheets`.
pub(super) fn settle(sheets: Vec<Sheet>, tables: &mut [Table]) {
    let (mut bare, mut rest) = (Vec::new(), &mut tables[..]);
    for sheet in sheets {
        let (own, later) = rest.split_at_mut(rest.iter().take_while(|table| table.sheet == sheet.name).count());
        if own.is_empty() && !sheet.is_hidden && !sheet.filled.is_empty() {
            bare.extend(sheet.name.clone());
        }
        settle_sheet(&sheet, own);
        rest = later;
    }
    tables.iter_mut().take(1).for_each(|first| first.passed_over = bare.clone());
}

fn settle_sheet(sheet: &Sheet, tables: &mut [Table]) {
    /// So many lines with several numbers each are more likely data than a footer.
    const MANY: usize = 3;
    let (mut lines, count) = (sheet.filled.iter().cloned().flatten().peekable(), tables.len());
    let mut strays = vec![Vec::new(); count];
    for (index, table) in tables.iter_mut().enumerate() {
        let left_out = Vec::from_iter(table.left_out.iter().map(|(line, _)| *line));
        let (start, end) =
            (table.lines.first().copied(), table.lines.last().max(left_out.last()).copied().unwrap_or(0));
        let mut own = [&table.lines, &left_out].map(|lines| lines.iter().peekable());
        while let Some(line) = lines.next_if(|line| *line <= end || index + 1 == count) {
            own.iter_mut().for_each(|own| while own.next_if(|own| **own < line).is_some() {});
            match sheet.numbers.get(&line) {
                _ if own.iter_mut().any(|own| own.peek() == Some(&&line)) => {}
                Some(&numbers) if Some(line) > start => strays[index].push((line, numbers)),
                Some(&numbers @ 2..) if index > 0 && Some(line) < table.header_line.or(start) => {
                    strays[index - 1].push((line, numbers))
                }
                _ => extend(&mut table.surroundings, line),
            }
        }
    }
    for (table, strays) in tables.iter_mut().zip(strays) {
        let width = table.columns.iter().filter(|column| !column.is_text()).count();
        let like_rows = strays.iter().filter(|(_, numbers)| *numbers > 1 && 2 * numbers >= width).count();
        let omission = if like_rows >= MANY { Omission::Unread } else { Omission::Stray };
        table.left_out.extend(strays.into_iter().map(|(line, _)| (line, omission)));
        table.left_out.sort_by_key(|(line, _)| *line);
    }
}
