//! A function that is known at sampled points only.

/// Linear interpolation on ascending `xs`. NaN outside them, beyond rounding.
pub(crate) fn interpolate(xs: &[f64], y: impl Fn(usize) -> f64, x: f64) -> f64 {
    let (Some(&first), Some(&last)) = (xs.first(), xs.last()) else { return f64::NAN };
    let rounding = 1e-9 * (last - first);
    if !(first - rounding..=last + rounding).contains(&x) {
        return f64::NAN;
    }
    // Most abscissae are evenly spaced, and need no search.
    let even = ((x - first) / (last - first) * (xs.len() - 1) as f64) as usize + 1;
    let is_even = xs.get(even).is_some_and(|&after| xs[even - 1] < x && x <= after);
    let above = if is_even { even } else { xs.partition_point(|&known| known < x).min(xs.len() - 1) };
    if above == 0 || xs[above] <= x {
        return y(above);
    }
    let (before, after) = (y(above - 1), y(above));
    before + (after - before) * (x - xs[above - 1]) / (xs[above] - xs[above - 1])
}

/// The trapezoidal integral of `y` over `x`.
pub(crate) fn integral(points: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let (mut area, mut before) = (0.0, None);
    for (x, y) in points {
        if let Some((last_x, last_y)) = before.replace((x, y)) {
            area += 0.5 * (x - last_x) * (y + last_y);
        }
    }
    area
}
