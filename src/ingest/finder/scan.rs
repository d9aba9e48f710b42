//! Goes through the rows for tables: a run of numeric rows, the names and units above it, and a title above those.

use super::builder::{Builder, Found};
use super::header;
use super::header::{HEADER_REACH, Header, Line};
use crate::error::Result;
use crate::ingest::cell::{Cell, Content, DecimalMark};
use crate::ingest::heading::Heading;
use crate::ingest::rows::RowSink;
use crate::ingest::vocabulary::TITLES;
use crate::ingest::{Table, limits, vocabulary};
use std::sync::Arc;

/// No export has a longer preamble. Only the last lines of a longer one are kept.
const MOST_PREAMBLE_LINES: usize = 1000;

pub(super) struct Finder {
    file: Arc<str>,
    sheet: Option<Arc<str>>,
    separator: Option<u8>,
    /// The lines since the last row of data.
    pending: Vec<Line>,
    /// The lines since the last table that was plainly data. `key, number` lines can pass for a table themselves.
    preamble: Vec<Line>,
    /// The test, result and interval that the next table belongs to.
    titles: [String; 3],
    retitled: bool,
    /// Whether a `[step]` has begun.
    has_steps: bool,
    open: Option<Builder>,
    closed: Vec<Builder>,
    cells: usize,
}

impl RowSink for Finder {
    fn begin_sheet(&mut self, name: &str) {
        self.close();
        self.pending.clear();
        self.preamble.clear();
        self.titles = Default::default();
        self.sheet = Some(name.into());
    }

    fn separated_by(&mut self, separator: u8) {
        self.separator = Some(separator);
    }

    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        let marked = self.with_units(cells);
        let cells = marked.as_deref().unwrap_or(cells);
        let Some(first) = cells.iter().find(|cell| cell.content != Content::Empty) else {
            return Ok(());
        };
        let is_remark = first.is_text() && (header::is_comment(cells) || first.text().ends_with(':'));
        let is_data = !is_remark && self.place(line, cells)?;
        if is_data && let Some(table) = &mut self.open {
            self.cells += table.push(line, cells);
            limits::CELLS.check(self.cells)?;
        }
        let may_be_preamble = first.is_text()
            && self.open.as_ref().is_none_or(|table| table.leads_with_words() && table.rows() < MOST_PREAMBLE_LINES);
        if !is_data || may_be_preamble {
            let line = Line::new(line, cells, self.separator == Some(b' '));
            self.note_title(&line);
            if !is_data {
                remember(&mut self.pending, line.clone(), MOST_PREAMBLE_LINES);
            }
            remember(&mut self.preamble, line, MOST_PREAMBLE_LINES);
        }
        Ok(())
    }
}

fn remember(lines: &mut Vec<Line>, line: Line, most: usize) {
    if lines.len() >= 2 * most {
        lines.drain(..most);
    }
    lines.push(line);
}

impl Finder {
    pub(super) fn new(file: Arc<str>) -> Self {
        let (pending, preamble, closed) = Default::default();
        Self {
            file,
            sheet: None,
            separator: None,
            pending,
            preamble,
            titles: Default::default(),
            retitled: false,
            has_steps: false,
            open: None,
            closed,
            cells: 0,
        }
    }

