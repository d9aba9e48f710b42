//! A function that is known at sampled points only.

/// Where a number lies among ascending ones.
#[derive(Clone, Copy)]
pub(crate) struct Bracket {
    above: usize,
    /// The share of the way from the one before. At 1 that one has no say.
    share: f64,
}

impl Bracket {
    /// `None` outside them, beyond rounding.
    #[inline]
    pub(crate) fn locate(xs: &[f64], x: f64) -> Option<Self> {
        let (&first, &last) = xs.first().zip(xs.last())?;
        let rounding = 1e-9 * (last - first);
        if !(first - rounding..=last + rounding).contains(&x) {
            return None;
        }
        let above = xs.partition_point(|&known| known < x).min(xs.len() - 1);
        let share = if above == 0 || xs[above] <= x { 1.0 } else { (x - xs[above - 1]) / (xs[above] - xs[above - 1]) };
        Some(Self { above, share })
    }

    pub(crate) fn at_row(row: usize) -> Self {
        Self { above: row, share: 1.0 }
    }

    #[inline]
    pub(crate) fn read(self, y: impl Fn(usize) -> f64) -> f64 {
        if self.share == 1.0 {
            return y(self.above);
        }
        let (before, after) = (y(self.above - 1), y(self.above));
        before + (after - before) * self.share
    }
}

/// Linear interpolation on ascending `xs`. NaN outside them.
#[inline]
pub(crate) fn interpolate(xs: &[f64], y: impl Fn(usize) -> f64, x: f64) -> f64 {
    Bracket::locate(xs, x).map_or(f64::NAN, |between| between.read(y))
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

/// How far a curve goes beyond an evenly spaced sample at which it turns: to the vertex of the parabola through that and its
/// two neighbours. It is zero where the curve does not turn.
pub(crate) fn beyond_turn(values: &[f64], row: usize) -> f64 {
    match values.get(row.wrapping_sub(1)..row + 2) {
        Some(&[before, at, after]) if (at - before) * (at - after) > 0.0 => {
            (after - before).powi(2) / (8.0 * (before - 2.0 * at + after).abs())
        }
        _ => 0.0,
    }
}
