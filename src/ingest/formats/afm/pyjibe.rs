//! PyJibe's export of a force curve: JSON in comments, and then a table in SI whose names are the last comment.

use super::curve::Curve;
use super::text_columns::{ChannelNames, TextColumns};
use crate::error::{Error, Result};
use crate::ingest::cell::Cell;
use crate::ingest::formats::columns::ONLY;
use crate::ingest::formats::export::{Export, Rows, filled};
use crate::ingest::formats::format::damaged;
use crate::ingest::rows::RowSink;
use crate::ingest::{Programme, Table};

pub(crate) struct PyJibe;

const CHANNELS: ChannelNames = ChannelNames {
    time: "time",
    force: "force",
    // The sensor's, or else the piezo's command.
    holders: &["height (measured)", "height (piezo)"],
    tips: &["tip position"],
};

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
    /// Once the names have come.
    columns: Option<TextColumns>,
    segment_column: Option<usize>,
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
        let mut names =
            Vec::from_iter(names.iter().map(|name| name.text().trim_start_matches(['#', ' ']).to_ascii_lowercase()));
        let first = names.last_mut().filter(|_| runs_on).map(|last| {
            let starts_number = |at: &usize| number(&Cell::read(&last[*at..])).is_some();
            last.split_off(last.char_indices().map(|(at, _)| at).find(starts_number).unwrap_or(last.len()))
        });
        self.columns = Some(TextColumns::new(&names, &CHANNELS));
        self.segment_column = names.iter().position(|name| name == "segment");
        first.map_or(Ok(()), |first| self.reading(line, &[&[Cell::read(&first)], rest].concat()))
    }

    fn reading(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        let Some(columns) = self.columns.filter(|own| own.force.is_some() && own.give_tip(self.stiffness)) else {
            return Err(Error::new(
                "the curve has no force, or neither a tip position nor a height and a spring constant",
            )
            .advice("Export it again, with its metadata."));
        };
        let segment = columns.cell(cells, self.segment_column).and_then(number).unwrap_or(f64::NAN);
        if segment.is_finite() && self.segment.replace(segment as usize) != self.segment {
            let mut programmes = [Programme::Approach].into_iter().chain(self.middle).chain([Programme::Retraction]);
            self.curve.begin(segment as usize, programmes.nth(segment as usize))?;
        }
        self.curve.add_line(line, columns.reading(cells, self.stiffness))
    }
}

impl RowSink for Reader {
    fn row(&mut self, line: u32, cells: &[Cell]) -> Result<()> {
        let filled = filled(cells);
        match (filled.first().map(Cell::text).as_deref().map(|first| first.strip_prefix('#')), filled.len()) {
            (None, _) => Ok(()),
            // A title above the names.
            (Some(None), _) if self.columns.is_none() && filled.iter().all(|cell| number(cell).is_none()) => Ok(()),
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
