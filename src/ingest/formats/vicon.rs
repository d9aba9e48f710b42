//! Vicon Nexus's CSV: sections, each with a title, its rate, and rows of owners, names and units above its numbers.

use super::export::{Export, Rows};
use crate::error::Result;
use crate::ingest::cell::Cell;
use crate::ingest::finder::Known;
use crate::ingest::heading::Heading;
use crate::ingest::rows::RowSink;
use crate::ingest::{Column, Omission, Table, limits, parse_number};
use std::sync::Arc;

pub(super) struct Vicon;

const SUB_FRAME: &str = "Sub Frame";

impl Export for Vicon {
    fn name(&self) -> &'static str {
        "Vicon"
    }

    fn is_marked_by(&self, cells: &[Cell]) -> bool {
        cells.get(1).is_some_and(|second| second.is_text() && second.text().eq_ignore_ascii_case(SUB_FRAME))
    }

    fn tables(&self, rows: Rows) -> Result<Vec<Table>> {
        let mut sections = Sections { rows, above: Vec::new(), open: None, tables: Vec::new(), cells: 0 };
        (rows.feed)(&mut sections)?;
        sections.close();
        Ok(sections.tables)
    }
}

struct Section {
    table: Known,
    /// Of its rows, in Hz.
    rate: Option<f64>,
    /// The first line of its header, and that of its names.
    lines: [u32; 2],
    left_out: Vec<(u32, Omission)>,
}

struct Sections<'a> {
    rows: Rows<'a>,
    /// The last lines that were no rows, with their numbers.
    above: Vec<(u32, Vec<String>)>,
    open: Option<Section>,
    tables: Vec<Table>,
    /// In those.
    cells: usize,
}

impl Sections<'_> {
    /// The section that a first row of numbers begins, if its header stands above that.
    fn begun(&self) -> Option<Section> {
        let cell = |row: &[String], column: usize| row.get(column).filter(|text| !text.is_empty()).cloned();
        let at = self
            .above
            .iter()
            .rposition(|(_, row)| cell(row, 1).is_some_and(|own| own.eq_ignore_ascii_case(SUB_FRAME)))?;
        let (before, [(line, names), after @ ..]) = self.above.split_at(at) else { return None };
        let (before, owners) = match before {
            [rest @ .., (_, owners)] if owners[0].is_empty() => (rest, &owners[..]),
            _ => (before, &[][..]),
        };
        let [.., (first, title), (_, rate)] = before else { return None };
        let units = after.first().map_or(&[][..], |(_, units)| units);
        let mut owner = None;
        let heading = |(column, name): (usize, &String)| {
            // An owner is written once, over its first column.
            owner = cell(owners, column).or(owner.take());
            Heading { owner: owner.clone(), ..Heading::new(name, cell(units, column).as_deref(), column) }
        };
        Some(Section {
            table: Known::new(self.rows.name, &title[0], names.iter().enumerate().map(heading).collect()),
            rate: parse_number(&rate[0], None).filter(|rate| *rate > 0.0),
            lines: [*first, *line],
            left_out: Vec::new(),
        })
    }

    fn close(&mut self) {
        let Some(Section { table, rate, lines: [first, names], left_out }) = self.open.take() else { return };
        let mut table = table.finish(self.rows.dialect.decimal);
        (table.test, table.header_line) = (table.name.clone(), Some(names));
        table.surroundings.extend(table.lines.first().map(|line| first..=line - 1));
        table.left_out = left_out;
        // Analog devices take several samples in each frame.
        if let (Some(rate), [frames, within, ..]) = (rate, &table.columns[..]) {
            let per_frame = 1.0 + within.numbers.iter().copied().fold(0.0, f64::max);
            // A frame in which nothing was seen has only its number.
            let time = |(frame, within): (&f64, &f64)| ((frame - 1.0) * per_frame + within.max(0.0)) / rate;
            let numbers = frames.numbers.iter().zip(&within.numbers).map(time).collect();
            let heading = Arc::new(Heading::new("Time", Some("s"), table.columns.len()));
            table.columns.push(Column { heading, numbers, ..Column::default() });
            table.frame_rate = Some(rate / per_frame);
        }
        self.cells += table.rows() * table.columns.len();
        self.tables.push(table);
    }
}

impl RowSink for Sections<'_> {
    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        /// A title, a rate, owners, names and units.
        const HEADER_LINES: usize = 5;
        let is_title = |(_, row): &(u32, Vec<String>)| !row[0].is_empty() && row[1..].iter().all(String::is_empty);
        let filled = cells.iter().filter(|cell| !cell.text().is_empty()).count();
        let is_rate = filled == 1 && self.above.last().is_some_and(is_title);
        if filled == 0 {
            return Ok(());
        } else if is_rate || !cells[0].is_numeric() {
            self.above.push((line, cells.iter().map(|cell| cell.text().into_owned()).collect()));
            self.above.drain(..self.above.len().saturating_sub(HEADER_LINES));
            return Ok(());
        }
        if let Some(section) = self.begun() {
            self.close();
            self.open = Some(section);
        }
        let above = std::mem::take(&mut self.above);
        if let Some(section) = &mut self.open {
            let within = above.iter().filter(|(line, _)| *line > section.lines[1] + 1);
            section.left_out.extend(within.map(|(line, _)| (*line, Omission::Text)));
            limits::CELLS.check(self.cells + section.table.push(line, cells))?;
        }
        limits::TABLES.check(self.tables.len())
    }

    fn cut_row(&mut self, line: u32) {
        self.open.iter_mut().for_each(|section| section.left_out.push((line, Omission::Cut)));
    }
}
