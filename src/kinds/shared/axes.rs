//! Which columns are x and y, for the kinds that take any two.

use crate::ingest::Chosen;
use crate::kinds::prelude::*;
use crate::text::list;

/// The columns given or named as x and y, or else the table's only two columns of numbers.
pub(crate) fn x_and_y<'a>(view: &'a TableView) -> Result<[Chosen<'a>; 2]> {
    let table = view.table;
    let numeric: Vec<_> = table.columns.iter().filter(|column| !column.is_empty() && !column.is_text()).collect();
    let other = |taken: &Chosen| {
        numeric
            .iter()
            .find(|column| numeric.len() == 2 && !std::ptr::eq(**column, taken.column))
            .map(|column| Chosen::new(table, column))
    };
    let pair = match (named(view, "x")?, named(view, "y")?) {
        (None, None) => {
            numeric.first().map(|column| Chosen::new(table, column)).and_then(|x| Some([x.clone(), other(&x)?]))
        }
        (Some(x), y) => y.or_else(|| other(&x)).map(|y| [x, y]),
        (None, Some(y)) => other(&y).map(|x| [x, y]),
    };
    pair.ok_or_else(|| {
        view.error("it is not clear which columns are x and y").remedy(format!(
            "Name them, as in columns = {{ x = \"NAME\", y = \"NAME\" }}. The columns are {}.",
            list(table.column_titles())
        ))
    })
}

/// The column that `columns` gives for the name, or else the one that has it.
pub(crate) fn named<'a>(view: &'a TableView, name: &str) -> Result<Option<Chosen<'a>>> {
    let by_name = || view.table.column(name).ok().map(|column| Chosen::new(view.table, column));
    Ok(view.roles().given(name)?.or_else(by_name))
}

/// A column's name with the unit that its numbers are used in.
pub(crate) fn with_unit(name: &str, unit: &str) -> String {
    if unit.is_empty() { name.into() } else { format!("{name} in {unit}") }
}
