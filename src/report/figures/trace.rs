//! Points to draw in one style.

use crate::study::results::Style;

#[derive(Clone)]
pub(super) struct Trace {
    pub(super) style: Style,
    pub(super) colour: usize,
    /// x and y, then the limits of y's band or bar, which may be NaN.
    pub(super) points: Vec<[f64; 4]>,
}

/// A point without limits.
pub(super) fn dot(x: f64, y: f64) -> [f64; 4] {
    [x, y, f64::NAN, f64::NAN]
}
