//! Relaxation from a stress and a strain, or from a relaxation modulus.

use super::hold::{self, Hold};
use crate::kinds::prelude::*;
use crate::kinds::shared::history;
use crate::kinds::shared::history::Timeline;
use crate::kinds::shared::loading::{self, Loaded, SHEARED as ROLES};
use crate::kinds::shared::strain;
use crate::kinds::shared::viscoelastic::Experiment;
use crate::laws::viscoelastic::Response;
use crate::models::convolution::{Change, Convolution, Imposed, ramps};
use crate::signal::noise::{noise, noise_between, noise_peak};
use crate::statistics::{maximum, median, median_of_three};
use std::collections::HashSet;
use std::f64::consts::SQRT_2;
use std::ops::Range;
use std::sync::Arc;

/// A strain has settled when it stays within this share of its level.
const SETTLED: f64 = 0.02;

fn is_modulus(view: &View) -> bool {
    let roles = &view.part;
    roles.is_given(role::RELAXATION_MODULUS)
        || roles.has(role::RELAXATION_MODULUS) && !(roles.has(role::STRESS) && roles.has(role::STRAIN))
}

pub(super) fn needs(view: &View) -> Result<()> {
    view.needs(if is_modulus(view) { &[role::TIME] } else { ROLES })
}

/// A modulus is the stress under a strain of 1.
pub(super) fn of_table(view: &View) -> Result<Observed> {
    let rest = match is_modulus(view) {
        true => vec![
            Channel::of(role::STRESS, view.part.numbers(role::RELAXATION_MODULUS)?),
            Channel::of(role::STRAIN, vec![1.0; view.part.rows()]),
        ],
        false => view.channels(&ROLES[1..])?,
    };
    view.observe([vec![loading::clock(view)?], rest].concat())
}

/// The rows of a hold from when the strain has settled and the tool has stopped ringing.
fn calm(data: &Observed, hold: Range<usize>) -> Range<usize> {
    /// A relaxing stress never rises, within this many rows, by this many times its noise more than chance allows.
    const SOON: usize = 4;
    const RISE: f64 = 1.5;
    /// Nor by this share of itself, to any purpose.
    const HARMLESS: f64 = 0.005;
    /// After so many rows a lone reading is no ringing.
    const FIRST_ROWS: usize = 10;
    /// A rise this many times as large is ringing wherever it comes.
    const PLAIN: f64 = 3.0;
    let (strains, stresses) = (&data[role::STRAIN], &data[role::STRESS]);
    let middle = hold.start + hold.len() / 2;
    let (level, end) = (median(strains[middle..hold.end].iter().copied()), &stresses[middle..hold.end]);
    // A filter makes neighbours alike.
    let noise = noise(end).max(noise_between(end, SOON));
    let settled = (hold.start..middle)
        .rfind(|&row| (strains[row] / level - 1.0).abs() > SETTLED)
        .map_or(hold.start, |row| row + 1);
    // The noise may grow with the stress.
    let late = median(stresses[middle..hold.end].iter().map(|stress| stress.abs())).max(10.0 * noise);
    let from_noise = noise_peak(SQRT_2, SOON * hold.len().max(100));
    let steadied = |row: usize| match row > settled + FIRST_ROWS {
        true => median_of_three(&[stresses[row - 1], stresses[row], stresses[row + 1]]),
        false => stresses[row],
    };
    // As a multiple of what chance allows.
    let rise_to = |row: usize| {
        let by_chance = (from_noise + RISE) * noise * (stresses[row] / late).clamp(1.0, 10.0);
        let rises = (row.saturating_sub(SOON).max(settled)..row).map(|before| steadied(row) - steadied(before));
        maximum(rises) / by_chance.max(HARMLESS * stresses[row])
    };
    // Ringing dies away, so a slight rise that comes long after the last is the sensor's wander.
    let rings =
        |calm: usize, row: usize| rise_to(row) > if row - calm <= calm - settled + FIRST_ROWS { 1.0 } else { PLAIN };
    (settled..middle).fold(settled, |calm, row| if rings(calm, row) { row + 1 } else { calm })..hold.end
}

/// The number of rows before the loading begins, and the stress that the instrument reads in them.
fn at_rest(data: &Observed, hold: &Range<usize>) -> (usize, f64) {
    /// Noise seldom reaches this many standard deviations.
    const SIGNIFICANT: f64 = 4.0;
    let (strains, stresses) = (&data[role::STRAIN], &data[role::STRESS]);
    let [strain_noise, stress_noise] =
        [strains, stresses].map(|values| noise(&values[hold.start + hold.len() / 2..hold.end]));
    // A slow ramp is near zero for many rows too.
    let low = strains.iter().take_while(|strain| strain.abs() < 0.5 * SETTLED * strains[hold.end - 1].abs()).count();
    let rows =
        (0..low).rfind(|&row| (strains[row] - strains[0]).abs() <= SIGNIFICANT * strain_noise).map_or(0, |row| row + 1);
    let tare = median(stresses[..rows].iter().copied());
    (rows, if tare.abs() > SIGNIFICANT * stress_noise / (rows as f64).sqrt() { tare } else { 0.0 })
}

