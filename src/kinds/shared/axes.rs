//! Which columns are x and y, for the kinds that take any two.

use crate::kinds::prelude::*;
use crate::text::list;

/// The columns given or named as x and y, or else the table's only two columns of numbers.
pub(crate) fn x_and_y(view: &View) -> Result<[ColumnView; 2]> {
    let numeric = Vec::from_iter(view.part.columns().filter(ColumnView::holds_numbers));
    let other = |taken: &ColumnView| numeric.iter().find(|column| numeric.len() == 2 && *column != taken).cloned();
    let pair = match (named(view, "x")?, named(view, "y")?) {
        (None, None) => numeric.first().and_then(|x| Some([x.clone(), other(x)?])),
        (Some(x), y) => y.or_else(|| other(&x)).map(|y| [x, y]),
        (None, Some(y)) => other(&y).map(|x| [x, y]),
    };
    let [x, y] = pair.ok_or_else(|| {
        view.error("it is not clear which columns are x and y")
            .advice(format!("Name them in `columns`. The columns are {}.", list(view.part.column_titles())))
            .remedy(Remedy::ask("columns.x", "NAME").and(Remedy::ask("columns.y", "NAME")))
    })?;
    Ok([view.part.calibrated(x, "x")?, view.part.calibrated(y, "y")?])
}

/// The column that `columns` gives for the name, or else the one that has it.
pub(crate) fn named(view: &View, name: &str) -> Result<Option<ColumnView>> {
    let by_name = || view.part.column(name).ok().map(|column| view.part.calibrated(column, name)).transpose();
    view.part.given(name)?.map_or_else(by_name, |given| Ok(Some(given)))
}

/// A column's name with the unit that its numbers are used in.
pub(crate) fn with_unit(name: &str, unit: &str) -> String {
    if unit.is_empty() { name.into() } else { format!("{name} in {unit}") }
}
