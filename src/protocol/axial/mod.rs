//! The phases of a probe that travels along one axis and feels a force.

mod cycles;
mod dwells;
mod log;
mod moves;
mod sense;
mod sines;

use super::channels::{Signal, cut};
use super::phase::PhaseKind::{Creep, Hold, Load, Oscillation, Other, Recovery, Rest, Unload};
use super::phase::{Phase, Ramp};
use crate::signal::cycles::Cycling;
use crate::statistics::{extent, median, range};
use dwells::{jitter, straight_pieces};
pub(super) use log::AxialTable;
use log::Log;
use moves::{Drive, Motion, Move};
use sense::Probe;
use sines::Sine;
use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::ops::Range;

/// The phases of tables that follow each other. `site` is the number of their first site, and is left at the next.
pub(super) fn phases(axial_tables: &[AxialTable], site: &mut usize) -> Vec<Phase> {
    axial_tables
        .chunk_by(|earlier, later| later.continues(earlier))
        .flat_map(|axial_tables| of_log(&Log::new(axial_tables), site))
        .collect()
}

/// Whether the force, and not the displacement, is the channel that is made of straight lines.
fn is_force_controlled(log: &Log) -> bool {
    /// As a share of each channel's range.
    const TOLERANCE: f64 = 0.01;
    let channels = [&log.displacement, &log.force];
    let [travel, load] = channels.map(|values| (5.0 * jitter(&log.times, values) / range(values)).max(TOLERANCE));
    let pieces = |values: &[f64], share: f64| straight_pieces(&log.times, values, share * range(values));
    let is_held_throughout =
        range(&log.force) < 2.0 * TOLERANCE * median(log.force.iter().copied()).abs() && load > 0.2;
    let creeps = || {
        crate::signal::legs::legs(&log.displacement, 0.1 * range(&log.displacement)).len() == 1
            && pieces(&log.displacement, travel) > 3
    };
    let [by_travel, by_force] = channels.map(|values| pieces(values, travel.max(load)));
    log.has_clock && (by_force + 1 < by_travel || is_held_throughout && creeps())
}

/// Moves a boundary that is within a row or two of one that the file marks onto it.
fn snap(moves: &mut [Move], blocks: &[Range<usize>]) {
    const REACH: usize = 2;
    for later in 1..moves.len() {
        let (first, edge, end) = (moves[later - 1].rows.start, moves[later].rows.start, moves[later].rows.end);
        let marked = blocks.get(blocks.partition_point(|block| block.start + REACH < edge)).map(|block| block.start);
        let is_sine = moves[later - 1..=later].iter().any(|found| found.motion == Motion::Sine);
        if let Some(marked) =
            marked.filter(|&marked| marked <= edge + REACH && marked > first && marked < end && !is_sine)
        {
            (moves[later - 1].rows.end, moves[later].rows.start) = (marked, marked);
        }
    }
}

fn all_sines(log: &Log) -> Vec<Sine> {
    if let [axial] = log.axial_tables
        && log.has_clock
        && !axial.oscillations.is_empty()
    {
        return sines::listed(&log.times, &log.displacement, &axial.oscillations);
    }
    let of_block = |block: Range<usize>| {
        let found =
            sines::sines(&log.times[block.clone()], &log.displacement[block.clone()], &log.force[block.clone()]);
        let placed = move |rows: Range<usize>| block.start + rows.start..block.start + rows.end;
        found.into_iter().map(move |sine| Sine {
            rows: placed(sine.rows),
            steady: Cycling { rows: placed(sine.steady.rows), ..sine.steady },
            ..sine
        })
    };
    cut(0..log.times.len(), log.restarts.iter().copied()).into_iter().flat_map(of_block).collect()
}

/// Whether a ramp beside a sine is only its first or last swing: within its ends, and shorter than its period.
fn is_swing(log: &Log, drive: &[f64], ramp: &Move, sine: &Sine) -> bool {
    const MARGIN: f64 = 0.1;
    let ((low, high), (least, most)) =
        (extent(drive[sine.steady.rows.clone()].iter().copied()), extent(drive[ramp.rows.clone()].iter().copied()));
    let turned = (log.times[ramp.rows.end - 1] - log.times[ramp.rows.start]) * sine.steady.angular_frequency;
    matches!(ramp.motion, Motion::Ramp(_)) && turned < TAU && (low - least).max(most - high) < MARGIN * (high - low)
}

fn all_moves(log: &Log, drive: &[f64], response: &[f64], sines: &[Sine]) -> Vec<Move> {
    let (mut moves, span) = (Vec::<Move>::new(), range(drive));
    for index in 0..=sines.len() {
        let (before, after) = (index.checked_sub(1).map(|before| &sines[before]), sines.get(index));
        let rows = before.map_or(0, |sine| sine.rows.end)..after.map_or(drive.len(), |sine| sine.rows.start);
        let own = (!rows.is_empty())
            .then(|| Drive::new(&log.times[rows.clone()], &drive[rows.clone()], &response[rows.clone()], span).moves());
        let placed = |found: Move| Move { rows: rows.start + found.rows.start..rows.start + found.rows.end, ..found };
        let mut own: VecDeque<Move> = own.into_iter().flatten().map(placed).collect();
        let is_swing_of = |sine: Option<&Sine>, ramp: &Move| sine.is_some_and(|sine| is_swing(log, drive, ramp, sine));
        while let Some((swing, sine)) = own.pop_front_if(|ramp| is_swing_of(before, ramp)).zip(moves.last_mut()) {
            sine.rows.end = swing.rows.end;
        }
        let mut start = rows.end;
        while let Some(swing) = own.pop_back_if(|ramp| is_swing_of(after, ramp)) {
            start = swing.rows.start;
        }
        moves.extend(own);
        moves.extend(after.map(|sine| Move { rows: start..sine.rows.end, motion: Motion::Sine }));
    }
    snap(&mut moves, &log.blocks);
    moves
}

