//! All rows of the test that one record is of, with their phases and channels.

use super::overview::{channel, channels};
use crate::options::Args;
use crate::options::common::PHASE;
use crate::options::tracking::{ALIGN, JUMPS, POINT, THRESHOLD};
use crate::protocol::PhaseKind;
use crate::recording::{ColumnView, Part, PointMovements, ReadingOptions, Recording, Units};
use crate::results::{Overview, OverviewChannel, WholeTest};
use crate::role;
use std::ops::Range;
use std::sync::Arc;

type Phases = Vec<(usize, &'static str, Range<usize>)>;

/// A table of no known measurement is shown by so many of its columns.
const MOST_COLUMNS: usize = 3;

fn of_column(name: String, column: &ColumnView) -> Option<OverviewChannel> {
    let (unit, numbers) = column.in_own_si().ok().or_else(|| Some((String::new(), column.bare().ok()?.to_vec())))?;
    Some(OverviewChannel { name, unit, numbers }).filter(|_| column.holds_numbers())
}

/// Its movements by their numbers, and the rests between them under the number 0.
fn with_rests(found: &PointMovements, origin: usize, rows: usize) -> Phases {
    let (mut phases, mut end) = (Phases::new(), 0);
    for (movement, number) in found.movements.iter().zip(1..) {
        let in_file = movement.rows.clone().filter(|&row| found.footage.lines[row] > 0);
        let places = in_file.map(|row| found.footage.places[row] as usize - origin);
        let Some((first, last)) = places.clone().min().zip(places.max()).filter(|(first, _)| *first >= end) else {
            continue;
        };
        phases.extend([(0, PhaseKind::Rest.name(), end..first), (number, PhaseKind::Movement.name(), first..last + 1)]);
        end = last + 1;
    }
    // A steady or a noisy motion has none either, so that need be no rest.
    phases.push((0, if phases.is_empty() { "no movement stands out" } else { PhaseKind::Rest.name() }, end..rows));
    phases.into_iter().filter(|(.., rows)| !rows.is_empty()).collect()
}

/// Shows a track by the coordinates of the point whose movements were `found`, or else of its first.
fn show_point(overview: &mut Overview, part: &Part, found: Option<&PointMovements>) {
    let mut all = part.all_points().unwrap_or_default().into_iter();
    let moving = all.find(|own| found.is_none_or(|found| found.point == own.name));
    let Some(point) = part.given_point().ok().flatten().or(moving) else { return };
    let (units, unit) = if found.is_some_and(|own| own.is_scaled) { (Units::Metres, "m") } else { (Units::Any, "") };
    let coordinates = part.coordinates(&point, units).into_iter().flatten().zip(point.names());
    let channel = |name: &str, numbers| OverviewChannel { name: name.into(), unit: unit.into(), numbers };
    overview.channels.extend(coordinates.map(|(own, name)| channel(name, own.numbers)));
    overview.title = if point.name == "1" { String::new() } else { point.name.clone() };
}

/// Adds the columns that the user has named. A table with no channel yet is shown by those, or else by its first.
fn show_columns(overview: &mut Overview, part: &Part, rangeable: &mut Vec<OverviewChannel>) {
    let given = part.all_given().unwrap_or_default().into_iter();
    let given = given.filter(|(name, _)| rangeable.iter().all(|own| own.name != *name));
    let given = Vec::from_iter(given.filter_map(|(name, column)| of_column(name, &column)));
    if overview.channels.is_empty() {
        let any = part.columns().filter_map(|own| of_column(own.title(), &own)).take_while(|_| given.is_empty());
        overview.channels = given.iter().cloned().chain(any).take(MOST_COLUMNS).collect();
    }
    rangeable.extend(given);
}

fn is_seen(overview: &Overview, row: usize) -> bool {
    overview.channels.first().is_some_and(|own| own.numbers[row].is_finite())
}

/// Between two movements the point may have been lost, which is no rest.
fn name_gaps(overview: &mut Overview) {
    for index in 0..overview.phases.len() {
        let (number, _, rows) = overview.phases[index].clone();
        if number == 0 && 2 * rows.clone().filter(|&row| is_seen(overview, row)).count() < rows.len() {
            overview.phases[index].1 = "not seen";
        }
    }
}

/// The rows that a wider range would take in: all frames of a track, or else the phases that are in use.
fn within_reach(overview: &Overview, is_track: bool) -> Vec<bool> {
    let mut within = Vec::from_iter((0..overview.lines.len()).map(|row| is_track && is_seen(overview, row)));
    for (.., rows) in &overview.phases {
        if !is_track && overview.is_used[rows.clone()].contains(&true) {
            within[rows.clone()].fill(true);
        }
    }
    within
}

/// `places` are those that the record rests on, and `clock` is one with its time as `range` counts it.
/// Unless the test `has_own_lines`, only the record's own table is taken.
pub(super) fn whole_test(
    args: &Args,
    (recording, index): (&Recording, usize),
    (places, clock): (&[Range<usize>], Option<(usize, f64)>),
    labels: &[(String, String)],
    (options, has_own_lines): (&Arc<ReadingOptions>, bool),
) -> WholeTest {
    let is_track = args.kind.option(JUMPS.spec.name).is_some();
    let mut options = ReadingOptions::clone(options);
    let named = labels.iter().find(|(name, _)| name == POINT.spec.name).map(|(_, point)| point.clone());
    options.tracking.point =
        named.or(args.of_any_kind::<Vec<String>>(POINT.spec.name).and_then(|own| own.into_iter().next()));
    // An angle's movements are not those of any point.
    let has_movements = args.kind.option(THRESHOLD.spec.name).is_some_and(|own| own.unit() == THRESHOLD.spec.unit());
    options.tracking.threshold = args.number(THRESHOLD.spec.name).filter(|_| has_movements);
    let recording = &recording.under(&Arc::new(options));
    let part = &recording.parts[index];
    let mut is_used = vec![false; recording.rows()];
    places.iter().for_each(|run| is_used[run.clone()].fill(true));
    let own = recording.place(index, 0)..recording.place(index, part.rows());
    let mut overview = Overview {
        title: String::new(),
        channels: if is_track { Vec::new() } else { channels(args, recording) },
        phases: recording.phases.iter().map(|own| (own.number, own.kind.name(), recording.places(own))).collect(),
        lines: recording.parts.iter().flat_map(Part::lines).copied().collect(),
        file: part.table().file.to_string(),
        is_used,
    };
    let roles = args.kind.roles().iter().filter(|role| role.unit.is_some() && !is_track);
    let mut rangeable = Vec::from_iter(roles.filter_map(|role| channel(recording, *role)));
    if let Some((times, (place, time))) = rangeable.iter_mut().find(|own| own.name == role::TIME.name).zip(clock) {
        let shift = times.numbers.get(place).map(|own| time - own).filter(|own| own.is_finite()).unwrap_or(0.0);
        times.numbers.iter_mut().for_each(|own| *own += shift);
    }
    let is_one_table = !has_own_lines || overview.phases.is_empty() || overview.channels.is_empty();
    if is_one_table {
        overview = overview.of_rows(own.clone());
        rangeable.iter_mut().for_each(|channel| channel.numbers = channel.numbers[own.clone()].to_vec());
    }
    if is_track {
        let found = recording.movements(index).ok();
        show_point(&mut overview, part, found.as_ref());
        overview.phases =
            found.filter(|_| has_movements).map(|found| with_rests(&found, own.start, own.len())).unwrap_or_default();
        name_gaps(&mut overview);
        // With `align`, `range` counts from an event, as the record's own figures do.
        let times = part.track_times(&mut Vec::new()).ok().filter(|_| args.settings.get(ALIGN.spec.name).is_none());
        let (name, unit) = (role::TIME.name.into(), "s".into());
        rangeable.extend(times.map(|numbers| OverviewChannel { name, unit, numbers }));
    } else if is_one_table {
        show_columns(&mut overview, part, &mut rangeable);
    }
    if overview.phases.is_empty() {
        overview.phases.push((0, "", 0..overview.lines.len()));
    }
    let can_be = |kind: PhaseKind| match kind {
        PhaseKind::Movement => is_track,
        PhaseKind::Rest if is_track => true,
        _ => args.kind.option(PHASE.spec.name).is_some(),
    };
    let parts = if is_one_table { std::slice::from_ref(part) } else { &recording.parts };
    WholeTest {
        is_within_reach: within_reach(&overview, is_track),
        overview,
        rangeable,
        skipped: parts.iter().flat_map(Part::skipped_lines).collect(),
        phase_names: PhaseKind::ALL.into_iter().filter(|(kind, _)| can_be(*kind)).map(|(_, name)| name).collect(),
        has_own_lines,
    }
}
