//! The values of a step or a group: its one record's, its joint fit's, or the mean over replicates.

use super::comparison::is_measure;
use super::results::Record;
use super::step::{Run, is_joint};
use crate::fit::Interval;
use crate::fit::distributions::{NORMAL_95, normal, student, student_scale};
use crate::signal::statistics::{mean, quantile, spread};
use crate::steps::common::{CALIBRATE, RMS_RESIDUAL};
use crate::steps::estimate::{Drawing, Draws, Estimate, Lazy};
use crate::steps::outcome::{Code, Outcome, Warning};
use crate::steps::settings::Readable;
use std::collections::HashMap;
use std::sync::Arc;

/// The spread of more records than this holds their own errors well enough, and their draws need not be made.
const FEW_RECORDS: usize = 30;

/// The groups, and the step's own outcome.
pub(super) fn summarise(run: &Run, records: &[Record], warnings: &mut Vec<Warning>) -> (Vec<Record>, Arc<Outcome>) {
    let mut sets: Vec<(&String, Vec<&Record>)> = Vec::new();
    let mut indices = HashMap::new();
    for (group, record) in records.iter().filter_map(|record| Some((record.group.as_ref()?, record))) {
        let index = *indices.entry(group).or_insert(sets.len());
        sets.resize_with(sets.len().max(index + 1), || (group, Vec::new()));
        sets[index].1.push(record);
    }
    let group = |(name, members): &(&String, Vec<&Record>)| {
        let failure = members
            .iter()
            .all(|record| record.outcome.is_err())
            .then(|| crate::error::Error::new("every record of the group failed"));
        Record {
            outcome: failure.map_or_else(|| Ok(Arc::new(of_set(run, members, &format!("group {name}")))), Err),
            ..Record::new(name, &run.settings)
        }
    };
    let groups: Vec<Record> = sets.iter().map(group).collect();
    warnings.extend(super::names::near_twins(groups.iter().map(|group| &group.name)));
    let all: Vec<&Record> = records.iter().collect();
    let mut whole = match (&groups[..], run.kind.reader()) {
        ([only], _) if sets[0].1.len() == records.len() => only
            .outcome
            .as_deref()
            .map(|outcome| Outcome { values: outcome.values.clone(), ..Outcome::default() })
            .unwrap_or_default(),
        ([], _) => of_set(run, &all, "step"),
        (_, Some(reader)) if !reader.replicates => of_set(run, &all, "step"),
        _ => Outcome::default(),
    };
    warnings.append(&mut whole.warnings);
    (groups, Arc::new(whole))
}

fn of_set(run: &Run, records: &[&Record], name: &str) -> Outcome {
    let succeeded: Vec<&Outcome> = records.iter().filter_map(|record| record.outcome.as_deref().ok()).collect();
    let outcomes: Vec<&Outcome> = succeeded.iter().copied().filter(|outcome| !outcome.left_out).collect();
    let reader = run.kind.reader();
    let mut whole = reader
        .and_then(|reader| reader.summarise)
        .filter(|_| !outcomes.is_empty())
        .map(|summarise| summarise(&outcomes, &run.args()))
        .unwrap_or_default();
    let Some(first) = outcomes.first() else {
        whole.warnings.extend((!succeeded.is_empty()).then(|| {
            Warning::new(
                Code::Method,
                "no record lies within the chosen frequencies, so there is no mean",
                "Check `min_frequency` and `max_frequency`.",
            )
        }));
        return whole;
    };
    let are_replicates = reader.is_none_or(|reader| reader.replicates) && records[0].swept.is_empty();
    if records.len() > 1 && !are_replicates {
        return whole;
    }
    if outcomes.iter().any(|outcome| outcome.model != first.model) {
        whole.warn(
            Code::RecordsDiffer,
            "the records chose different models, so they have no mean",
            "Name one `model`, or fit with `joint`.",
        );
        return whole;
    }
    let (joint, calibrated) = (is_joint(&run.args()), Vec::<String>::read(&run.args(), CALIBRATE.spec.name));
    for (value, estimate) in &first.values {
        let (output, estimates) =
            (run.kind.output(value), outcomes.iter().filter_map(|outcome| outcome.value(value)).collect::<Vec<_>>());
        let is_shared = joint
            && *value != RMS_RESIDUAL.name
            && (run.kind.fits() || calibrated.iter().flatten().any(|option| option == value));
        if outcomes.len() > 1 && (output.is_some_and(|output| output.per_record) || estimates.len() < outcomes.len()) {
            continue;
        }
        let is_signed = output.map_or(!value.ends_with("_ratio"), |output| output.signed);
        let mean = match &estimates[..] {
            _ if is_shared || estimates.len() == 1 => estimate.clone(),
            _ if *value == RMS_RESIDUAL.name => Estimate::new(
                mean(&estimates.iter().map(|estimate| estimate.value.powi(2)).collect::<Vec<_>>()).sqrt(),
                estimate.unit.clone(),
            ),
            // How well each record is matched is a description, not an estimate.
            _ if output.is_none() && is_measure(value) && !value.ends_with("_ratio") => {
                Estimate { interval: None, draws: None, ..replicate_mean(&estimates, true, run.drawing(name)) }
            }
            _ => replicate_mean(&estimates, is_signed, run.context.drawing.of(run.name).of(name)),
        };
        whole.put(value.clone(), mean);
    }
    whole.model = first.model;
    if joint || outcomes.len() == 1 {
        (whole.ranking, whole.correlations) = (first.ranking.clone(), first.correlations.clone());
    }
    whole
}

