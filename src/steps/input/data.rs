//! The numbers that a kind works on, with the rows that it leaves out counted.

use super::sample::Sample;
use crate::error::{Place, Result};
use crate::steps::outcome::{Code, Warning};
use crate::text::counted;

/// Columns of equal length, and the line of the file that each row came from.
#[derive(Clone, Default)]
pub(crate) struct Data {
    /// The table's header.
    pub(crate) place: Place,
    pub(crate) columns: Vec<Vec<f64>>,
    pub(crate) lines: Vec<u32>,
    pub(crate) warnings: Vec<Warning>,
}

impl Data {
    pub(crate) fn rows(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn pick(&self, rows: &[usize]) -> Self {
        let columns = self.columns.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect();
        Self {
            place: self.place.clone(),
            columns,
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            warnings: self.warnings.clone(),
        }
    }

    /// Keeps the rows that pass, and returns the warning that counts the others.
    pub(crate) fn keep(&mut self, reason: &str, passes: impl Fn(&Self, usize) -> bool) -> Option<&mut Warning> {
        let first = self.lines[(0..self.rows()).find(|&row| !passes(self, row))?];
        let kept: Vec<usize> = (0..self.rows()).filter(|&row| passes(self, row)).collect();
        let finding = format!(
            "{} of {} left out: {reason} (the first on line {first})",
            counted(self.rows() - kept.len(), "row"),
            self.rows()
        );
        let left_out = Some((self.rows() - kept.len(), reason.into()));
        *self = self.pick(&kept);
        self.warnings.push(Warning { left_out, ..Warning::new(Code::RowsDropped, finding, "") });
        self.warnings.last_mut()
    }

    /// As [`Data::keep`], for rows that the user or the method leaves out on purpose.
    pub(crate) fn keep_quietly(&mut self, reason: &str, passes: impl Fn(&Self, usize) -> bool) {
        self.keep(reason, passes).into_iter().for_each(|warning| warning.is_note = true);
    }

    /// Without the rows that lack a number in any of the first `count` columns.
    pub(crate) fn complete(mut self, count: usize) -> Self {
        self.keep("a value is missing", |data, row| data.columns[..count].iter().all(|column| column[row].is_finite()));
        self
    }

    /// In rising order of the first column.
    pub(crate) fn sorted(self) -> Self {
        if self.columns[0].is_sorted() {
            return self;
        }
        let mut order: Vec<usize> = (0..self.rows()).collect();
        order.sort_by(|&a, &b| self.columns[0][a].total_cmp(&self.columns[0][b]));
        self.pick(&order)
    }

    /// What was left out, as sentences to add to an error about too few points.
    pub(crate) fn dropped(&self) -> String {
        let dropped = self.warnings.iter().filter(|warning| warning.code == Code::RowsDropped);
        dropped.map(|warning| format!(" {}.", warning.finding)).collect()
    }

    pub(crate) fn at_least(&self, needed: usize, sample: &Sample) -> Result<()> {
        if self.rows() >= needed {
            return Ok(());
        }
        let dropped = self.dropped();
        Err(sample
            .error(format!("too few points: {} usable, and at least {needed} are needed", self.rows()))
            .remedy(format!("Measure more points, or widen `range`.{dropped}")))
    }
}
