//! Values that come from the measured points and not from a law.

use crate::kinds::prelude::*;
use crate::outcome::Interval;
use crate::signal::nearby::{LogCurve, LogValue};
use crate::statistics::distributions::student;

/// Sets a value from its logarithm, or says why there is none.
pub(crate) fn put(outcome: &mut Outcome, output: &Output, reading: Option<LogValue>, absent: &'static str) {
    let estimate = outcome.set_or(output, reading.map(|reading| reading.log.exp()), absent);
    estimate.interval = reading.filter(|reading| reading.error.is_finite() && reading.error > 0.0).map(
        |LogValue { log, error, freedom }| {
            let reach = student(0.975, freedom) * error;
            Interval { low: (log - reach).exp(), high: (log + reach).exp(), std_error: error * log.exp() }
        },
    );
}

/// Sets the value of `ys` at `x`, if there is an `x`.
pub(crate) fn put_at(outcome: &mut Outcome, output: &Output, points: impl Iterator<Item = (f64, f64)>, x: Option<f64>) {
    match x {
        Some(x) => put(outcome, output, LogCurve::new(points).at(x.ln()), "`at` lies outside the measurement"),
        None => outcome.readable = Some(extent(points.map(|(x, _)| x).filter(|x| *x > 0.0))),
    }
}

pub(crate) fn pairs<'a>(xs: &'a [f64], ys: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + 'a {
    xs.iter().copied().zip(ys.iter().copied())
}
