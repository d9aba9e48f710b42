//! A strain whose column names no unit.

use crate::kinds::prelude::*;
use crate::statistics::largest_size;

/// Fails if it could be a percentage as well as a fraction.
pub(crate) fn check_unit(column: Option<ColumnView>, strains: &[f64]) -> Result<()> {
    /// A test seldom goes further than this as a fraction, and a percentage often does.
    const MOST: f64 = 2.0;
    let largest = largest_size(strains);
    let Some(chosen) = column.filter(|chosen| chosen.unit.is_none() && largest > MOST) else { return Ok(()) };
    let [own, whole] = [largest, 100.0 * largest].map(|percent| display::significant(percent, 3));
    Err(Error::new(format!("the strain has no unit, so it reaches either {own} % or, as a fraction, {whole} %"))
        .advice("Give its unit in `columns`: [%] for a percentage, or [1] for a fraction.")
        .remedy(chosen.ask_unit(role::STRAIN.name))
        .at(&chosen.place()))
}
