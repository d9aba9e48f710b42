//! How much noise a sampled series carries.

use crate::statistics::{Line, extent, mean, median, root_mean_square, serial_inflation};

/// The standard deviation of white noise on a smooth signal, from the median size of fourth differences.
pub(crate) fn noise(values: &[f64]) -> f64 {
    noise_between(values, 1)
}

/// The same from rows this far apart, which sees through a sensor's filter.
pub(crate) fn noise_between(values: &[f64], lag: usize) -> f64 {
    /// The median of |z| for a standard normal z, times √(1 + 16 + 36 + 16 + 1).
    const MEDIAN_FOURTH_DIFFERENCE: f64 = 0.674_49 * 8.366_6;
    let differences = values
        .windows(4 * lag + 1)
        .map(|rows| (rows[0] - 4.0 * rows[lag] + 6.0 * rows[2 * lag] - 4.0 * rows[3 * lag] + rows[4 * lag]).abs());
    (median(differences) / MEDIAN_FOURTH_DIFFERENCE).max(0.0)
}

/// The noise of a few dozen readings in time, in which an instrument's averaging may make neighbours alike.
pub(crate) fn noise_in_time(values: &[f64]) -> f64 {
    /// Rows this share of them apart leave enough differences for a median.
    const APART: usize = 16;
    noise(values).max(noise_between(values, 1 + values.len() / APART))
}

/// The scatter of a sensor's readings along a smooth ramp, even behind a filter or a coarse rounding.
pub(crate) fn sensor_noise(values: &[f64]) -> f64 {
    /// Rows this share of the ramp apart are beyond the reach of most filters, and a smooth curve is still straight there.
    const APART: usize = 100;
    /// What a sensor that flickers by one count has for noise, in counts.
    const FLICKER: f64 = 0.3;
    let rounding = if values.array_windows().any(|[a, b]| a == b) { FLICKER * resolution(values) } else { 0.0 };
    noise(values).max(noise_between(values, 1 + values.len() / APART)).max(rounding)
}

/// The same for a short table, whose uneven steps would pass for noise: from fourth divided differences against rising `xs`.
/// `None` for a longer one, in which the jitter of the `xs` would.
pub(super) fn table_noise(xs: &[f64], ys: &[f64]) -> Option<f64> {
    const MOST_ROWS: usize = 100;
    /// The median of |z| for a standard normal z.
    const MEDIAN_SIZE: f64 = 0.674_49;
    let difference = |(xs, ys): (&[f64], &[f64])| {
        let weight =
            |own: &f64| xs.iter().filter(|other| *other != own).map(|other| own - other).product::<f64>().recip();
        let size = xs.iter().map(|own| weight(own).powi(2)).sum::<f64>().sqrt();
        xs.iter().zip(ys).map(|(x, y)| weight(x) * y).sum::<f64>().abs() / size
    };
    let is_table = xs.len() <= MOST_ROWS && xs.is_sorted_by(|a, b| a < b);
    is_table.then(|| (median(xs.windows(5).zip(ys.windows(5)).map(difference)) / MEDIAN_SIZE).max(0.0))
}

/// The noise of a sensor along a smooth ramp.
#[derive(Clone, Copy, Default)]
pub(crate) struct Noise {
    /// Of one reading.
    pub(crate) size: f64,
    /// The size of the white noise that would average out as slowly, and its degrees of freedom.
    pub(crate) slow: f64,
    pub(crate) freedom: f64,
}

impl Noise {
    pub(crate) fn along(travel: &[f64], values: &[f64]) -> Self {
        /// The means of so many runs of rows show the slow noise. A median of their differences uses about a third of what they say.
        const RUNS: usize = 24;
        /// Longer runs are beyond any filter, and would only feel the curve's own bends.
        const LONGEST: usize = 50;
        let length = (values.len() / RUNS).clamp(1, LONGEST);
        let means = Vec::from_iter(values.chunks_exact(length).map(mean));
        let (size, freedom) = (sensor_noise(values), (means.len() as f64 / 3.0).max(1.0));
        let of_record = Self { size, slow: (noise(&means) * (length as f64).sqrt()).max(size), freedom };
        table_noise(travel, values).map_or(of_record, |size| Self { size, slow: size, freedom })
    }

    /// The variance of a mean of so many neighbouring readings.
    pub(crate) fn of_mean(self, rows: f64) -> f64 {
        self.size.powi(2).min(self.slow.powi(2) / rows)
    }
}

