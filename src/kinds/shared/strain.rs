//! A strain whose column names no unit.

use crate::kinds::prelude::*;
use crate::statistics::largest_size;

/// A linear test seldom goes further than this, and a percentage often does.
pub(crate) const LINEAR: f64 = 2.0;

/// Warns if it goes beyond `most`, as a percentage would.
pub(crate) fn check_unit(column: Option<ColumnView>, strains: &[f64], most: f64) -> Option<Warning> {
    let chosen = column.filter(|chosen| chosen.unit.is_none())?;
    let largest = Some(largest_size(strains)).filter(|largest| *largest > most)?;
    let finding = format!("the strain has no unit and is taken as a fraction, so it reaches {:.0} %", 100.0 * largest);
    let advice = "If it is a percentage, give its unit in `columns` as [%]. If not, give it as [1].";
    Some(Warning::new(Code::AssumedUnit, finding, advice).remedy(chosen.ask_unit(role::STRAIN.name)))
}
