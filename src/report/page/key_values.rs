//! The tables of a few main values: of all steps together, and of one.

use super::markup::{MOST_ROWS, link, simulated};
use crate::report::headline::{Room, Row, row, rows};
use crate::results::requests::Column;
use crate::results::{Contrast, DIFFERENCE, LEADING_VALUES, RATIO, Results, Step};
use crate::text::label;
use maud::{Markup, html};

/// More records, groups or contrasts than this are summed up.
const MOST_LISTED: usize = 8;

fn cells(row: &Row) -> Markup {
    html! { td { (row.name) } td.number { (row.value) } td.soft { (row.detail) } }
}

/// Each group's value, and then its contrasts.
fn named(column: &Column) -> Vec<Row> {
    let (step, value) = (column.step, &column.value);
    let title =
        |value: &str, whose: &str| if whose.is_empty() { label(value) } else { format!("{}, {whose}", label(value)) };
    let own = column.cells.iter().take(MOST_ROWS).map(|cell| row(title(value, &cell.row), step, value, &cell.estimate));
    let contrasts = step.contrasts.iter().filter(|_| column.cells.len() > 1 && step.contrasts.len() <= MOST_LISTED);
    let compared = contrasts.filter_map(|Contrast { record, .. }| {
        let name = [RATIO, DIFFERENCE]
            .map(|end| format!("{value}{end}"))
            .into_iter()
            .rfind(|name| record.value(name).is_some())?;
        Some(row(title(&name, &record.name), step, &name, record.value(&name)?))
    });
    own.chain(compared).collect()
}

/// Those that the study names, or else each step's leading ones.
pub(super) fn key_values(results: &Results) -> Markup {
    let (room, wanted) = (Room { values: LEADING_VALUES, listed: MOST_LISTED }, &results.requests.key_values);
    let columns = Vec::from_iter(wanted.iter().filter_map(|raw| Column::of(raw, &results.steps).ok()));
    let of_step = |own: &[Column<'_>]| own.iter().flat_map(named).collect();
    let by_step: Vec<(&Step, Vec<Row>)> = match wanted.is_empty() {
        true => results.steps.iter().map(|step| (step, rows(step, room))).collect(),
        false => columns.chunk_by(|a, b| a.step.name == b.step.name).map(|own| (own[0].step, of_step(own))).collect(),
    };
    html! {
        div.scroll { table.key {
            thead { tr { th { "Step" } th { "Value" } th { "Estimate" } th { "95 % interval" } } }
            tbody { @for (step, rows) in &by_step { @for (index, row) in rows.iter().enumerate() {
                tr { th { @if index == 0 { (link(step)) (simulated(step.simulated)) } } (cells(row)) }
            } } }
        } }
    }
}

pub(crate) fn main_values(step: &Step) -> Markup {
    let rows = rows(step, Room { values: 2 * LEADING_VALUES, listed: MOST_LISTED });
    html! { @if !rows.is_empty() {
        div.scroll { table.main {
            thead { tr { th { "Value" } th { "Estimate" } th { "95 % interval" } } }
            tbody { @for row in &rows { tr { (cells(row)) } } }
        } }
    } }
}
