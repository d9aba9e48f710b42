//! Kinovea's exports: a block of times and positions per trajectory, each under its name.

use crate::error::Result;
use crate::grouping::grouped;
use crate::ingest::finder::builder::Found;
use crate::ingest::finder::line::Line;
use crate::ingest::{Column, Layout, Omission, Table, limits};
use crate::role::TIME;
use crate::spelling::is_among;
use crate::statistics::extent;
use std::sync::Arc;

/// In its text, the blocks are one run of `T X Y` rows, with each name in a comment.
pub(super) fn adjust_text(found: &mut Found) -> Result<()> {
    let table = &mut found.table;
    if table.columns.len() < 2
        || !found.preamble.iter().any(|line| line.is_comment && line.text().to_lowercase().contains("kinovea"))
    {
        return Ok(());
    }
    table.layout = Layout::Kinovea;
    let time = |row: usize| table.columns[0].number(row);
    let comment = |row: usize| {
        found.comments[..found.comments.partition_point(|(at, _)| *at <= row)].last().filter(|(at, _)| *at == row)
    };
    // An unnamed trajectory shows only by its time starting again.
    let goes_on = |&last: &usize, &row: &usize| {
        time(row) >= time(last) && (comment(row).is_none() || table.lines[row] <= table.lines[last] + 2)
    };
    if (0..table.rows()).all(|row| time(row).is_finite()) {
        let rows = Vec::from_iter(0..table.rows());
        let named = |(rows, number): (&[usize], usize)| {
            (comment(rows[0]).map_or_else(|| number.to_string(), |(_, text)| text.clone()), table.subset(rows))
        };
        limits::COLUMNS.check(rows.chunk_by(goes_on).count() * table.columns.len())?;
        let joined = on_one_clock(rows.chunk_by(goes_on).zip(1..).map(named).collect())?;
        *table = Table { surroundings: std::mem::take(&mut table.surroundings), ..joined };
    }
    Ok(())
}

/// A trajectory's name and, where its headings have none, the unit of its lengths.
fn trajectory(found: &Found) -> Option<(String, Option<String>)> {
    let is_lone = |line: &Line| line.filled().count() == 1;
    let first = found.table.columns.first()?;
    match &found.above[..] {
        // The XML spreadsheet: `Label : hip`, and `Coords (x,y:cm; t:time)`.
        [.., coordinates] if coordinates.cell(0).starts_with("Coords (x,y:") => {
            let unit = coordinates.cell(0).split([':', ';']).nth(1)?.trim();
            Some((found.titles[0].clone(), Some(unit.into())))
        }
        // The workbook: the name, and a key over each pair of columns.
        [.., name, keys] if is_lone(name) && keys.cell(0).is_empty() && first.heading.rank(TIME).is_some() => {
            let are_pairs = found.table.columns[1..].chunks(2).all(|pair| {
                let names = pair.iter().map(|column| column.heading.name.as_str());
                names.eq(["X", "Y"]) && !keys.cell(pair[0].heading.position).is_empty()
            });
            (are_pairs && (keys.cell(1) == "0" || found.table.columns.len() > 3) && found.table.sheet.is_some())
                .then(|| (name.text(), None))
        }
        _ => None,
    }
}

