//! The mean of one value over replicates.

use super::draws::{Drawing, Draws};
use super::estimate::Estimate;
use crate::statistics::distributions::{normal, student, student_scale};
use crate::statistics::{Interval, mean, spread};

/// The spread of more records than this holds their own errors well enough, and their draws need not be made.
const FEW_RECORDS: usize = 30;

/// The mean, with Student's interval from the spread between records, but no narrower than their own errors allow.
/// Errors that the records share do not show in their spread, and are added to it.
pub(crate) fn replicate_mean(estimates: &[&Estimate], is_signed: bool, drawing: Drawing) -> Estimate {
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
