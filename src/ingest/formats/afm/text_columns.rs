//! Where a force curve's channels stand in a row of text.

use super::curve::Reading;
use crate::ingest::cell::Cell;

/// What a program calls each channel. Of several names the best comes first.
pub(super) struct ChannelNames {
    pub(super) time: &'static str,
    pub(super) force: &'static str,
    /// The heights of the cantilever's holder and of its tip, which fall on approach.
    pub(super) holders: &'static [&'static str],
    pub(super) tips: &'static [&'static str],
}

/// The positions of those channels that a header has.
#[derive(Clone, Copy, Default)]
pub(super) struct TextColumns {
    count: usize,
    time: Option<usize>,
    pub(super) force: Option<usize>,
    holder: Option<usize>,
    tip: Option<usize>,
}

impl TextColumns {
    pub(super) fn new(header: &[String], names: &ChannelNames) -> Self {
        let position = |names: &[&str]| names.iter().find_map(|name| header.iter().position(|own| own == name));
        Self {
            count: header.len(),
            time: position(&[names.time]),
            force: position(&[names.force]),
            holder: position(names.holders),
            tip: position(names.tips),
        }
    }

    /// Whether the tip's height is there, or follows from the holder's. `stiffness` is the cantilever's, in N/m.
    pub(super) fn give_tip(&self, stiffness: Option<f64>) -> bool {
        self.tip.is_some() || self.holder.and(stiffness).is_some()
    }

    /// `None` throughout a row of another length, in which there is no telling which cell is missing.
    pub(super) fn cell<'a, 'b>(&self, row: &'a [Cell<'b>], position: Option<usize>) -> Option<&'a Cell<'b>> {
        position.filter(|_| row.len() == self.count).map(|position| &row[position])
    }

    pub(super) fn reading(&self, row: &[Cell], stiffness: Option<f64>) -> Reading {
        let number = |position| self.cell(row, position).and_then(Cell::value).unwrap_or(f64::NAN);
        let force = number(self.force);
        let bent = Reading::bent(number(self.time), -number(self.holder), force / stiffness.unwrap_or(f64::NAN), force);
        Reading { tip: if self.tip.is_some() { -number(self.tip) } else { bent.tip }, ..bent }
    }
}