/// Makes one table of a sheet's blocks, without the lists of key images and marked positions. In its spreadsheets each block
/// is a table, and stays one if it is saved as text, or if the trajectories follow one another in time.
pub(super) fn join_sheets(mut all: Vec<Found>) -> Result<Vec<Found>> {
    for found in &mut all {
        let Some((_, unit @ Some(_))) = trajectory(found) else { continue };
        let lengths = found.table.columns.iter_mut().filter(|column| column.heading.rank(TIME).is_none());
        lengths.for_each(|column| Arc::make_mut(&mut column.heading).unit.clone_from(&unit));
    }
    let mut joined = Vec::new();
    for (name, sheet) in grouped(all, |found| found.table.sheet.clone()) {
        let span = |found: &Found| {
            let clock = found.table.columns.iter().find(|column| column.heading.rank(TIME).is_some())?;
            Some(extent(clock.numbers.iter().copied()))
        };
        let spans = Vec::from_iter(sheet.iter().filter(|found| trajectory(found).is_some()).filter_map(span));
        if name.is_none() || spans.len() != 1 && spans.array_windows().all(|[(_, end), (start, _)]| start >= end) {
            joined.extend(sheet);
            continue;
        }
        let (tracks, others): (Vec<Found>, Vec<Found>) =
            sheet.into_iter().partition(|found| trajectory(found).is_some());
        let is_list = |found: &Found| {
            found.table.columns.first().is_some_and(|first| is_among(&first.heading.name, "name|title"))
        };
        let (lists, others): (Vec<Found>, Vec<Found>) = others.into_iter().partition(is_list);
        let tables = || lists.iter().chain(&tracks).map(|found| &found.table);
        let listed = lists.iter().flat_map(|found| &found.table.lines).map(|line| *line..=*line);
        let mut surroundings = Vec::from_iter(tables().flat_map(|table| table.surroundings.clone()).chain(listed));
        surroundings.sort_by_key(|run| *run.start());
        let passed_over = tables().flat_map(|table| table.passed_over.clone()).collect();
        let block = |(mut found, number): (Found, usize)| {
            let (name, _) = trajectory(&found).unwrap_or_default();
            found.table.columns.sort_by_key(|column| column.heading.rank(TIME).is_none());
            (if name.is_empty() { number.to_string() } else { name }, found.table)
        };
        let table = on_one_clock(tracks.into_iter().zip(1..).map(block).collect())?;
        joined.push(Found {
            table: Table { layout: Layout::Kinovea, surroundings, passed_over, ..table },
            ..Found::default()
        });
        joined.extend(others);
    }
    Ok(joined)
}

/// Sets the blocks side by side on their common times, as other trackers write several points. Each has its time first.
/// Of a time that is written twice, the later row is the corrected one.
fn on_one_clock(mut blocks: Vec<(String, Table)>) -> Result<Table> {
    for (_, block) in &mut blocks {
        let times = &block.columns[0].numbers;
        let reason = |row: usize| match times[row] {
            time if time.is_nan() => Some(Omission::Text),
            time => (times.get(row + 1) == Some(&time)).then_some(Omission::Overwritten),
        };
        block.leave_out(&Vec::from_iter((0..times.len()).map(reason)));
    }
    let of_block = |(_, block): &(String, Table)| {
        Vec::from_iter(block.columns[0].numbers.iter().copied().zip(block.lines.clone()))
    };
    let mut moments = Vec::from_iter(blocks.iter().flat_map(of_block));
    moments.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    moments.dedup_by_key(|(time, _)| *time);
    let width: usize = blocks.iter().map(|(_, block)| block.columns.len()).sum();
    limits::COLUMNS.check(width).and(limits::CELLS.check(width * moments.len()))?;
    let ((times, lines), (_, first)): ((Vec<f64>, Vec<u32>), _) = (moments.into_iter().unzip(), &blocks[0]);
    let mut columns = vec![Column { numbers: times.clone(), ..first.columns[0].pick(times.iter().map(|_| None)) }];
    for (name, block) in &blocks {
        let mut rows = vec![None; times.len()];
        block.columns[0]
            .numbers
            .iter()
            .enumerate()
            .for_each(|(row, time)| rows[times.partition_point(|own| own < time)] = Some(row));
        for source in &block.columns[1..] {
            let mut column = source.pick(rows.iter().copied());
            let owner = &mut Arc::make_mut(&mut column.heading).owner;
            *owner = Some(owner.take().map_or(name.clone(), |key| format!("{name}/{key}")));
            columns.push(column);
        }
    }
    let mut left_out = Vec::from_iter(blocks.iter().flat_map(|(_, block)| block.left_out.clone()));
    left_out.sort_by_key(|(line, _)| *line);
    Ok(Table { columns, lines, left_out, ..first.shell() })
}
