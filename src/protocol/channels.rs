//! A table's channels as the file counts them. Phases need no units, and a bad cell is only a gap here.

use super::phase::Control;
use crate::ingest::Chosen;
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::{Role, TIME};
use crate::ingest::{Column, Table, vocabulary};
use std::ops::Range;

#[derive(Clone)]
pub(super) struct Signal {
    pub(super) name: &'static str,
    pub(super) unit: String,
    pub(super) values: Vec<f64>,
}

impl Signal {
    fn new(name: &'static str, chosen: &Chosen) -> Self {
        let values = (0..chosen.table.rows()).map(|row| chosen.column.number(row)).collect();
        Self { name, unit: chosen.unit.clone().unwrap_or_default(), values }
    }

    pub(super) fn of(roles: &Roles, role: Role, name: &'static str) -> Option<Self> {
        Some(Self::new(name, &roles.find(role).ok()??))
    }

    /// Under the first of `names` that the table has.
    pub(super) fn named(table: &Table, names: &'static str, name: &'static str) -> Option<Self> {
        Some(Self::new(name, &Chosen::new(table, columns_named(table, names).next()?)))
    }

    pub(super) fn control(&self, from: f64, to: f64) -> Control {
        Control { channel: self.name, unit: self.unit.clone(), from, to }
    }
}

fn columns_named<'a>(table: &'a Table, names: &'static str) -> impl Iterator<Item = &'a Column> {
    let keys: Vec<String> = table.columns.iter().map(|column| vocabulary::key(&column.heading.name)).collect();
    let positions = names.split('|').filter_map(move |name| {
        let wanted = vocabulary::key(name);
        keys.iter().rposition(|key| *key == wanted)
    });
    positions.map(|position| &table.columns[position]).filter(|column| !column.is_empty() && !column.is_text())
}

/// The clock that starts with each step, unless the user has named one.
pub(crate) fn step_clock<'a>(roles: &Roles<'a>) -> Option<Chosen<'a>> {
    let column = columns_named(roles.table, vocabulary::STEP_CLOCKS).next();
    column.filter(|_| matches!(roles.given(TIME.name), Ok(None))).map(|column| Chosen::new(roles.table, column))
}

/// In °C. The unit must say that it is a temperature, since `T` may be a time.
pub(crate) fn temperatures(table: &Table) -> Option<Vec<f64>> {
    let is_named =
        |column: &&Column| vocabulary::is_among(&column.heading.name, vocabulary::TEMPERATURES) && !column.is_empty();
    table.columns.iter().filter(is_named).find_map(|column| {
        let in_celsius: fn(f64) -> f64 = match vocabulary::key(column.heading.unit.as_deref()?).as_str() {
            "c" | "degc" | "celsius" | "oc" => |celsius| celsius,
            "k" | "kelvin" => |kelvin| kelvin - 273.15,
            "f" | "degf" => |fahrenheit| (fahrenheit - 32.0) / 1.8,
            _ => return None,
        };
        Some((0..table.rows()).map(|row| in_celsius(column.number(row))).collect())
    })
}

/// The rows at which the file itself begins a new part: its segment column changes, or a clock starts again.
pub(super) fn marked_starts(roles: &Roles) -> Vec<usize> {
    /// A column that changes more often than this numbers points, not parts.
    const LEAST_ROWS: usize = 3;
    let changes = |values: &[f64], is_new: fn(f64, f64) -> bool| {
        let known: Vec<usize> = (0..values.len()).filter(|&row| values[row].is_finite()).collect();
        let starts = known.array_windows().filter(|&&[before, row]| is_new(values[before], values[row]));
        let starts: Vec<usize> = starts.map(|&[_, row]| row).collect();
        if LEAST_ROWS * starts.len() < values.len() { starts } else { Vec::new() }
    };
    let segments =
        Signal::named(roles.table, vocabulary::SEGMENTS, "").map(|segments| changes(&segments.values, |a, b| a != b));
    let clock = step_clock(roles).map(|chosen| Signal::new("", &chosen)).or_else(|| Signal::of(roles, TIME, ""));
    // One mistyped time goes back too, but the next does not go on from it.
    let restarts = clock.map(|Signal { values, .. }| {
        let goes_on = |&row: &usize| {
            values.get(row + 1).is_some_and(|next| *next < values[row - 1])
                && (row < 2 || values[row] < values[row - 2])
        };
        changes(&values, |a, b| b < a).into_iter().filter(goes_on).collect()
    });
    let mut starts: Vec<usize> = segments.into_iter().chain(restarts).flatten().collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// `rows` cut before each of the ascending `starts`.
pub(super) fn cut(rows: Range<usize>, starts: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let inner = starts.into_iter().filter(|start| *start > rows.start && *start < rows.end);
    let edges: Vec<usize> = [rows.start].into_iter().chain(inner).chain([rows.end]).collect();
    edges.array_windows().map(|&[start, end]| start..end).filter(|rows| !rows.is_empty()).collect()
}

/// What `parts`, in order and apart, leave of `rows`.
pub(super) fn gaps<'a>(rows: Range<usize>, parts: impl IntoIterator<Item = &'a Range<usize>>) -> Vec<Range<usize>> {
    let (mut gaps, mut next) = (Vec::new(), rows.start);
    for part in parts.into_iter().cloned().chain(std::iter::once(rows.end..rows.end)) {
        gaps.extend((part.start > next).then_some(next..part.start));
        next = part.end;
    }
    gaps
}
