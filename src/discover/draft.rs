//! Guesses what was measured in a table, and which options the step would need.

use crate::error::{Error, Place, Result};
use crate::ingest::Chosen;
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::{FORCE, Role, STRAIN, TIME, row_key};
use crate::ingest::{Column, Dialect, Layout, Source, Table, points};
use crate::kinds::suited::likely_kinds;
use crate::protocol::tests_of;
use crate::text::list;
use crate::units::heading_conversion;
use crate::{kinds, units};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// A step's kind, and its lines after `files`.
pub(crate) type Draft = (&'static str, Vec<String>);

pub(crate) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn fill_in(line: &str, what: &str) -> String {
    format!("# FILL IN {what}:\n# {line}")
}

/// A draft for each kind of measurement in a file.
pub(crate) fn drafts(path: &str, dialect: &Dialect) -> Result<Vec<Draft>> {
    let tables: Vec<Arc<Table>> = Source::read(Path::new(path), path)?
        .tables(dialect)?
        .into_iter()
        .filter(|table| !table.is_hidden)
        .map(Arc::new)
        .collect();
    // A table of several records is judged by its first.
    let first_record = |table: &Arc<Table>| {
        let rows = splitting_column(table).map(|column| table.rows_by_label(column).swap_remove(0));
        rows.map_or(table.clone(), |(_, rows)| Arc::new(table.subset(&rows)))
    };
    let (firsts, mut kinds): (Vec<Arc<Table>>, _) = (tables.iter().map(first_record).collect(), HashSet::new());
    let whole = |part: &Table| firsts.iter().position(|first| std::ptr::eq(&**first, part)).map(|index| &tables[index]);
    let tests = tests_of(&firsts, &[]);
    let likely = tests.iter().flat_map(likely_kinds).filter(|(kind, _)| kinds.insert(*kind));
    let mut drafts: Vec<Draft> =
        likely.filter_map(|(kind, table)| Some((kind, options(kind, whole(table)?)))).collect();
    if let Some(table) = tables.iter().max_by_key(|table| table.rows()).filter(|_| drafts.is_empty()) {
        drafts.push(plain_curve(table, tables.len() > 1).map_err(|error| error.at(&Place::new(path)))?);
    }
    let given: Vec<String> = dialect.options().into_iter().map(|(name, value)| format!("{name} = {value}")).collect();
    Ok(drafts.into_iter().map(|(kind, lines)| (kind, [given.clone(), lines].concat())).collect())
}

/// For a table of no known measurement: two of its columns as a curve to draw.
fn plain_curve(table: &Table, has_others: bool) -> Result<Draft> {
    if table.columns.iter().any(|column| row_key(&column.heading.name).is_some()) {
        return Err(Error::new("this is a table of specimens").remedy("Name it in a step, as `specimens`."));
    }
    let is_sound = |column: &&Column| !column.is_empty() && Chosen::new(table, column).in_own_si().is_ok();
    let sound: Vec<&Column> = table.columns.iter().filter(is_sound).collect();
    let [x, y, ..] = sound[..] else {
        return Err(
            Error::new("it has no two columns of numbers").remedy("See what was understood with `anura inspect`.")
        );
    };
    let name = |column: &Column| {
        let (title, number) = (column.heading.title(), column.heading.position + 1);
        quoted(&if table.column(&title).is_ok() { title } else { number.to_string() })
    };
    let mut lines = vec![
        "# The columns do not say what was measured. To fit it, make this a `power-law` or a `curve`.".into(),
        format!("# The columns of numbers are {}.", list(sound.iter().map(|column| column.heading.title()))),
        format!("columns = {{ x = {}, y = {} }}", name(x), name(y)),
    ];
    lines.extend(has_others.then(|| format!("table = {}", quoted(&table.name))));
    Ok(("series", lines))
}

fn options(kind: &'static str, table: &Table) -> Vec<String> {
    let roles = Roles { table, given: &[] };
    let splitting = splitting_column(table).filter(|_| kind != "slip-times");
    let mut lines: Vec<String> =
        splitting.map(|column| format!("split_by = {}", quoted(&column.heading.title()))).into_iter().collect();
    lines.extend(["frequency-sweep", "creep", "relaxation"].contains(&kind).then(|| "model = \"best\"".into()));
    match kind {
        "indentation" | "relaxation" | "creep"
            if table.options.is_empty() && roles.has(FORCE) && (kind == "indentation" || !roles.has(STRAIN)) =>
        {
            /// Forces below this, in N, are those of a cantilever, whose probe is micrometres wide.
            const CANTILEVER: f64 = 1e-5;
            let is_fine = roles.numbers(FORCE).is_ok_and(|forces| crate::statistics::range(&forces) < CANTILEVER);
            lines.push(fill_in(
                if is_fine {
                    "probe = \"sphere\"\n# radius = \"5 um\""
                } else {
                    "probe = \"flat\"\n# radius = \"1 mm\""
                },
                "the probe, \"flat\", \"sphere\", \"cone\" or \"plate\", and its size",
            ));
        }
        "oscillation" | "pull-off" => lines.push("# For a modulus, or values per area:\n# radius = \"1 mm\"".into()),
        "track" => lines.extend(track_lines(&roles)),
        _ => {}
    }
    let entry = |&role: &Role| {
        let chosen = roles.find(role).ok()??;
        let unit = units::usual(chosen.unit.as_deref(), role.unit?)[0];
        chosen
            .conversion(role)
            .is_err()
            .then(|| format!("{} = {}", role.name, quoted(&format!("{} [{unit}]", chosen.column.heading.title()))))
    };
    // A track's lengths are settled by `scale`.
    let needed = if kind == "track" { &[TIME] } else { kinds::named(kind).map_or(&[][..], |kind| kind.roles()) };
    let unitless: Vec<String> = needed.iter().filter_map(entry).collect();
    lines.extend(
        (!unitless.is_empty()).then(|| fill_in(&format!("columns = {{ {} }}", unitless.join(", ")), "the true units")),
    );
    lines
}

fn track_lines(roles: &Roles) -> Vec<String> {
    let points = points::points(roles).unwrap_or_default();
    let has_lengths =
        |chosen: &Chosen| chosen.unit.as_deref().is_some_and(|unit| heading_conversion(unit, "m").is_ok());
    let needs_scale = roles.table.layout != Layout::Tracker
        && !points.first().and_then(|point| point.coordinates.first()).is_some_and(|(_, chosen)| has_lengths(chosen));
    let lines = [
        (points.len() > 1).then(|| {
            fill_in(
                &format!("point = {}", quoted(&points[0].name)),
                &format!("the point, one of {}", list(points.iter().map(|point| &point.name))),
            )
        }),
        (!roles.has(TIME)).then(|| fill_in("frame_rate = \"500 Hz\"", "the camera's frame rate")),
        needs_scale.then(|| fill_in("scale = \"45 px/mm\"", "pixels per length, or the length of the file's unit")),
    ];
    lines.into_iter().flatten().collect()
}

/// A first column without unit or role, whose few labels each hold one run of rows.
fn splitting_column(table: &Table) -> Option<&Column> {
    /// Shorter runs are no records.
    const SHORTEST_RUN: usize = 5;
    let column = table.columns.first().filter(|column| {
        column.heading.unit.is_none()
            && !column.heading.name.is_empty()
            && Roles { table, given: &[] }.suggested()[0].is_empty()
    })?;
    let groups = table.rows_by_label(column);
    (groups.len() > 1
        && groups.iter().all(|(label, rows)| {
            label.is_some() && rows.len() >= SHORTEST_RUN && rows[rows.len() - 1] - rows[0] + 1 == rows.len()
        }))
    .then_some(column)
}
