//! What the table finder cannot know: names, and the few layouts that need code of their own.

mod kinovea;
mod optics11;
mod sequences;

use super::builder::Found;
use super::vocabulary::{TIME, X, Y, key};
use super::{Layout, Table, limits};
use crate::error::Result;
use crate::text::label_key;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub(super) fn arrange(found: Vec<Found>) -> Result<Vec<Table>> {
    let mut tables = Vec::new();
    let names = names(&found);
    for (mut found, (test, name)) in found.into_iter().zip(names) {
        (found.table.test, found.table.name) = (test, name);
        optics11::adjust(&mut found);
        kinovea::adjust(&mut found)?;
        mark_tracker(&mut found);
        for table in sequences::side_by_side(found.table) {
            tables.extend(sequences::steps(table)?);
        }
        limits::TABLES.check(tables.len())?;
    }
    let mut seen: HashMap<String, usize> = HashMap::new();
    for (index, table) in tables.iter_mut().enumerate() {
        if table.name.is_empty() {
            table.name = format!("table {}", index + 1);
        }
        let count = seen.entry(label_key(&table.name)).or_default();
        *count += 1;
        if *count > 1 {
            table.name = format!("{} ({count})", table.name);
        }
    }
    Ok(tables)
}

/// Each table's test, and its name: the test, with the result and the interval where a test has several.
fn names(found: &[Found]) -> Vec<(String, String)> {
    let mut children: HashMap<&[String], HashSet<&str>> = HashMap::new();
    let mut on_sheet: HashMap<Option<&str>, usize> = HashMap::new();
    for found in found {
        *on_sheet.entry(found.table.sheet.as_deref()).or_default() += 1;
        for level in 1..found.titles.len() {
            children.entry(&found.titles[..level]).or_default().insert(&found.titles[level]);
        }
    }
    let name = |found: &Found| {
        let title =
            found.above.last().filter(|line| line.filled().count() == 1 && !line.is_comment).map(|line| line.text());
        let title = title.filter(|title| !title.starts_with('<') && !title.ends_with(':') && !title.contains('\\'));
        let sheet = found.table.sheet.as_deref().map(str::to_string);
        let alone = on_sheet[&found.table.sheet.as_deref()] == 1;
        let test = Some(found.titles[0].clone()).filter(|test| !test.is_empty());
        let mut test = if alone { sheet.or(test).or(title) } else { test.or(title).or(sheet) }.unwrap_or_default();
        let varies = |level: usize| children[&found.titles[..level]].len() > 1;
        if varies(1) {
            test = joined(&test, &found.titles[1]);
        }
        let name = if varies(2) { joined(&test, &found.titles[2]) } else { test.clone() };
        (test, name)
    };
    found.iter().map(name).collect()
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() { format!("{outer}{inner}") } else { format!("{outer}/{inner}") }
}

/// Tracker writes the mass's name above a bare `t`, `x`, `y`.
fn mark_tracker(found: &mut Found) {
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
