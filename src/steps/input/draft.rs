//! Guesses what was measured in a table, and which options the step would need.

use super::survey::suited_kinds;
use crate::error::Result;
use crate::ingest::roles::{Chosen, Roles};
use crate::ingest::vocabulary::{DISPLACEMENT, FORCE, STRESS, TIME, TORQUE};
use crate::ingest::{Column, Dialect, Layout, Source, Table, points};
use crate::signal::{cycles, legs, tension};
use crate::statistics;
use crate::steps::Kind;
use crate::text::list;
use crate::units::heading_conversion;
use std::collections::HashSet;
use std::path::Path;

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
    let tables = Source::read(Path::new(path), path)?.tables(dialect)?;
    let mut drafts: Vec<Draft> = tables.iter().filter_map(|table| draft(table, tables.len() == 1)).collect();
    if let Some(table) = tables.iter().max_by_key(|table| table.rows()).filter(|_| drafts.is_empty()) {
        let columns = format!(
            "columns = {{ abscissa = \"1\", ordinate = \"2\" }}\n# The columns are {}.",
            list(table.column_titles())
        );
        drafts.push((
            "series",
            vec![fill_in(&columns, "the kind and its columns, if this is more than a curve to draw")],
        ));
    }
    let mut kinds = HashSet::new();
    drafts.retain(|(kind, _)| kinds.insert(*kind));
    let encoding = dialect.encoding.iter().map(|encoding| format!("encoding = {}", quoted(encoding)));
    let given: Vec<String> =
        encoding.chain(dialect.decimal.map(|mark| format!("decimal = \"{mark:?}\"").to_lowercase())).collect();
    Ok(drafts.into_iter().map(|(kind, lines)| (kind, [given.clone(), lines].concat())).collect())
}

fn draft(table: &Table, is_alone: bool) -> Option<Draft> {
    let (kinds, roles) = (suited_kinds(table, is_alone), Roles { table, given: &[] });
    let kind = ["flow-curve", "frequency-sweep", "creep", "indentation", "track", "slip-times", "power-law"]
        .into_iter()
        .find(|kind| kinds.contains(kind))?;
    let is_rheometer = roles.has(TORQUE) || roles.has(STRESS);
    if kind == "indentation" && is_rheometer || kind == "power-law" && (!is_alone || table.header_line.is_none()) {
        return None;
    }
    let kind = if kind == "indentation" { force_test(&roles).unwrap_or(kind) } else { kind };
    let mut lines: Vec<String> = splitting_column(table)
        .filter(|_| kind != "slip-times")
        .map(|column| format!("split_by = {}", quoted(&column.heading.title())))
        .into_iter()
        .collect();
    match kind {
        "frequency-sweep" | "creep" => lines.push("model = \"best\"".into()),
        "indentation" if table.options.is_empty() => lines.push(fill_in(
            "probe = \"flat\"\n# radius = \"1 mm\"",
            "the probe, \"flat\" or \"sphere\", and its radius",
        )),
        "oscillation" | "pull-off" => lines.push("# For a modulus, or values per area:\n# radius = \"1 mm\"".into()),
        "track" => lines.extend(track_lines(&roles)),
        _ => {}
    }
    let unitless = Kind::named(kind)
        .ok()?
        .roles()
        .iter()
        .filter(|role| kind != "power-law" && (kind != "track" || **role == TIME))
        .filter_map(|&role| {
            let chosen = roles.find(role).ok()??;
            chosen.conversion(role).is_err().then(|| {
                format!(
                    "{} = {}",
                    role.name,
                    quoted(&format!("{} [{}]", chosen.column.heading.title(), role.unit.unwrap_or_default()))
                )
            })
        });
    let unitless: Vec<String> = unitless.collect();
    lines.extend(
        (!unitless.is_empty()).then(|| fill_in(&format!("columns = {{ {} }}", unitless.join(", ")), "the true units")),
    );
    Some((kind, lines))
}

/// Many cycles are an oscillation, and a record that is mostly tension is a pull-off.
fn force_test(roles: &Roles) -> Option<&'static str> {
    /// Fewer ramps than this are repeated loadings.
    const LEAST_RAMPS: usize = 8;
    let (displacement, force) = (roles.numbers(DISPLACEMENT).ok()?, roles.numbers(FORCE).ok()?);
    let ramps = legs::ramps(&displacement).len();
    if ramps >= LEAST_RAMPS && roles.numbers(TIME).is_ok_and(|times| !cycles::cycling(&times, &displacement).is_empty())
    {
        return Some("oscillation");
    }
    let pull = tension::pull(&displacement, &force, None).filter(|pull| pull.settled)?;
    (statistics::extent(pull.tension).1 > 0.5 * statistics::range(&force)).then_some("pull-off")
}

fn track_lines(roles: &Roles) -> Vec<String> {
    let points = points::points(roles).unwrap_or_default();
    let has_lengths =
        |chosen: &Chosen| chosen.unit.as_deref().is_some_and(|unit| heading_conversion(unit, "m").is_ok());
    let needs_scale = roles.table.layout != Layout::Tracker
        && !points.first().is_some_and(|point| has_lengths(&point.coordinates[0].1));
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