/// The step of positions that are rounded so coarsely that they often stand still, and then move by one. 0 if there is none.
pub(crate) fn pixel(values: &[f64]) -> f64 {
    let is_lone = |[a, b, c, d]: &&[f64; 4]| b != c && (a == b || a == c) && (d == c || d == b);
    let (least, _) = extent(values.array_windows().filter(is_lone).map(|[_, b, c, _]| (c - b).abs()));
    if least.is_finite() { least.min(resolution(values)) } else { 0.0 }
}

/// The noise of a track's speed by the seven-point quadratic, from the median size of each coordinate's third differences.
/// Unlike a fitted noise, it is that of the rests even where one fast movement stands out.
pub(crate) fn speed_noise(coordinates: &[Vec<f64>], frame: f64) -> f64 {
    /// White noise σ has a median third difference of 3.02 σ, and gives the velocity a noise of 0.189 σ a frame.
    const OF_DIFFERENCE: f64 = 16.0;
    /// This many differences, evenly chosen, give their median.
    const MOST: usize = 50_000;
    let difference = |values: &Vec<f64>| {
        let sample = values.array_windows().step_by(values.len() / MOST + 1);
        let usual = median(sample.map(|[a, b, c, d]| (d - a - 3.0 * (c - b)).abs()).filter(|size| size.is_finite()));
        // Rounding to a pixel gives third differences of about a pixel.
        if usual > 0.0 { usual } else { pixel(values) }
    };
    coordinates.iter().map(difference).fold(0.0, f64::hypot) / (OF_DIFFERENCE * frame)
}

/// A reading within this many standard errors of the greatest could have been it.
pub(crate) const NEAR_PEAK: f64 = 5.0;

/// The greatest of N normal draws is about √(2 ln N) standard deviations.
pub(crate) fn noise_peak(deviation: f64, draws: usize) -> f64 {
    deviation * (2.0 * (draws as f64).ln()).sqrt()
}

/// The smallest step between readings, which is the sensor's own if it rounds them.
pub(crate) fn resolution(values: &[f64]) -> f64 {
    Some(extent(values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).filter(|step| *step > 0.0)).0)
        .filter(|step| step.is_finite())
        .unwrap_or(0.0)
}

/// The standard deviation, as a share of each, that positive numbers get from the fewest significant digits that write them all.
pub(crate) fn rounding(values: impl Iterator<Item = f64> + Clone) -> f64 {
    /// Numbers that need more were not rounded to any purpose. A few round ones are taken to have this many at least.
    const DIGITS: std::ops::RangeInclusive<i32> = 3..=7;
    let mantissas = || values.clone().map(|value| value / 10f64.powf(value.log10().floor()));
    let is_enough = |digits: &i32| {
        mantissas().map(|own| own * 10f64.powi(digits - 1)).all(|whole| (whole - whole.round()).abs() < 1e-6)
    };
    let step = DIGITS.into_iter().find(is_enough).map_or(0.0, |digits| 10f64.powi(1 - digits));
    if step > 0.0 { step / median(mantissas()) / 12f64.sqrt() } else { 0.0 }
}

/// A stretch in which a sensor should read nothing but its noise and drift.
pub(crate) struct Baseline {
    pub(crate) line: Line,
    /// The standard deviation about the line.
    pub(crate) scatter: f64,
    /// How many readings are worth one independent one. A sensor's filter makes it more than 1.
    pub(crate) inflation: f64,
}

impl Baseline {
    pub(crate) fn new(points: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let line = Line::through(points.clone());
        let residuals: Vec<f64> = points.map(|(x, y)| y - line.at(x)).collect();
        Self { line, scatter: root_mean_square(&residuals), inflation: serial_inflation(&residuals) }
    }

    pub(crate) fn drifts(&self) -> bool {
        /// Chance does not tilt the line by this many standard errors, even when they are roughly known.
        const SIGNIFICANT: f64 = 5.0;
        self.line.slope.abs() > SIGNIFICANT * self.line.slope_error * self.inflation.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_tables_noise_is_blind_to_a_cubic_and_is_the_usual_one_at_even_steps() {
        let xs = Vec::from_iter((0..30).map(f64::from));
        let ys = Vec::from_iter(xs.iter().map(|x| (x * x).sin()));
        assert_close(table_noise(&xs, &ys).unwrap(), noise(&ys), 1e-5);
        let uneven = Vec::from_iter(xs.iter().map(|x| x * x + (3.0 * x).sin().abs() * 0.9));
        assert!(table_noise(&uneven, &Vec::from_iter(uneven.iter().map(|x| x.powi(3)))).unwrap() < 1e-6);
    }
}
