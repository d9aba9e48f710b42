//! How well a number is known.

use super::distributions::NORMAL_95;

/// A 95 % interval and a standard error. An open side is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) std_error: f64,
}

/// A number with its interval, if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Bounded {
    pub(crate) value: f64,
    pub(crate) interval: Option<Interval>,
}

impl Bounded {
    pub(crate) fn between(value: f64, low: f64, high: f64) -> Self {
        Self { value, interval: (low + high).is_finite().then(|| Interval::between(low, high)) }
    }
}

impl Interval {
    /// With the standard error of a normal one as wide.
    pub(crate) fn between(low: f64, high: f64) -> Self {
        Self { low, high, std_error: 0.5 * (high - low) / NORMAL_95 }
    }

    /// The distances from a value down and up to the limits.
    pub(crate) fn reaches(self, value: f64) -> [f64; 2] {
        [value - self.low, self.high - value].map(|reach| reach.max(0.0))
    }

    /// Widened to hold another reading, in the place of `value`, that the data cannot rule out.
    pub(crate) fn holding(self, other: f64, value: f64) -> Self {
        let std_error = self.std_error.max(0.5 * (other - value).abs());
        Self { low: self.low.min(other), high: self.high.max(other), std_error }
    }

    /// Of the number over this positive one.
    pub(crate) fn over(self, divisor: f64) -> Self {
        Self { low: self.low / divisor, high: self.high / divisor, std_error: self.std_error / divisor }
    }

    /// From that of a logarithm with this value.
    pub(crate) fn exponential(self, log: f64) -> Self {
        Self { low: self.low.exp(), high: self.high.exp(), std_error: self.std_error * log.exp() }
    }
}