    /// The row with its cells such as `22 mm` marked as numbers, if their headings allow that or it has no plain number.
    fn with_units<'a>(&self, cells: &[Cell<'a>]) -> Option<Vec<Cell<'a>>> {
        cells.iter().find_map(Cell::number_and_unit)?;
        let line = self.pending.last().filter(|line| {
            !line.is_comment && line.filled().count() >= cells.iter().filter(|cell| !cell.is_blank()).count()
        });
        let named = |position: usize| Some(Heading::new(line?.cells.get(position)?, None, position));
        let heading = |position: usize| {
            if self.pending.is_empty() { self.open.as_ref()?.heading(position).cloned() } else { named(position) }
        };
        let all_have_units =
            line.is_some() && cells.iter().all(|cell| cell.is_blank() || cell.number_and_unit().is_some());
        let mark = |(position, &cell): (usize, &Cell<'a>)| {
            let is_value = |(_, unit)| all_have_units || heading(position).is_some_and(|heading| heading.takes(unit));
            if cell.number_and_unit().is_some_and(is_value) { cell.marked_with_unit() } else { cell }
        };
        Some(cells.iter().enumerate().map(mark).collect())
    }

    /// Decides whether the row is data, and if so leaves open the table that it belongs to.
    fn place(&mut self, line: u32, cells: &[Cell]) -> Result<bool> {
        let continues = self.open.as_ref().is_some_and(|table| table.accepts(cells));
        if continues && self.pending.is_empty() && !(cells[0].is_text() && vocabulary::is_summary(&cells[0].text())) {
            return Ok(true);
        }
        let numbers = cells.iter().filter(|cell| cell.is_numeric()).count();
        let words = cells.iter().filter(|cell| cell.is_text()).count();
        let all_missing = numbers + words == 0 && self.pending.last().is_some_and(|line| line.filled().count() > 1);
        if (numbers == 0 && !all_missing) || (cells[0].is_text() && vocabulary::is_summary(&cells[0].text())) {
            return Ok(false);
        }
        let header = header::find(&self.pending, cells, self.separator == Some(b' '));
        if let Some(table) = self.open.as_mut().filter(|_| continues && !self.retitled) {
            let resumes = match &header {
                None => true,
                Some(header) if table.has_headings(&header.headings) => {
                    let titled = self.pending[..header.index].iter().any(|line| !table.had_above(line));
                    table.time_goes_on(cells).unwrap_or(!titled)
                }
                // Words across a row of a known table are a remark or damage, not the names of another table.
                Some(header) => {
                    header.known_names() == 0 && (table.is_recognised || self.pending[header.index].is_comment)
                }
            };
            if resumes {
                let repeated = header.is_some_and(|header| table.has_headings(&header.headings));
                table.pass_over(std::mem::take(&mut self.pending), repeated);
                return Ok(true);
            }
        }
        let starts_table = match &header {
            // A line of a preamble, as `Gap, 1.5`, has a word where the header has a unit.
            Some(header) => !header
                .headings
                .iter()
                .zip(cells)
                .take(1)
                .any(|(heading, cell)| heading.unit.is_some() && cell.is_text() && numbers < 2),
            None => {
                numbers > words
                    && (continues || words == 0 || self.open.as_ref().is_none_or(|table| !table.is_recognised))
            }
        };
        if starts_table {
            self.start(header, continues, line)?;
        }
        Ok(starts_table)
    }

    fn start(&mut self, header: Option<Header>, same_shape: bool, line: u32) -> Result<()> {
        let pending = std::mem::take(&mut self.pending);
        let header_line = header.as_ref().map(|header| pending[header.index].number);
        let (above, below) = pending.split_at(header.as_ref().map_or(pending.len(), |header| header.index));
        // A new interval may come without its header.
        let inherited = self.open.as_ref().filter(|_| same_shape).map(Builder::headings);
        let headings = header.map(|header| header.headings).or(inherited).unwrap_or_default();
        self.close();
        let table = Table {
            file: self.file.clone(),
            sheet: self.sheet.clone(),
            header_line,
            is_step: self.has_steps,
            ..Table::default()
        };
        let above = above[above.len().saturating_sub(HEADER_REACH)..].to_vec();
        let mut builder = Builder::new(
            Found { table, titles: self.titles.clone(), above, ..Found::default() },
            headings,
            self.separator,
        );
        builder.found.comments =
            below.iter().skip(1).filter(|line| line.is_comment).map(|line| (0, line.text())).collect();
        builder.found.table.skipped =
            below.iter().skip(1).filter(|line| line.is_damaged_row()).map(|line| line.number).collect();
        if builder.is_recognised || header_line.is_none() {
            self.preamble.retain(|earlier| earlier.number < line);
            builder.found.preamble = std::mem::take(&mut self.preamble);
        }
        self.open = Some(builder);
        self.retitled = false;
        limits::TABLES.check(self.closed.len() + 1)
    }

    fn close(&mut self) {
        if let Some(mut table) = self.open.take() {
            table.note_trailing(&self.pending);
            if table.looks_like_preamble() && table.leads_with_words() && self.preamble.len() < MOST_PREAMBLE_LINES {
                self.preamble.splice(0..0, std::mem::take(&mut table.found.preamble));
            }
            self.closed.push(table);
        }
    }

    /// Follows `Test:`, `Result:`, `Interval:` and TRIOS's `[step]`, which begin a new table.
    fn note_title(&mut self, line: &Line) {
        let after_step =
            self.preamble.last().is_some_and(|last| last.filled().eq(["[step]"]) || last.filled().eq(["[STEP]"]));
        let mut cells = line.filled();
        let first = cells.next().unwrap_or_default();
        let (level, title) = if after_step {
            (0, line.text())
        } else if let Some((key, rest)) = first.split_once(':').filter(|_| !line.is_comment)
            && let Some(level) = TITLES.iter().position(|names| vocabulary::is_among(key, names))
            && let Some(title) = Some(rest.trim()).filter(|rest| !rest.is_empty()).or(cells.next())
        {
            (level, title.to_string())
        } else {
            return;
        };
        self.titles[level..].fill(String::new());
        self.titles[level] = title;
        self.retitled = true;
        self.has_steps |= after_step;
    }

    pub(super) fn finish(mut self, decimal: Option<DecimalMark>) -> Vec<Found> {
        self.close();
        if self.closed.iter().any(|table| !table.looks_like_preamble()) {
            self.closed.retain(|table| !table.looks_like_preamble());
        }
        let in_file = self.closed.iter().map(Builder::evidence).fold(Default::default(), std::ops::BitOr::bitor);
        self.closed.into_iter().map(|table| table.finish(decimal, in_file)).collect()
    }
}
