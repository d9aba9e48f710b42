//! The least-squares parabola: a line, and the bend that it leaves.

use super::line::Line;
use super::summary::{mean, serial_inflation};

pub(crate) struct Parabola {
    pub(crate) line: Line,
    centre: f64,
    /// The line through (x − centre)². What that leaves is the shape of the bend.
    squares: Line,
    bend: f64,
    /// The sums of squares of the three terms: 1, x − centre, and that shape.
    norms: [f64; 3],
    /// The variance of the points about it, raised for the correlation between neighbours. NaN for three points or fewer.
    pub(crate) variance: f64,
    pub(crate) freedom: f64,
}

impl Parabola {
    /// The points are in the order in which they were measured. Through two distinct x it is a line.
    pub(crate) fn of(xs: &[f64], ys: &[f64]) -> Self {
        /// A shape of less than this share of the squares is rounding.
        const ROUNDING: f64 = 1e-12;
        let (line, centre, count) = (Line::of(xs, ys), mean(xs), xs.len() as f64);
        let squares = Line::through(xs.iter().map(|x| (*x, (x - centre).powi(2))));
        let shape = |x: &f64| (x - centre).powi(2) - squares.at(*x);
        let (spread, norm): (f64, f64) =
            (xs.iter().map(|x| (x - centre).powi(2)).sum(), xs.iter().map(|x| shape(x).powi(2)).sum());
        let norm = if norm > ROUNDING * spread * spread / count { norm } else { f64::INFINITY };
        let bend = xs.iter().zip(ys).map(|(x, y)| shape(x) * y).sum::<f64>() / norm;
        let residuals = Vec::from_iter(xs.iter().zip(ys).map(|(x, y)| y - line.at(*x) - bend * shape(x)));
        let freedom = ((count - 3.0) / serial_inflation(&residuals)).max(1.0);
        let squared: f64 = residuals.iter().map(|residual| residual * residual).sum();
        let variance = if count > 3.0 { squared / freedom } else { f64::NAN };
        Self { line, centre, squares, bend, norms: [count, spread, norm], variance, freedom }
    }

    fn shape(&self, x: f64) -> f64 {
        (x - self.centre).powi(2) - self.squares.at(x)
    }

    pub(crate) fn at(&self, x: f64) -> f64 {
        self.line.at(x) + self.bend * self.shape(x)
    }

    /// Its second derivative.
    pub(crate) fn curvature(&self) -> f64 {
        2.0 * self.bend
    }

    /// The x at which it turns.
    pub(crate) fn vertex(&self) -> f64 {
        self.centre + 0.5 * (self.squares.slope - self.line.slope / self.bend)
    }

    /// The variance of its value at `x`, over that of a point.
    pub(crate) fn leverage(&self, x: f64) -> f64 {
        let terms = [1.0, x - self.centre, self.shape(x)];
        terms.iter().zip(self.norms).filter(|(_, norm)| *norm > 0.0).map(|(term, norm)| term * term / norm).sum()
    }

    /// The same for its second derivative.
    pub(crate) fn curvature_leverage(&self) -> f64 {
        let [.., norm] = self.norms;
        4.0 / norm
    }

    /// The same for the slope of its line.
    pub(crate) fn slope_leverage(&self) -> f64 {
        let [_, spread, _] = self.norms;
        spread.recip()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn it_goes_through_a_parabola_and_has_the_leverage_of_savitzky_and_golay() {
        let truth = |x: f64| 3.0 - 2.0 * x + 0.5 * x * x;
        let uneven = [0.1, 0.15, 0.9, 2.0, 7.0];
        assert_close(Parabola::of(&uneven, &uneven.map(truth)).at(4.0), truth(4.0), 1e-12);
        let even = [-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0];
        assert_close(Parabola::of(&even, &even.map(truth)).leverage(0.0), 7.0 / 21.0, 1e-12);
        assert_close(Parabola::of(&[1.0, 3.0, 3.0], &[2.0, 5.0, 7.0]).at(2.0), 4.0, 1e-12);
    }
}
