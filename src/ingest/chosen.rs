//! A column that is chosen for a role, and its numbers in SI.

use super::cell::BOUND_SIGNS;
use super::clock::Clock;
use super::vocabulary::{FREQUENCY, Role, TIME, X, Y, Z, is_among};
use super::{Column, Layout, Table, split_unit, vocabulary};
use crate::error::{Error, Result};
use crate::text::{in_series, shorten};
use crate::units;
use crate::units::Conversion;

/// A column chosen for a role, with the unit that applies to it.
#[derive(Clone)]
pub(crate) struct Chosen<'a> {
    pub(crate) table: &'a Table,
    pub(crate) column: &'a Column,
    pub(crate) unit: Option<String>,
    /// Whether the unit is the user's own word, which settles any doubt in the heading.
    is_stated: bool,
    /// Whether the user has given it by number, so that its name does not matter.
    is_numbered: bool,
}

impl<'a> Chosen<'a> {
    pub(crate) fn new(table: &'a Table, column: &'a Column) -> Self {
        Self { table, column, unit: column.heading.unit.clone(), is_stated: false, is_numbered: false }
    }

    /// The column that the user's text names.
    pub(crate) fn named(table: &'a Table, text: &str) -> Result<Self> {
        let (name, _) = split_unit(text);
        Self::by_name(table, text)
            .map(|chosen| Self { is_numbered: name.parse() == Ok(chosen.column.heading.position + 1), ..chosen })
    }

    fn by_name(table: &'a Table, text: &str) -> Result<Self> {
        let whole = table.column(text).map(|column| Self::new(table, column));
        let (name, Some(unit)) = split_unit(text) else { return whole };
        let stated = |column| Self { table, column, unit: Some(unit.into()), is_stated: true, is_numbered: false };
        match whole {
            _ if !text.trim_end().ends_with([']', ')']) => whole,
            Ok(chosen) if chosen.unit.as_deref() == Some(unit) => Ok(stated(chosen.column)),
            whole => table.column(name).map(stated).or_else(|error| whole.map_err(|_| error)),
        }
    }

