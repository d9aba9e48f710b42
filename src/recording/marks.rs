//! `mark`: lines whose phase the user gives, and lines to leave out or to keep.

use crate::error::{Error, Result};
use crate::ingest::Table;
use crate::protocol::PhaseKind;
use crate::remedy::Remedy;
use crate::text::{label_key, shorten};
use std::ops::{Range, RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marking {
    Phase(PhaseKind),
    Skip,
    Keep,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LineMark {
    first: u32,
    /// `None` to the end.
    last: Option<u32>,
    marking: Marking,
}

impl LineMark {
    /// From `212`, `44..3207` or `44..`, and what those lines are.
    pub(crate) fn parse(lines: &str, marking: &str) -> Result<Self> {
        let ends = ["..", "-", "–", ":", " to "].iter().find_map(|between| lines.split_once(between));
        let (first, last) = ends.unwrap_or((lines, lines));
        let line = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse::<u32>).transpose();
        let (first, last) = match (line(first), line(last)) {
            (Ok(first), Ok(last)) if first.or(last).is_some() && last.is_none_or(|last| first <= Some(last)) => {
                (first, last)
            }
            _ => {
                let error = Error::new(format!("`{}` is no line or run of lines", shorten(lines)));
                return Err(error.advice("Write one as 212 or 44..3207, by the numbers that `anura inspect` shows."));
            }
        };
        let marking = match label_key(marking).as_str() {
            "skip" => Marking::Skip,
            "keep" => Marking::Keep,
            _ => Marking::Phase(
                PhaseKind::named(marking).map_err(|error| error.hinting("A mark is `skip`, `keep` or a phase."))?,
            ),
        };
        Ok(Self { first: first.unwrap_or(1), last, marking })
    }

    pub(crate) fn phase(&self) -> Option<PhaseKind> {
        if let Marking::Phase(kind) = self.marking { Some(kind) } else { None }
    }

    pub(crate) fn lines(&self) -> RangeInclusive<u32> {
        self.first..=self.last.unwrap_or(u32::MAX)
    }

    fn shown(&self) -> String {
        match self.last {
            Some(last) if last == self.first => format!("line {last}"),
            Some(last) => format!("lines {} to {last}", self.first),
            None => format!("the lines from {}", self.first),
        }
    }

    /// Fails unless it has rows in the `tables`, and it is clear in which. A mark may have been made for another file.
    pub(super) fn check(&self, tables: &[&Table]) -> Result<()> {
        let extent = |table: &Table| Some((*table.lines.iter().min()?, *table.lines.iter().max()?));
        let has_rows = |table: &&&Table| table.lines.iter().any(|line| self.lines().contains(line));
        let marked = Vec::from_iter(tables.iter().filter(has_rows).filter_map(|table| extent(table)));
        let is_ambiguous = tables.iter().any(|table| table.sheet != tables[0].sheet)
            || marked.array_windows().any(|[(_, end), (start, _)]| start <= end);
        let end = tables.iter().filter_map(|table| extent(table)).map(|(_, last)| last).max().unwrap_or(0);
        if is_ambiguous {
            let error = Error::new(format!("`mark`: several tables have {}", self.shown()));
            Err(error.advice("Name the one that is meant with `table`.").remedy(Remedy::ask("table", "NAME")))
        } else if marked.is_empty() || self.last > Some(end) {
            let fault = if self.last.unwrap_or(self.first) > end {
                format!("the rows end on line {end}")
            } else {
                "no row of numbers is there".into()
            };
            Err(Error::new(format!("`mark` names {}, but {fault}", self.shown()))
                .advice("See the lines with `anura inspect`. Give each file its own marks in `specimens`."))
        } else {
            Ok(())
        }
    }
}

/// The marks on one table, by its rows.
#[derive(Clone, Default)]
pub(super) struct RowMarks {
    pub(super) all: Vec<(Range<usize>, Marking)>,
}

impl RowMarks {
    pub(super) fn new(marks: &[LineMark], lines: &[u32]) -> Self {
        // A table that was put together from columns side by side goes through its lines again.
        let mut passes = Vec::new();
        for pass in lines.chunk_by(|a, b| a <= b).take_while(|_| !marks.is_empty()) {
            passes.push((passes.last().map_or(0, |(start, before): &(usize, &[u32])| start + before.len()), pass));
        }
        let rows_of = |mark: &LineMark| {
            let (wanted, marking) = (mark.lines(), mark.marking);
            passes.iter().map(move |(start, pass)| {
                let (first, end) = (
                    pass.partition_point(|line| line < wanted.start()),
                    pass.partition_point(|line| line <= wanted.end()),
                );
                (start + first..start + end, marking)
            })
        };
        Self { all: marks.iter().flat_map(rows_of).filter(|(rows, _)| !rows.is_empty()).collect() }
    }

    pub(super) fn rows(&self, wanted: Marking) -> impl Iterator<Item = &Range<usize>> {
        self.all.iter().filter(move |(_, marking)| *marking == wanted).map(|(rows, _)| rows)
    }

    /// For each of the `rows`, whether it is skipped or kept; a later mark overrules an earlier one. Empty if the table has
    /// no such mark.
    pub(super) fn by_row(&self, rows: Range<usize>) -> Vec<Option<Marking>> {
        let (mut by_row, among) = (Vec::new(), |row: usize| row.clamp(rows.start, rows.end) - rows.start);
        for (marked, marking) in self.all.iter().filter(|(_, marking)| !matches!(marking, Marking::Phase(_))) {
            by_row.resize(rows.len(), None);
            by_row[among(marked.start)..among(marked.end)].fill(Some(*marking));
        }
        by_row
    }
}
