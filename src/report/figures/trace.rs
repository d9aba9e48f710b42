//! Points to draw in one style.

use crate::outcome::Style;

#[derive(Clone)]
pub(super) struct Trace {
    pub(super) style: Style,
    pub(super) colour: usize,

    pub(super) points: Vec<Mark>,
}

/// A point with the limits of its band or bar, which may be NaN.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

/// A point without limits.
pub(super) fn dot(x: f64, y: f64) -> Mark {
    Mark { x, y, low: f64::NAN, high: f64::NAN }
}