    /// The numbers as written, with NaN for missing ones.
    pub(crate) fn bare(&self) -> Result<&'a [f64]> {
        self.sound()?;
        match self.column.word_numbers.iter().position(|&number| number != 0) {
            None => Ok(&self.column.numbers),
            Some(row) => Err(self.not_a_number(row)),
        }
    }

    /// Fails if the column's numbers could have been misread.
    pub(crate) fn sound(&self) -> Result<()> {
        let conflict = self.column.heading.conflict.clone().filter(|_| !self.is_stated);
        let conflict = conflict.map(|error| {
            error
                .remedy("Correct one of them, or give the true unit in `columns`.")
                .at(&self.table.place(Some(self.column)))
        });
        self.column
            .misalignment
            .clone()
            .filter(|_| !self.is_numbered)
            .or(self.column.fault.clone())
            .or(conflict)
            .map_or(Ok(()), Err)
    }

    pub(crate) fn not_a_number(&self, row: usize) -> Error {
        let word = self.column.word(row).unwrap_or_default();
        let error = if Clock::parts(word.trim_start_matches(BOUND_SIGNS)).is_some() {
            Error::new(format!("`{word}` could be minutes and seconds, or hours and minutes"))
                .remedy("Put (min:s) or (h:min) after the column's name.")
        } else {
            Error::new(format!("`{}` is not a number", shorten(word)))
                .remedy("Correct the cell, or write NA for a missing value.")
        };
        error.at(&self.table.place_of_row(row, Some(self.column)))
    }

    /// The `columns` entry that would give this column a unit.
    pub(crate) fn entry(&self, role: &str, unit: &str) -> String {
        let title = self.column.heading.title();
        format!("columns = {{ {role} = \"{title} [{unit}]\" }}, or --columns \"{role}={title} [{unit}]\"")
    }

    pub(crate) fn conversion(&self, role: Role) -> Result<Conversion> {
        let target = role.unit.unwrap_or_default();
        let converted = match self.unit.as_deref() {
            None if target.is_empty() || (role == TIME && self.table.layout != Layout::Plain) => Ok(Conversion::NONE),
            None => Err(Error::new(format!("the {} column has no unit", role.name))),
            Some(unit) if role == FREQUENCY && vocabulary::is_angular(&self.column.heading.name) => {
                units::heading_conversion(unit, target)
                    .or_else(|error| units::heading_conversion(unit, "1/s").map_err(|_| error))
            }
            Some(unit) => units::heading_conversion(unit, target).map_err(|error| error.about(role.name)),
        };
        converted.map_err(|error| {
            let usual = units::usual(self.unit.as_deref(), target);
            let choice =
                if usual.len() > 1 { format!(" ({}, for example)", in_series(&usual, "or")) } else { String::new() };
            let remedy = format!("Give its true unit{choice}, as in {}.", self.entry(role.name, usual[0]));
            error.remedy(remedy).at(&self.table.place(Some(self.column)))
        })
    }

    pub(crate) fn in_si(&self, role: Role) -> Result<Vec<f64>> {
        self.converted(self.conversion(role)?)
    }

    /// For a column of any dimension: its SI unit and numbers, or the bare numbers if it has no unit.
    pub(crate) fn in_own_si(&self) -> Result<(String, Vec<f64>)> {
        let si = self.unit.as_deref().map_or(Ok((String::new(), Conversion::NONE)), units::to_si);
        let (unit, conversion) = si.map_err(|error| error.at(&self.table.place(Some(self.column))))?;
        Ok((unit, self.converted(conversion)?))
    }

    /// As [`Self::in_own_si`], but by the role that its name suggests, since `g` on a load is a force. Hz stays Hz.
    pub(crate) fn in_suggested_si(&self) -> Result<(String, Vec<f64>)> {
        let mut roles = self
            .column
            .heading
            .roles
            .iter()
            .filter(|(role, _)| self.unit.is_some() && *role != FREQUENCY && self.may_be(*role));
        let by_role = roles.find_map(|(role, _)| Some((role.unit?.to_string(), self.in_si(*role).ok()?)));
        by_role.map_or_else(|| self.in_own_si(), Ok)
    }

    fn converted(&self, conversion: Conversion) -> Result<Vec<f64>> {
        Ok(self.bare()?.iter().map(|&number| conversion.apply(number)).collect())
    }

    /// Whether the unit allows the role. An unknown unit does, so that it is reported and not passed over.
    pub(super) fn may_be(&self, role: Role) -> bool {
        if self.unit.as_deref().is_some_and(|unit| is_among(unit, "c|f"))
            && is_among(&self.column.heading.name, vocabulary::TEMPERATURES)
        {
            return false;
        }
        let Some(unit) = self.unit.as_deref().filter(|unit| role.unit.is_some() && units::is_unit(unit)) else {
            return true;
        };
        self.conversion(role).is_ok()
            || units::to_si(unit).is_err()
            || ([X, Y, Z].contains(&role) && units::conversion(unit, "px").is_ok())
    }

    /// Whether the channel does no more than jitter.
    pub(super) fn is_idle(&self) -> bool {
        /// The variance of white noise is half its mean squared step. A signal's is many times more.
        const MOST_VARIANCE_PER_STEP: f64 = 1.0;
        let numbers: Vec<f64> = self.column.numbers.iter().copied().filter(|number| number.is_finite()).collect();
        let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
        let steps: f64 = numbers.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
        let variance: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
        steps == 0.0 || variance <= MOST_VARIANCE_PER_STEP * steps
    }

    /// Whether both hold one quantity, to the rounding of an export.
    pub(super) fn agrees_with(&self, other: &Self, role: Role) -> bool {
        /// Exports round to three digits or more.
        const ROUNDING: f64 = 0.01;
        let (Ok(ours), Ok(theirs)) = (self.in_si(role), other.in_si(role)) else { return false };
        let largest = ours.iter().fold(0.0, |largest: f64, number| largest.max(number.abs()));
        ours.iter()
            .zip(&theirs)
            .all(|(a, b)| a.is_nan() || b.is_nan() || (a - b).abs() <= ROUNDING * (a.abs() + ROUNDING * largest))
    }
}
