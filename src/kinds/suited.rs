//! Which kinds a table suits.

use super::base::{Kind, TableView};
use crate::ingest::roles::Roles;
use crate::ingest::vocabulary::{DISPLACEMENT, FORCE, FRAME, SHEAR_RATE, STORAGE_MODULUS, STRESS, TIME, TORQUE};
use crate::ingest::{Table, points};
use crate::options::{Args, Settings};
use crate::signal::{cycles, legs, tension};
use crate::statistics::{extent, maximum};
use crate::{kinds, statistics};

/// A rheometer's gap that changes by less than this share is being held.
const FIXED_GAP: f64 = 0.01;

/// The kinds that would take the table with no options about its columns.
pub(crate) fn suited_kinds(table: &Table, is_alone: bool) -> Vec<&'static str> {
    let settings = Settings::default();
    let suits = |kind: &&'static Kind| {
        kind.reader()
            .is_some_and(|reader| (reader.suits)(&TableView::new(table, Args::new(kind, &settings), is_alone)).is_ok())
    };
    let mut names: Vec<&str> = kinds::ALL.iter().copied().filter(suits).map(|kind| kind.name).collect();
    // Any table with a time would pass for slip times, one with a displacement for a track, and a rheometer's fixed
    // gap and normal force for an indentation.
    let view = TableView::new(table, Args::new(kinds::ALL[0], &settings), is_alone);
    let is_instrument =
        [FORCE, STRESS, TORQUE, SHEAR_RATE, STORAGE_MODULUS].into_iter().any(|role| view.roles().has(role));
    let (least, most) = extent(view.roles().numbers(DISPLACEMENT).unwrap_or_default());
    let is_fixed = view.roles().has(TORQUE) && most - least < FIXED_GAP * most.abs();
    let is_sampled = is_instrument || names.contains(&"track");
    names.retain(|&name| match name {
        "slip-times" => !is_sampled,
        "track" | "sinusoid" | "drag" | "thrust" => !is_instrument,
        "indentation" | "oscillation" | "pull-off" => !is_fixed,
        _ => true,
    });
    names
}

/// The kind of measurement that the table most likely holds, if its columns say.
pub(crate) fn likely_kind(table: &Table, is_alone: bool) -> Option<&'static str> {
    let (kinds, roles) = (suited_kinds(table, is_alone), Roles { table, given: &[] });
    let has_clock = roles.has(TIME) || roles.has(FRAME);
    let is_likely = |kind: &&str| match *kind {
        "indentation" => !roles.has(TORQUE) && !roles.has(STRESS),
        // Without a clock a bare x and y are any curve, but a named point is a tracker's.
        "track" => {
            has_clock
                || points::points(&roles)
                    .is_ok_and(|points| points.iter().any(|point| point.name.len() > 1 && point.coordinates.len() > 1))
        }
        _ => true,
    };
    let candidates = ["flow-curve", "frequency-sweep", "creep", "indentation", "track", "slip-times"];
    let kind = candidates.into_iter().filter(|kind| kinds.contains(kind)).find(is_likely)?;
    Some(if kind == "indentation" { force_test(&roles).unwrap_or(kind) } else { kind })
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
    (maximum(pull.tension) > 0.5 * statistics::range(&force)).then_some("pull-off")
}
