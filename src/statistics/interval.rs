//! How well a number is known.

/// A 95 % interval and a standard error. An open side is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) std_error: f64,
}
