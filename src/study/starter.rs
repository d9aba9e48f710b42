//! A starter study for a list of files: a step per kind of measurement, with what the files cannot say marked.

use super::survey::suited_kinds;
use crate::error::{Error, Place, Result, list};
use crate::ingest::roles::{Chosen, Roles};
use crate::ingest::vocabulary::{DISPLACEMENT, FORCE, TIME};
use crate::ingest::{Column, Dialect, Layout, Source, Table, points};
use crate::signal::{cycles, legs, statistics, tension};
use crate::steps::Kind;
use std::fmt::Write;
use std::path::Path;

/// A step's kind, and its lines after `files`.
type Draft = (&'static str, Vec<String>);

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn fill_in(line: &str, what: &str) -> String {
    format!("# FILL IN {what}:\n# {line}")
}

pub(crate) fn starter(paths: &[String], dialect: &Dialect) -> Result<String> {
    let (mut steps, mut faults): (Vec<(Draft, Vec<&String>)>, Vec<Error>) = Default::default();
    for path in paths {
        let tables = Source::read(Path::new(path), path)
            .and_then(|source| source.tables(dialect))
            .map_err(|error| faults.push(error.at(&Place::new(path))))
            .unwrap_or_default();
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
        let mut kinds = std::collections::HashSet::new();
        for draft in drafts.into_iter().filter(|(kind, _)| kinds.insert(*kind)) {
            match steps.iter_mut().find(|(known, _)| *known == draft) {
                Some((_, files)) => files.push(path),
                None => steps.push((draft, vec![path])),
            }
        }
    }
    Error::gather(faults)?;
    let mut text = String::from(
        "# Paths are relative to this file. Complete any line under FILL IN and remove its #, then run\n#   anura \
         check STUDY.toml && anura run STUDY.toml\nformat = 1\ntitle = \"New study\"\n",
    );
    for (index, ((kind, lines), files)) in steps.iter().enumerate() {
        let repeats = steps[..index].iter().filter(|((other, _), _)| other == kind).count();
        let name = if repeats == 0 { kind.to_string() } else { format!("{kind}-{}", repeats + 1) };
        let files: Vec<String> = files.iter().map(|path| quoted(path)).collect();
        let files = if files.len() == 1 { files.concat() } else { format!("[\n  {},\n]", files.join(",\n  ")) };
        let given = dialect
            .encoding
            .iter()
            .map(|encoding| format!("encoding = {}", quoted(encoding)))
            .chain(dialect.decimal.map(|mark| format!("decimal = \"{}\"", format!("{mark:?}").to_lowercase())));
        let lines: String = given.chain(lines.iter().cloned()).map(|line| line + "\n").collect();
        let _ = write!(
            text,
            "\n# {}. See `anura {kind} --help`.\n[steps.{name}]\nkind = \"{kind}\"\nfiles = {files}\n{lines}",
            Kind::named(kind)?.about
        );
    }
    Ok(text
        + "\n# A check holds a result against what you expect:\n# [[checks]]\n# value = \"STEP.VALUE\"\n# expected = \
           \"1.5 kPa\"\n# tolerance = \"20 %\"\n")
}

fn draft(table: &Table, is_alone: bool) -> Option<Draft> {
    let (kinds, roles) = (suited_kinds(table, is_alone), Roles { table, given: &[] });
    let kind = ["flow-curve", "frequency-sweep", "creep", "indentation", "track", "slip-times", "power-law"]
        .into_iter()
        .find(|kind| kinds.contains(kind))?;
    let is_rheometer = roles.has(crate::ingest::vocabulary::TORQUE) || roles.has(crate::ingest::vocabulary::STRESS);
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
    let has_lengths = |chosen: &Chosen| {
        chosen.unit.as_deref().is_some_and(|unit| crate::units::heading_conversion(unit, "m").is_ok())
    };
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