fn of_log(log: &Log, site: &mut usize) -> Vec<Phase> {
    /// A change of force is real at this many standard deviations of its noise, and this share of its range.
    const SIGNIFICANT: f64 = 8.0;
    const LEAST_SHARE: f64 = 0.005;
    /// A test is a pull-off if tension makes up this share of its range of force.
    const PULL_SHARE: f64 = 0.3;
    let (axial, force_range) = (&log.axial_tables[0], range(&log.force));
    let sines = all_sines(log);
    let by_force = log.piezo.is_none()
        && if sines.is_empty() { is_force_controlled(log) } else { sines.iter().all(|sine| sine.is_of_force) };
    let (signal, drive, response) = match log.piezo_signal().zip(log.piezo.as_ref()) {
        Some((signal, piezo)) => (signal, piezo, &log.force),
        None if by_force => (&axial.force, &log.force, &log.displacement),
        None => (&axial.displacement, &log.displacement, &log.force),
    };
    let mut moves = all_moves(log, drive, response, &sines);
    for found in moves.iter_mut().filter(|found| matches!(found.motion, Motion::Ramp(_))) {
        let Range { start, end } = found.rows;
        found.motion = Motion::Ramp((log.displacement[end - 1] - log.displacement[start.saturating_sub(1)]).signum());
    }
    let least = (SIGNIFICANT * log.force_noise()).max(LEAST_SHARE * force_range);
    let probe = Probe {
        displacement: &log.displacement,
        force: &log.force,
        moves: &moves,
        least,
        is_gap: axial.is_gap,
        is_normal: axial.is_normal,
    };
    let (sense, mut steady) = (probe.sense(), sines.into_iter().map(|sine| sine.steady));
    let baseline = sense.as_ref().map_or(0.0, |sense| sense.baseline);
    let phase = |Move { rows, motion }: &Move| {
        let (low, high) = probe.extremes(rows);
        let force = Some((high - baseline).max(baseline - low)).filter(|force| *force > least).unwrap_or(0.0);
        let is_loaded = || (median(log.force[rows.clone()].iter().copied()) - baseline).abs() > 0.5 * least;
        let held = |signal: &Signal, values: &[f64]| {
            let level = median(values[rows.clone()].iter().copied());
            signal.control(level, level)
        };
        let new = |kind, control, evidence: String| Phase::new(kind, log.stretches(rows), control, evidence);
        let phase = match (*motion, &sense) {
            (Motion::Sine, _) => {
                let (low, high) = extent(drive[rows.clone()].iter().copied());
                let cycles = steady
                    .next()
                    .map(|steady| Cycling { rows: log.stretches(&steady.rows).swap_remove(0).rows, ..steady });
                Phase { cycles, ..new(Oscillation, signal.control(low, high), "it follows a sine".into()) }
            }
            (Motion::Ramp(_), None) => new(
                Other,
                signal.control(drive[rows.start], drive[rows.end - 1]),
                "no contact: the force never leaves its noise".into(),
            ),
            (Motion::Ramp(travel), Some(sense)) => {
                let (kind, way) = if travel == sense.inward { (Load, "into") } else { (Unload, "out of") };
                let pulled =
                    sense.tension.map_or(0.0, |sign| if sign > 0.0 { high - baseline } else { baseline - low });
                // A rheometer is no indenter.
                let is_pull = axial.is_gap || sense.tension.is_none() || pulled > PULL_SHARE * force_range;
                let ramp = Some(Ramp {
                    site: 0,
                    travel,
                    tension: sense.tension,
                    pulls: pulled > least,
                    is_pull,
                    is_either: sense.is_either,
                });
                Phase {
                    ramp,
                    ..new(
                        kind,
                        signal.control(drive[rows.start], drive[rows.end - 1]),
                        format!("the {} is ramped {way} the sample", signal.name),
                    )
                }
            }
            (Motion::Still, _) if !is_loaded() => new(Rest, held(signal, drive), "nothing moves or presses".into()),
            (Motion::Still, _) if !by_force => new(Hold, held(signal, drive), format!("the {} is held", signal.name)),
            (Motion::Still | Motion::Creeping, _) => {
                new(Creep, held(&axial.force, &log.force), "the force is held".into())
            }
        };
        (phase, force)
    };
    let mut phases: Vec<(Phase, f64)> = moves.iter().map(phase).collect();
    cycles::number(&mut phases, site);
    let mut phases: Vec<Phase> = phases.into_iter().map(|(phase, _)| phase).collect();
    for later in (2..phases.len()).filter(|_| by_force) {
        if phases[later - 2..=later].iter().map(|phase| phase.kind).eq([Creep, Unload, Rest]) {
            (phases[later].kind, phases[later].evidence) = (Recovery, "no force, after creep".into());
        }
    }
    phases
}
