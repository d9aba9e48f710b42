//! Kinovea's text export: a block of `T X Y` rows per trajectory, each under a comment with its name.

use crate::error::Result;
use crate::ingest::finder::builder::Found;
use crate::ingest::{Layout, limits};
use std::sync::Arc;

/// Sets the blocks side by side on their common times, as other trackers write several points.
pub(super) fn adjust(found: &mut Found) -> Result<()> {
    let table = &mut found.table;
    if table.columns.len() < 2
        || !found.preamble.iter().any(|line| line.is_comment && line.text().to_lowercase().contains("kinovea"))
    {
        return Ok(());
    }
    table.layout = Layout::Kinovea;
    let time = |row: usize| table.columns[0].number(row);
    // An unnamed trajectory shows only by its time starting again.
    let comment = |row: usize| {
        found.comments[..found.comments.partition_point(|(at, _)| *at <= row)].last().filter(|(at, _)| *at == row)
    };
    let starts: Vec<usize> = (0..table.rows())
        .filter(|&row| {
            row == 0
                || time(row) < time(row - 1)
                || (comment(row).is_some() && table.lines[row] > table.lines[row - 1] + 2)
        })
        .collect();
    if (0..table.rows()).any(|row| time(row).is_nan()) {
        return Ok(());
    }
    let mut order: Vec<usize> = (0..table.rows()).collect();
    order.sort_by(|&a, &b| time(a).total_cmp(&time(b)));
    let block_of = |row: usize| starts.partition_point(|&start| start <= row);
    // Rows of one block never merge, so that a repeated time is still reported.
    let moments: Vec<&[usize]> = order.chunk_by(|&a, &b| time(a) == time(b) && block_of(a) != block_of(b)).collect();
    limits::COLUMNS.check(starts.len() * table.columns.len())?;
    limits::CELLS.check(starts.len() * table.columns.len() * moments.len())?;

    let mut columns = vec![table.columns[0].pick(moments.iter().map(|rows| Some(rows[0])))];
    for (index, &start) in starts.iter().enumerate() {
        let name = comment(start).map_or_else(|| (index + 1).to_string(), |(_, text)| text.clone());
        let rows: Vec<Option<usize>> =
            moments.iter().map(|rows| rows.iter().copied().find(|&row| block_of(row) == index + 1)).collect();
        for source in &table.columns[1..] {
            let mut column = source.pick(rows.iter().copied());
            Arc::make_mut(&mut column.heading).owner = Some(name.clone());
            columns.push(column);
        }
    }
    table.lines = moments.iter().map(|rows| table.lines[rows[0]]).collect();
    table.columns = columns;
    Ok(())
}