pub(super) fn task(view: &View, excerpt: &Excerpt, loaded: &mut Loaded) -> Result<FitTask> {
    /// Stresses that stay this many times above their noise are fitted as logarithms.
    const CLEAR: f64 = 20.0;
    let (args, mut history, kept) = (&view.args, std::mem::take(&mut loaded.history).complete(ROLES), &mut loaded.kept);
    history.at_least(5)?;
    let holds = hold::holds(view, excerpt, &history);
    let first = holds.first().cloned().ok_or_else(|| view.error("the hold has no complete rows"))?;
    let level = history[role::STRAIN][first.end - 1];
    let (unloaded, tare) = at_rest(&history, &first);
    let sign = (median(history[role::STRESS][first.start..first.start + first.len().div_ceil(2)].iter().copied())
        - tare)
        .signum();
    history[role::STRESS].iter_mut().for_each(|stress| *stress = sign * (*stress - tare));
    history[role::STRAIN].iter_mut().for_each(|strain| *strain *= level.signum());
    let calm: Vec<Range<usize>> = holds.iter().map(|rows| calm(&history, rows.clone())).collect();
    let early: HashSet<u32> = holds
        .iter()
        .zip(&calm)
        .flat_map(|(hold, calm)| &history.places[hold.start..calm.start])
        .chain(&history.places[..unloaded])
        .copied()
        .collect();
    *kept = std::mem::take(kept).complete(ROLES);
    kept.keep_quietly(
        "before the strain has settled and the tool has stopped ringing",
        &kept.places.iter().map(|place| !early.contains(place)).collect::<Vec<_>>(),
    );
    let (times, strains) = (&history[role::TIME], &history[role::STRAIN]);
    // With no row from before it, the loading starts at zero time: by a step, or by a ramp if the first row is still on one.
    let (began, is_step) = (
        if unloaded > 0 { times[unloaded - 1] } else { times[0].min(0.0) },
        unloaded == 0 && (strains[0] / level.abs() - 1.0).abs() <= SETTLED,
    );
    let halfway = (0..first.end)
        .find(|&row| strains[row] >= 0.5 * level.abs())
        .filter(|_| !is_step)
        .map_or(began, |row| 0.5 * (times[row] + row.checked_sub(1).map_or(began, |before| times[before])));
    let held = hold::until_last_kept(calm[0].clone(), &history, kept);
    let (loads, whole) = (history[role::STRESS][held.clone()].to_vec(), history.clone());
    let starts: Vec<usize> =
        holds.iter().zip(&calm).flat_map(|(rows, calm)| [rows.start, calm.start, rows.end]).collect();
    let timeline = Timeline::new(history, &starts);
    let (times, strains) = (&timeline.data[role::TIME], &timeline.data[role::STRAIN]);
    let skipped = times.partition_point(|time| *time <= began);
    let points: Vec<usize> = timeline.among(kept).into_iter().filter(|&point| point >= skipped).collect();
    let mut data = timeline.data_at(&points, kept);
    strain::check_unit(view.part.require(role::STRAIN).ok(), strains)?;
    data.at_least(4)?;
    let Hold { share, rebound, drift } = hold::measure(args, (&whole, held, holds.len() == 1), &loads, &mut data);
    let modulus = |row: usize| {
        let time = whole[role::TIME][row];
        (time - halfway, (whole[role::STRESS][row] - drift.at(time)) / whole[role::STRAIN][row])
    };
    let moduli = Vec::from_iter(calm[0].clone().map(modulus));
    let durations =
        [began].iter().chain(&times[skipped..]).zip(&times[skipped..]).map(|(before, time)| time - before).collect();
    let mut changes = ramps(&[&[0.0], &strains[skipped..]].concat());
    if is_step {
        changes[0] = Change { jump: changes[0].rise, rise: 0.0 };
    }
    let convolution =
        Convolution::new(Imposed::Strain, durations, points.iter().map(|point| point - skipped).collect());
    let basis = convolution.basis(&changes);
    let stresses = &data[role::STRESS];
    let ((least, _), late_noise) =
        (extent(stresses.iter().copied()), noise(&stresses[stresses.len().saturating_sub(20)..]));
    let is_log = least > CLEAR * late_noise && least > 0.0 && excerpt.phases.len() == 1;
    let variation = is_log.then(|| spread(&Vec::from_iter(stresses.iter().map(|stress| stress.ln()))).min(1.0));
    let target = timeline.target(&points, role::STRESS, is_log).drifting(drift, &data[role::TIME]);
    let loading = Arc::new((convolution, basis));
    let mut response =
        Response::outlined(moduli.iter().copied()).ok_or_else(|| view.error("there is no stress in the hold"))?;
    let span = (
        response.shortest.max(data[role::TIME][0] - halfway),
        response.longest.min(data[role::TIME][data.rows() - 1] - halfway).max(response.shortest),
    );
    (response.shortest, response.longest) = span;
    let (own_target, own_loading) = (target.clone(), loading.clone());
    let problems = Box::new(move |formula, starts| vec![own_target.under(&own_loading, formula, starts)]);
    let (measured, at) =
        (if is_modulus(view) { role::RELAXATION_MODULUS } else { role::STRESS }, args.optional(&hold::AT));
    let task =
        Experiment { response, problems }.task(args, if is_log { "" } else { "Pa" }, data, move |fitted, _| {
            let (mut outcome, series, loading) =
                (Outcome::default(), target.series(fitted, measured, 0.0), loading.clone());
            outcome.series.push(if measured == role::STRESS {
                series.column("strain", "", fitted.data[role::STRAIN].clone())
            } else {
                series
            });
            outcome.figures.push(Figure::fit("Relaxation", "time", measured.name).log(true, is_log));
            hold::describe(&share, fitted.without_left_out(moduli.iter().copied(), halfway), at, &mut outcome);
            history::offer(&mut outcome, measured, span, is_log, move |material| {
                let (convolution, basis) = &*loading;
                convolution.response(material, basis)
            });
            outcome
        })?;
    Ok(FitTask { artefacts: rebound.into_iter().collect(), variation: variation.unwrap_or(task.variation), ..task })
}
