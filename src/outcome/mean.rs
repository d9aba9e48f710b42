//! The mean of one value over replicates.

use super::draws::{Drawing, Draws, Lazy};
use super::estimate::Estimate;
use crate::statistics::distributions::{normal, student, student_scale};
use crate::statistics::{Interval, mean, spread};

/// The spread of more records than this holds their own errors well enough, and their draws need not be made.
const FEW_RECORDS: usize = 30;

/// The mean with only the estimates' own errors, which shrink unless they are shared. There is at least one.
pub(crate) fn pooled(estimates: &[&Estimate]) -> Estimate {
    let (first, count) = (estimates[0], estimates.len() as f64);
    let centre = estimates.iter().map(|estimate| estimate.value).sum::<f64>() / count;
    let is_exact = estimates.iter().all(|estimate| estimate.interval.is_none());
    let is_constant = is_exact && estimates.iter().all(|estimate| estimate.value == first.value);
    if estimates.len() == 1 || is_constant || estimates.iter().all(|estimate| estimate.value.is_nan()) {
        return first.clone();
    } else if !centre.is_finite() {
        return Estimate {
            note: Some("not every record has it".into()),
            ..Estimate::new(f64::NAN, first.unit.clone())
        };
    }
    let shares_errors = estimates.iter().any(|estimate| estimate.shares_errors);
    let combined = |size: &dyn Fn(&Estimate) -> f64| {
        let sizes = estimates.iter().map(|estimate| size(estimate));
        (if shares_errors { sizes.sum() } else { sizes.map(|size| size * size).sum::<f64>().sqrt() }) / count
    };
    let interval = Interval {
        low: centre - combined(&|estimate| estimate.reaches()[0]),
        high: centre + combined(&|estimate| estimate.reaches()[1]),
        std_error: combined(&|estimate| estimate.interval.map_or(0.0, |interval| interval.std_error)),
    };
    let own: Vec<(f64, Draws)> =
        estimates.iter().filter_map(|estimate| Some((estimate.value, estimate.draws.clone()?))).collect();
    let draws = own.first().cloned().map(|(_, first)| {
        let shift = move |draw: usize| own.iter().map(|(value, draws)| draws.get()[draw] - value).sum::<f64>() / count;
        Lazy::new(move || (0..first.get().len()).map(|draw| centre + shift(draw)).collect())
    });
    Estimate {
        interval: (!is_exact).then_some(interval),
        draws,
        shares_errors,
        sensitivity: first.sensitivity.clone(),
        is_free: estimates.iter().any(|estimate| estimate.is_free),
        ..Estimate::new(centre, first.unit.clone())
    }
}

/// The mean, with Student's interval from the spread between replicates, but no narrower than their own errors allow.
/// Errors that they share do not show in their spread, and are added to it. At least one replicate has the value.
pub(crate) fn replicate_mean(replicates: &[Option<&Estimate>], is_signed: bool, drawing: Drawing) -> Estimate {
    let estimates: Vec<&Estimate> = replicates.iter().flatten().copied().collect();
    let (own, values) = (pooled(&estimates), estimates.iter().map(|estimate| estimate.value).collect::<Vec<f64>>());
    let (count, centre, shared, reaches) = (values.len() as f64, mean(&values), own.shares_errors, own.reaches());
    if count < 2.0 || !own.value.is_finite() || own.interval.is_none() && values.iter().all(|value| *value == values[0])
    {
        return own;
    }
    let wider = |between: f64, own: f64| if shared { between.hypot(own) } else { between.max(own) };
    let error = spread(&values) / count.sqrt();
    let between = student(0.975, count - 1.0) * error;
    let has_floor = !is_signed && values.iter().all(|value| *value >= 0.0) && reaches[0].is_finite();
    let floor = if has_floor { 0.0 } else { f64::NEG_INFINITY };
    let interval = Interval {
        low: (centre - wider(between, reaches[0])).max(floor),
        high: centre + wider(between, reaches[1]),
        std_error: wider(error, own.interval.map_or(0.0, |interval| interval.std_error)),
    };

    // A few replicates span only a few directions, and a prediction may lean on another. Their own errors cover those.
    let is_few = estimates.len() <= FEW_RECORDS;
    let own_draws = own.draws.clone().filter(|_| shared || is_few || reaches[0].max(reaches[1]) > between);
    let uses_spread = shared || is_few || reaches[0].min(reaches[1]) <= between;
    // Every value weighs the replicates by the same random numbers, which keeps the correlation between values.
    let deviations: Vec<f64> =
        replicates.iter().map(|estimate| estimate.map_or(0.0, |estimate| estimate.value - centre)).collect();
    let (mut draw, mut scales) = (0, drawing.of("scale").random());
    let draws = drawing.lazily(move |random| {
        let scale = student_scale(&mut scales, count - 1.0) / (count * (count - 1.0)).sqrt();
        let from_spread = scale * deviations.iter().map(|deviation| deviation * normal(random)).sum::<f64>();
        let from_own = own_draws.as_ref().map_or(centre, |draws| draws.get()[draw]);
        draw += 1;
        (from_own + if uses_spread { from_spread } else { 0.0 }).max(floor)
    });
    let unshared =
        shared.then(|| Interval { low: (centre - between).max(floor), high: centre + between, std_error: error });
    Estimate { interval: Some(interval), unshared, draws, ..own }
}
