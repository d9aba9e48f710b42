//! Which kinds a table suits.

use super::base::{Kind, TableView};
use crate::grouping::grouped;
use crate::ingest::points::Point;
use crate::ingest::roles::Roles;
use crate::ingest::{Table, points, vocabulary as role};
use crate::kinds;
use crate::options::{Args, Settings};
use crate::protocol::{Phase, PhaseKind, Test};

/// By table of the test, the kinds that would take it with no options about its columns.
pub(crate) fn suited_kinds(test: &Test) -> Vec<Vec<&'static str>> {
    let (settings, phases) = (Settings::default(), test.phases_by_table());
    let of_table = |(index, phases): (usize, &Vec<(&Phase, _)>)| {
        let suits = |kind: &&'static Kind| {
            let Some(reader) = kind.reader() else { return false };
            let has_phase = reader.phasing.as_ref().is_none_or(|phasing| {
                phases.iter().any(|(phase, _)| phase.is_among(phasing.kinds) && (phasing.takes)(test, phase))
            });
            has_phase && (reader.needs)(&TableView::new(test, index, Args::new(kind, &settings))).is_ok()
        };
        let mut names: Vec<&str> = kinds::ALL.iter().copied().filter(suits).map(|kind| kind.name).collect();
        // Any table with a time would pass for slip times, and one with a displacement for a track.
        let roles = Roles { table: &test.tables[index], given: &[] };
        let is_instrument = [role::FORCE, role::STRESS, role::TORQUE, role::SHEAR_RATE, role::STORAGE_MODULUS]
            .into_iter()
            .any(|role| roles.has(role));
        let is_sampled = is_instrument || names.contains(&"track");
        names.retain(|&name| match name {
            "slip-times" | "trials" => !is_sampled,
            "track" | "angle" | "sinusoid" | "drag" | "thrust" => !is_instrument,
            _ => true,
        });
        names
    };
    phases.iter().enumerate().map(of_table).collect()
}

/// The measurements that the test was most likely run for, each with the first table that holds it.
pub(crate) fn likely_kinds(test: &Test) -> Vec<(&'static str, &Table)> {
    const MEASUREMENTS: [&str; 10] = [
        "flow-curve",
        "frequency-sweep",
        "amplitude-sweep",
        "relaxation",
        "creep",
        "oscillation",
        "pull-off",
        "indentation",
        "track",
        "slip-times",
    ];
    let oscillates = test.phases.iter().any(|phase| phase.kind == PhaseKind::Oscillation);
    let is_pulled =
        test.phases.iter().any(|phase| phase.kind == PhaseKind::Unload && phase.ramp.is_some_and(|ramp| ramp.is_pull));
    let rows_in = |kind| test.phases.iter().filter(|phase| phase.kind == kind).map(Phase::rows).sum::<usize>();
    let is_held = 3 * rows_in(PhaseKind::Hold) > rows_in(PhaseKind::Load);
    let is_likely = |kind: &str, table: &Table| {
        let roles = Roles { table, given: &[] };
        match kind {
            // A brief pause at the end of a ramp is no test.
            "relaxation" => !oscillates && !is_pulled && is_held,
            "pull-off" => is_pulled && !oscillates,
            // A load before a pull or an oscillation only makes the contact for it.
            "indentation" => !oscillates && !is_pulled && rows_in(PhaseKind::Creep) == 0,
            // Without a clock a bare x and y are any curve, but a named point is a tracker's.
            "track" => {
                let is_named = |point: &Point| point.name.len() > 1 && point.coordinates.len() > 1;
                roles.has(role::TIME)
                    || roles.has(role::FRAME)
                    || points::points(&roles).is_ok_and(|points| points.iter().any(is_named))
            }
            _ => MEASUREMENTS.contains(&kind),
        }
    };
    let suited = suited_kinds(test)
        .into_iter()
        .zip(&test.tables)
        .flat_map(|(kinds, table)| kinds.into_iter().map(move |kind| (kind, &**table)));
    grouped(suited.filter(|(kind, table)| is_likely(kind, table)), |(kind, _)| *kind)
        .into_iter()
        .map(|(_, found)| found[0])
        .collect()
}
