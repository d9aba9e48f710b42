//! Finds what a formula names, among a record's columns and labels.

use super::formula::is_same;
use crate::kinds::base::Sampled;
use crate::kinds::prelude::*;
use crate::recording::Part;
use crate::units::Quantity;

/// The one that `columns` gives for the name, or that has it. A unit that is not known, as in `speed (BL/s)`, is part of a
/// column's name, but need not be typed.
pub(super) fn column(part: &Part, name: &str) -> Result<ColumnView> {
    let by_stem = |error: Error| {
        let has_stem =
            |column: &ColumnView| column.name().split_once(['(', '[']).is_some_and(|(stem, _)| is_same(stem, name));
        let mut found = part.columns().filter(has_stem);
        found.next().filter(|_| found.next().is_none()).ok_or(error)
    };
    part.given(name)?.map_or_else(|| part.calibrated(part.column(name).or_else(by_stem)?, name), Ok)
}

/// Where a name's cells are in one record.
pub(super) enum Source {
    Column(ColumnView),
    /// A label of the whole record.
    Label(String),
}

impl Source {
    pub(super) fn of(record: &Sampled, name: &str) -> Result<Self> {
        let part = &record.sample.part;
        let label = || record.labels.iter().find(|(own, _)| is_same(own, name) && !part.is_given(name));
        column(part, name)
            .map(Self::Column)
            .or_else(|error| label().map(|(_, label)| Self::Label(label.clone())).ok_or(error))
    }

    pub(super) fn label(&self, row: usize) -> Option<String> {
        match self {
            Self::Column(column) => column.label(row),
            Self::Label(label) => Some(label.clone()).filter(|label| !label.is_empty()),
        }
    }

    /// How many of these rows hold text, less how many hold a number.
    pub(super) fn lead_of_text(&self, rows: &[usize]) -> isize {
        match self {
            Self::Column(column) => {
                rows.iter().filter_map(|&row| column.holds_text(row)).map(|is_text| if is_text { 1 } else { -1 }).sum()
            }
            Self::Label(label) if label.is_empty() => 0,
            Self::Label(label) => rows.len() as isize * if quantity(label).is_ok() { -1 } else { 1 },
        }
    }

    pub(super) fn numbers(&self, rows: &[usize]) -> Result<(String, Vec<f64>)> {
        match self {
            Self::Column(column) => {
                column.in_own_si().map(|(unit, all)| (unit, rows.iter().map(|&row| all[row]).collect()))
            }
            Self::Label(label) if label.is_empty() => Ok((String::new(), vec![f64::NAN; rows.len()])),
            Self::Label(label) => quantity(label).map(|(unit, number)| (unit, vec![number; rows.len()])),
        }
    }
}

fn quantity(label: &str) -> Result<(String, f64)> {
    Quantity::parse(label)?.in_si()
}
