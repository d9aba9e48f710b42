//! PyJibe's export of a force curve: JSON in comments, and then a table in SI whose names are the last comment.

use super::curve::{Curve, Reading};
use crate::error::{Error, Result};
use crate::ingest::cell::Cell;
use crate::ingest::formats::columns::ONLY;
use crate::ingest::formats::export::{Export, Rows, filled};
use crate::ingest::formats::format::damaged;
use crate::ingest::rows::RowSink;
use crate::ingest::{Programme, Table};

pub(crate) struct PyJibe;

const FORCE: &str = "force";
const TIP: &str = "tip position";
/// The sensor's, or else the piezo's command.
const HEIGHTS: [&str; 2] = ["height (measured)", "height (piezo)"];

impl Export for PyJibe {
    fn name(&self) -> &'static str {
        "PyJibe"
    }

    fn is_marked_by(&self, cells: &[Cell]) -> bool {
        cells.first().is_some_and(|first| first.is_text() && first.text().starts_with("# afmformats"))
    }

    fn tables(&self, rows: Rows) -> Result<Vec<Table>> {
        let mut reader = Reader::default();
        (rows.feed)(&mut reader)?;
        if let Some(count) = reader.count.filter(|count| reader.curve.rows() < *count) {
            return Err(damaged(format!("it has {} of its {count} points", reader.curve.rows())));
        } else if reader.segment == Some(0) {
            // Curves from some instruments are all in one segment, there and back.
            reader.curve.forget_programme();
        }
        Ok(vec![reader.curve.table(rows.name, ONLY)?.ok_or_else(|| damaged("it has no row of numbers"))?])
    }
}

#[derive(Default)]
struct Reader {
    curve: Curve,
    names: Vec<String>,
    /// In N/m.
    stiffness: Option<f64>,
    /// What was done between the approach and the retraction, if the curve has three segments.
    middle: Option<Programme>,
    segment: Option<usize>,
    /// How many points it says that it has.
    count: Option<usize>,
}

/// Older versions have the segment as a flag.
fn number(cell: &Cell) -> Option<f64> {
    let flag = || ["false", "true"].iter().position(|flag| cell.text().eq_ignore_ascii_case(flag));
    cell.value().or_else(|| flag().map(|flag| flag as f64))
}

impl Reader {
    fn position(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.names.iter().position(|own| own.eq_ignore_ascii_case(name)))
    }

    fn setting(&mut self, comment: &str) {
        let Some((key, value)) = comment.split_once(':') else { return };
        match (key.trim_matches([' ', '"']), value.trim_matches([' ', '"', ','])) {
            ("spring constant", value) => self.stiffness = value.parse().ok().filter(|own| *own > 0.0),
            ("point count", value) => self.count = value.parse().ok(),
            ("imaging mode", "creep-compliance") => self.middle = Some(Programme::HeldForce),
            ("imaging mode", "stress-relaxation") | ("segment count", "3") => {
                self.middle.get_or_insert(Programme::Pause);
            }
            _ => {}
        }
    }

    /// Some versions end the names with no new line, so the first row starts within the last name's cell.
    fn header(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        let runs_on = cells.len() % 2 == 1 && cells.last().and_then(number).is_some();
        let (names, rest) = cells.split_at(if runs_on { cells.len().div_ceil(2) } else { cells.len() });
        self.names = names.iter().map(|name| name.text().trim_start_matches(['#', ' ']).into()).collect();
        let Some(last) = self.names.last_mut().filter(|_| runs_on) else { return Ok(()) };
        let starts_number = |at: &usize| number(&Cell::read(&last[*at..])).is_some();
        let start = last.char_indices().map(|(at, _)| at).find(starts_number).unwrap_or(last.len());
        let first = last.split_off(start);
        self.reading(line, &[&[Cell::read(&first)], rest].concat())
    }

    fn reading(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        let has_place = self.position(&[TIP]).is_some() || self.position(&HEIGHTS).and(self.stiffness).is_some();
        if self.position(&[FORCE]).is_none() || !has_place {
            return Err(Error::new(
                "the curve has no force, or neither a tip position nor a height and a spring constant",
            )
            .advice("Export it again, with its metadata."));
        }
        // In a short row there is no telling which cell is missing.
        let of = |names: &[&str]| {
            let position = self.position(names).filter(|_| cells.len() == self.names.len());
            position.and_then(|own| number(&cells[own])).unwrap_or(f64::NAN)
        };
        let (force, segment) = (of(&[FORCE]), of(&["segment"]));
        let bent = Reading::bent(of(&["time"]), -of(&HEIGHTS), force / self.stiffness.unwrap_or(f64::NAN), force);
        let tip = if self.position(&[TIP]).is_some() { -of(&[TIP]) } else { bent.tip };
        if segment.is_finite() && self.segment.replace(segment as usize) != self.segment {
            let mut programmes = [Programme::Approach].into_iter().chain(self.middle).chain([Programme::Retraction]);
            self.curve.begin(segment as usize, programmes.nth(segment as usize))?;
        }
        self.curve.add_line(line, Reading { tip, ..bent })
    }
}

impl RowSink for Reader {
    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        let filled = filled(cells);
        match (filled.first().map(Cell::text).as_deref().map(|first| first.strip_prefix('#')), filled.len()) {
            (None, _) => Ok(()),
            // A title above the names.
            (Some(None), _) if self.names.is_empty() && filled.iter().all(|cell| number(cell).is_none()) => Ok(()),
            (Some(None), _) => self.reading(line, filled),
            (Some(Some(comment)), 1) => {
                self.setting(comment);
                Ok(())
            }
            (Some(Some(_)), _) => self.header(line, filled),
        }
    }

    fn cut_row(&mut self, line: u32) {
        self.curve.cut_line = Some(line);
    }
}
