//! Relaxation from a stress and a strain, or from a relaxation modulus.

use super::hold::{self, Hold};
use super::stepped;
use crate::kinds::base::fitting::unsuited;
use crate::kinds::prelude::*;
use crate::kinds::shared::decay::{self, Settled};
use crate::kinds::shared::history::Timeline;
use crate::kinds::shared::loading::Loaded;
use crate::kinds::shared::viscoelastic::Experiment;
use crate::kinds::shared::{history, strain};
use crate::laws::Values;
use crate::laws::viscoelastic::Response;
use crate::laws::viscoelastic::properties::EQUILIBRIUM;
use crate::models::convolution::{Change, Convolution, Imposed, ramps};
use crate::signal::noise::noise;
use crate::statistics::Line;
use std::sync::Arc;

/// A law that levels off while the stress goes on falling has made up its equilibrium. Where a gel relaxes by only a
/// tenth, such a law still comes within 1 % of every point, and so passes for a fit. `origin` is the time of the step.
fn false_plateau(fitted: &Fitted, series: &Series, origin: f64) -> Option<Warning> {
    /// The end is from this share of the last time on, which is half a decade, and must have so many rows.
    const END: f64 = 0.316;
    const LEAST_ROWS: usize = 5;
    /// There the stress falls by this many times what the law does, and the excess is this many standard errors.
    const OVER_LAW: f64 = 3.0;
    const OVER_ERROR: f64 = 5.0;
    /// A sensor's drift may give less than this share of the stress, or of all that it has lost.
    const OF_STRESS: f64 = 0.01;
    const OF_LOSS: f64 = 0.1;
    fitted.law.filter(|&law| Values { law, numbers: &fitted.values }.any(EQUILIBRIUM) > 0.0)?;
    let (times, law, residuals) = (&fitted.data[role::TIME], series.numbers_of("fitted"), fitted.residuals());
    let (first, last) = fitted.rows().next().zip(fitted.rows().next_back())?;
    let end = Vec::from_iter(fitted.rows().filter(|&row| times[row] - origin >= END * (times[last] - origin)));
    let along =
        |log: &dyn Fn(usize) -> f64| Line::through(end.iter().map(|&row| ((times[row] - origin).ln(), log(row))));
    let (excess, of_law) = (along(&|row| residuals[row]), along(&|row| law[row].ln()));
    let fall = (excess.slope + of_law.slope) * END.ln();
    let is_false = end.len() >= LEAST_ROWS
        && fall > OVER_LAW * of_law.slope * END.ln()
        && -excess.slope > OVER_ERROR * excess.slope_error
        && fall > OF_STRESS.max(OF_LOSS * (law[first] / law[last]).ln());
    is_false.then(|| {
        unsuited(&format!(
            "it levels off, while the stress falls by {} over the last half decade",
            display::percent(fall)
        ))
    })
}

pub(super) fn task(view: &View, excerpt: &Excerpt, loaded: &mut Loaded) -> Result<FitTask> {
    /// Stresses that stay this many times above their noise are fitted as logarithms.
    const CLEAR: f64 = 20.0;
    let (args, settled) = (&view.args, Settled::new(view, excerpt, loaded)?);
    if decay::is_modulus(view) && settled.is_step && stepped::is_wide(&settled.history[role::TIME]) {
        return stepped::task(args, settled.moduli(&loaded.kept)?);
    }
    let (Settled { history, holds, calm, began, is_step, halfway }, kept) = (settled, &loaded.kept);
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
    let basis = convolution.basis(changes);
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
        (if decay::is_modulus(view) { role::RELAXATION_MODULUS } else { role::STRESS }, args.optional(&hold::AT));
    let task =
        Experiment { response, problems }.task(args, if is_log { "" } else { "Pa" }, data, move |fitted, _| {
            let (mut outcome, series, loading) =
                (Outcome::default(), target.series(fitted, measured, 0.0), loading.clone());
            outcome.series.push(if measured == role::STRESS {
                series.column("strain", "", fitted.data[role::STRAIN].clone())
            } else {
                series
            });
            outcome.warnings.extend(is_log.then(|| false_plateau(fitted, &outcome.series[0], halfway)).flatten());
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
