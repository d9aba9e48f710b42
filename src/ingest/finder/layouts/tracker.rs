//! Tracker writes the mass's name above a bare `t`, `x`, `y`.

use crate::ingest::Layout;
use crate::ingest::finder::builder::Found;
use crate::role::{TIME, X, Y};
use crate::spelling::key;
use std::sync::Arc;

pub(super) fn adjust(found: &mut Found) {
    let headings = || found.table.columns.iter().map(|column| &column.heading);
    let has_time =
        headings().any(|heading| key(&heading.name) == "t" && heading.unit.is_none() && heading.rank(TIME).is_some());
    let has_position =
        headings().any(|heading| heading.name.len() == 1 && (heading.rank(X).is_some() || heading.rank(Y).is_some()));
    let has_owners = headings().any(|heading| heading.owner.is_some());
    let Some(mass) = found.above.last().filter(|line| !line.is_comment && (has_owners || line.filled().count() == 1))
    else {
        return;
    };
    if found.table.layout == Layout::Plain && has_time && has_position {
        found.table.layout = Layout::Tracker;
        for column in found.table.columns.iter_mut().filter(|column| !has_owners && column.heading.rank(TIME).is_none())
        {
            Arc::make_mut(&mut column.heading).owner = Some(mass.text());
        }
    }
}