/// The mean, with Student's interval from the spread between records, but no narrower than their own errors allow.
/// Errors that the records share do not show in their spread, and are added to it.
fn replicate_mean(estimates: &[&Estimate], is_signed: bool, drawing: Drawing) -> Estimate {
    let values: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
    let (count, centre, first) = (values.len() as f64, mean(&values), estimates[0]);
    let is_constant = values.iter().all(|value| *value == values[0]);
    if is_constant && estimates.iter().all(|estimate| estimate.interval.is_none())
        || values.iter().all(|value| value.is_nan())
    {
        return first.clone();
    } else if !centre.is_finite() {
        return Estimate {
            note: Some("not every record has it".into()),
            ..Estimate::new(f64::NAN, first.unit.clone())
        };
    }
    let shared = estimates.iter().any(|estimate| estimate.shares_errors);
    let combined = |size: &dyn Fn(&Estimate) -> f64| {
        let sizes = estimates.iter().map(|estimate| size(estimate));
        (if shared { sizes.sum() } else { sizes.map(|size| size * size).sum::<f64>().sqrt() }) / count
    };
    let wider = |between: f64, own: f64| if shared { between.hypot(own) } else { between.max(own) };
    let error = spread(&values) / count.sqrt();
    let (between, own) =
        (student(0.975, count - 1.0) * error, [0, 1].map(|side| combined(&|estimate| estimate.reaches()[side])));
    let floor = if is_signed || values.iter().any(|value| *value < 0.0) || own[0].is_infinite() {
        f64::NEG_INFINITY
    } else {
        0.0
    };
    let std_error = wider(error, combined(&|estimate| estimate.interval.map_or(0.0, |interval| interval.std_error)));
    let interval = Interval {
        low: (centre - wider(between, own[0])).max(floor),
        high: centre + wider(between, own[1]),
        std_error,
    };

    // A few records span only a few directions, and a prediction may lean on another. Their own errors cover those.
    let is_few = estimates.len() <= FEW_RECORDS;
    let uses_own = shared || is_few || own[0].max(own[1]) > between;
    let own_draws: Vec<(f64, Draws)> = estimates
        .iter()
        .filter(|_| uses_own)
        .filter_map(|estimate| Some((estimate.value, estimate.draws.clone()?)))
        .collect();
    let uses_spread = shared || is_few || own[0].min(own[1]) <= between;
    // Every value weighs the records by the same random numbers, which keeps the correlation between values.
    let mut draw = 0;
    let draws = drawing.lazily(move |random| {
        let scale = student_scale(random, count - 1.0) / (count * (count - 1.0)).sqrt();
        let from_spread = scale * values.iter().map(|value| (value - centre) * normal(random)).sum::<f64>();
        let from_own = own_draws.iter().map(|(value, draws)| draws.get()[draw] - value).sum::<f64>() / count;
        draw += 1;
        (centre + from_own + if uses_spread { from_spread } else { 0.0 }).max(floor)
    });
    Estimate {
        interval: Some(interval),
        draws,
        shares_errors: shared,
        sensitivity: first.sensitivity.clone(),
        ..Estimate::new(centre, first.unit.clone())
    }
}

/// Draws that are normal on each side of the value, with the interval's own limits. An open side is ten times the value.
pub(super) fn draws_within(estimate: &Estimate, drawing: Drawing) -> Option<Draws> {
    let (value, reaches) = (
        estimate.value,
        estimate.reaches().map(|reach| if reach.is_finite() { reach } else { 10.0 * estimate.value.abs() }),
    );
    drawing.lazily(move |random| {
        let deviate = normal(random);
        value + deviate * reaches[usize::from(deviate > 0.0)] / NORMAL_95
    })
}

/// The 2.5th and 97.5th percentiles of the draws that exist.
pub(super) fn percentiles(draws: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut draws: Vec<f64> = draws.filter(|draw| !draw.is_nan()).collect();
    [0.025, 0.975].map(|share| quantile(&mut draws, share))
}

/// Gives an estimate the interval of its draws, unless they do not vary.
pub(super) fn set_draws(estimate: &mut Estimate, draws: Vec<f64>) {
    if estimate.value.is_nan()
        || draws
            .iter()
            .all(|draw| draw.is_nan() || *draw == estimate.value || (draw - estimate.value).abs() <= 1e-12 * draw.abs())
    {
        return;
    }
    let [low, high] = percentiles(draws.iter().copied());
    let finite: Vec<f64> = draws.iter().copied().filter(|draw| draw.is_finite()).collect();
    estimate.interval = Some(Interval {
        low: low.min(estimate.value),
        high: high.max(estimate.value),
        std_error: if high.is_finite() { spread(&finite) } else { f64::INFINITY },
    });
    estimate.draws = Some(Lazy::new(move || draws));
}
