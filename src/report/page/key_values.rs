//! The tables of a few main values: of all steps together, and of one.

use super::markup::{link, simulated};
use crate::report::headline::{Room, Row, rows};
use crate::results::{LEADING_VALUES, Results, Step};
use maud::{Markup, html};

/// More records, groups or contrasts than this are summed up.
const MOST_LISTED: usize = 8;

fn cells(row: &Row) -> Markup {
    html! { td { (row.name) } td.number { (row.value) } td.soft { (row.detail) } }
}

pub(super) fn key_values(results: &Results) -> Markup {
    let room = Room { values: LEADING_VALUES, listed: MOST_LISTED };
    html! {
        div.scroll { table.key {
            thead { tr { th { "Step" } th { "Value" } th { "Estimate" } th { "95 % interval" } } }
            tbody { @for step in &results.steps { @for (index, row) in rows(step, room).iter().enumerate() {
                tr { th { @if index == 0 { (link(step)) (simulated(step.simulated)) } } (cells(row)) }
            } } }
        } }
    }
}

pub(super) fn main_values(step: &Step) -> Markup {
    let rows = rows(step, Room { values: 2 * LEADING_VALUES, listed: MOST_LISTED });
    html! { @if !rows.is_empty() {
        div.scroll { table.main {
            thead { tr { th { "Value" } th { "Estimate" } th { "95 % interval" } } }
            tbody { @for row in &rows { tr { (cells(row)) } } }
        } }
    } }
}
