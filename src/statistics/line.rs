//! The least-squares line.

#[derive(Clone, Copy)]
pub(crate) struct Line {
    mean_x: f64,
    mean_y: f64,
    pub(crate) slope: f64,
    pub(crate) slope_error: f64,
    pub(crate) squared_residuals: f64,
}

impl Line {
    pub(crate) fn through(points: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let (count, sum_x, sum_y) =
            points.clone().fold((0.0, 0.0, 0.0), |(count, sum_x, sum_y), (x, y)| (count + 1.0, sum_x + x, sum_y + y));
        let (mean_x, mean_y) = (sum_x / count, sum_y / count);
        let centred = points.map(|(x, y)| (x - mean_x, y - mean_y));
        let (xx, xy, yy) = centred.fold((0.0, 0.0, 0.0), |(xx, xy, yy), (x, y)| (xx + x * x, xy + x * y, yy + y * y));
        let slope = if xx > 0.0 { xy / xx } else { 0.0 };
        let squared_residuals = f64::max(yy - slope * xy, 0.0);
        Self { mean_x, mean_y, slope, slope_error: (squared_residuals / (count - 2.0) / xx).sqrt(), squared_residuals }
    }

    pub(crate) fn of(x: &[f64], y: &[f64]) -> Self {
        Self::through(x.iter().copied().zip(y.iter().copied()))
    }

    pub(crate) fn at(&self, x: f64) -> f64 {
        self.mean_y + self.slope * (x - self.mean_x)
    }
}
