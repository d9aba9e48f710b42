//! Small statistics of a series.

use std::collections::HashMap;
use std::hash::Hash;

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation.
pub(crate) fn spread(values: &[f64]) -> f64 {
    let centre = mean(values);
    (values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len().max(2) - 1) as f64).sqrt()
}

/// The least and the greatest, passing over NaN.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

pub(crate) fn range(values: &[f64]) -> f64 {
    let (low, high) = extent(values.iter().copied());
    high - low
}

/// The index in `indices` at which `value` is greatest, the first of equals, passing over NaN.
pub(crate) fn greatest(indices: impl IntoIterator<Item = usize>, value: impl Fn(usize) -> f64) -> Option<usize> {
    let valued = indices.into_iter().map(|index| (index, value(index))).filter(|(_, value)| !value.is_nan());
    valued.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
}

/// Interpolates between order statistics, and reorders `values`. NaN if there are none.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    if values.is_empty() {
        return f64::NAN;
    }
    let position = share * (values.len() - 1) as f64;
    let (_, &mut below, rest) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    let above = rest.iter().copied().fold(f64::INFINITY, f64::min);
    if position.fract() == 0.0 || above == below { below } else { below + position.fract() * (above - below) }
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(&mut values.into_iter().collect::<Vec<_>>(), 0.5)
}

/// The least-squares line through points.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    centre: (f64, f64),
    pub(crate) slope: f64,
    pub(crate) slope_error: f64,
    pub(crate) squared_residuals: f64,
}

impl Line {
    pub(crate) fn through(points: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let (count, sum_x, sum_y) =
            points.clone().fold((0.0, 0.0, 0.0), |(count, sum_x, sum_y), (x, y)| (count + 1.0, sum_x + x, sum_y + y));
        let centre = (sum_x / count, sum_y / count);
        let centred = points.map(|(x, y)| (x - centre.0, y - centre.1));
        let (xx, xy, yy) = centred.fold((0.0, 0.0, 0.0), |(xx, xy, yy), (x, y)| (xx + x * x, xy + x * y, yy + y * y));
        let slope = if xx > 0.0 { xy / xx } else { 0.0 };
        let squared_residuals = f64::max(yy - slope * xy, 0.0);
        Self { centre, slope, slope_error: (squared_residuals / (count - 2.0) / xx).sqrt(), squared_residuals }
    }

    pub(crate) fn of(x: &[f64], y: &[f64]) -> Self {
        Self::through(x.iter().copied().zip(y.iter().copied()))
    }

    pub(crate) fn at(&self, x: f64) -> f64 {
        self.centre.1 + self.slope * (x - self.centre.0)
    }
}

/// Linear interpolation on ascending `xs`. NaN outside them, beyond rounding.
pub(crate) fn interpolate(xs: &[f64], y: impl Fn(usize) -> f64, x: f64) -> f64 {
    let (Some(&first), Some(&last)) = (xs.first(), xs.last()) else { return f64::NAN };
    let rounding = 1e-9 * (last - first);
    if !(first - rounding..=last + rounding).contains(&x) {
        return f64::NAN;
    }
    let above = xs.partition_point(|&known| known < x).min(xs.len() - 1);
    if above == 0 || xs[above] <= x {
        return y(above);
    }
    let (before, after) = (y(above - 1), y(above));
    before + (after - before) * (x - xs[above - 1]) / (xs[above] - xs[above - 1])
}

/// The trapezoidal integral of `y` over `x`.
pub(crate) fn integral(points: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let mut points = points.into_iter();
    let Some(first) = points.next() else { return 0.0 };
    points.fold((0.0, first), |(area, last), next| (area + 0.5 * (next.0 - last.0) * (next.1 + last.1), next)).0
}

/// `count` numbers from `first` to `last`, evenly spaced.
pub(crate) fn spaced(first: f64, last: f64, count: usize) -> Vec<f64> {
    (0..count)
        .map(|index| {
            if index > 0 && index + 1 == count {
                last
            } else {
                first + (last - first) * index as f64 / (count.max(2) - 1) as f64
            }
        })
        .collect()
}

/// As [`spaced`], on a logarithmic scale.
pub(crate) fn log_spaced(first: f64, last: f64, count: usize) -> Vec<f64> {
    spaced(0.0, 1.0, count)
        .into_iter()
        .map(|share| if share == 1.0 { last } else { first * (last / first).powf(share) })
        .collect()
}

pub(crate) fn root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
}

/// The items of each key, in order of the keys' first appearance.
pub(crate) fn grouped<T, K: Clone + Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut indices) = (Vec::new(), HashMap::new());
    for item in items {
        let index = *indices.entry(key(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[index].1.push(item);
    }
    groups
}

/// How many neighbouring residuals are worth one independent one: (1 + ρ)/(1 − ρ), with ρ their lag-one correlation, or
/// 0 if that is negative.
pub(crate) fn serial_inflation(residuals: &[f64]) -> f64 {
    let squares: f64 = residuals.iter().map(|residual| residual * residual).sum();
    let correlation = (residuals.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / squares).max(0.0);
    (1.0 + correlation) / (1.0 - correlation)
}
