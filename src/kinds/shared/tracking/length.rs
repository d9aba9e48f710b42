//! The body's length, and values relative to it.

use super::options::BODY_LENGTH;
use crate::kinds::prelude::*;
use crate::signal::path::Path;
use crate::signal::smoothing::{POSITION, Vector};
use crate::statistics::{Interval, quantile};

/// The distance between two points on a body, over a whole track.
#[derive(Clone, Copy)]
pub(crate) struct Separation {
    pub(crate) mean: f64,
    pub(crate) error: f64,
    /// What it is when the body is stretched out.
    longest: f64,
}

impl Separation {
    /// `None` if the two are never known together.
    pub(crate) fn of(first: &Path, second: &Path) -> Option<Self> {
        /// Above this share of the frames, noise and slips have the say.
        const STRETCHED: f64 = 0.95;
        let apart = (0..first.rows()).map(|row| second.vector(POSITION, row) - first.vector(POSITION, row));
        let apart = apart.filter(|own| own.sum().is_finite());
        let mut lengths = Vec::from_iter(apart.clone().map(|own| own.norm()));
        let along = apart.clone().nth(lengths.len() / 2)?.try_normalize(0.0).unwrap_or(Vector::x());
        let error = first.error_of_mean(&along, lengths.len()).hypot(second.error_of_mean(&along, lengths.len()));
        Some(Self { mean: mean(&lengths), error, longest: quantile(&mut lengths, STRETCHED) })
    }
}

/// Sets each first output to the second over `body_length`, or else over the `measured` length, if either is known.
pub(crate) fn set_relative(outcome: &mut Outcome, args: &Args, measured: Option<Separation>, pairs: &[[&Output; 2]]) {
    /// A swimming frog is a tenth longer than its mean at most. A body that is more so has been curled up.
    const CURLED: f64 = 1.15;
    let given = args.optional(&BODY_LENGTH).map(|mean| Separation { mean, error: 0.0, longest: mean });
    let Some(Separation { mean, error, longest }) = given.or(measured).filter(|own| own.mean > 0.0) else { return };
    let is_curled = longest > CURLED * mean;
    for [relative, output] in pairs {
        let Some(own) = outcome.value(output.name).cloned() else { continue };
        let of_length = own.value * error / mean;
        let wider = |reach: f64| reach.hypot(crate::statistics::distributions::NORMAL_95 * of_length);
        let ([below, above], value) = (own.reaches().map(wider), own.value / mean);
        let interval = own.interval.map(|limits| {
            Interval { low: own.value - below, high: own.value + above, std_error: limits.std_error.hypot(of_length) }
                .over(mean)
        });
        let estimate =
            outcome.put(relative.name, crate::outcome::Estimate { value, unit: relative.unit.into(), interval, ..own });
        if is_curled && value.is_finite() {
            estimate.spanning(own.value / longest);
        }
    }
    if is_curled {
        let [mean, longest] = [mean, longest].map(|length| display::quantity_to_digits(length, "m", 3));
        let finding =
            format!("the body bends or shortens: the two points are {mean} apart on average, and up to {longest}");
        let advice =
            "The relative values take the mean, and their intervals hold both. Give `body_length` to settle it.";
        outcome.warn(Code::Assumption, finding, advice).remedy = Remedy::ask(BODY_LENGTH.spec.name, "QUANTITY");
    }
}
