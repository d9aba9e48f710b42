//! How well a number is known.

/// A 95 % interval and a standard error. An open side is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) std_error: f64,
}

impl Interval {
    /// Of the number over this positive one.
    pub(crate) fn over(self, divisor: f64) -> Self {
        Self { low: self.low / divisor, high: self.high / divisor, std_error: self.std_error / divisor }
    }

    /// From that of a logarithm with this value.
    pub(crate) fn exponential(self, log: f64) -> Self {
        Self { low: self.low.exp(), high: self.high.exp(), std_error: self.std_error * log.exp() }
    }
}
