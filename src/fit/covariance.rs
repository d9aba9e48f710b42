//! The covariance of the parameters per unit variance of the residuals, (JᵀJ)⁻¹, from an SVD of the Jacobian.
//!
//! It assumes that the model is near enough linear over the parameters' errors. It fails where J loses rank: a
//! direction whose singular value is rounding is dropped, the parameters along it get infinite variance, and the others
//! keep theirs. Columns are scaled to unit length first, so that units do not decide what is dropped.

use crate::numerics::orthogonal::orthogonalise;
use nalgebra::{DMatrix, DVector};

/// A singular value below this share of the largest is rounding.
const LEAST_SINGULAR_VALUE: f64 = 1e-10;
/// A quantity that leans on a dropped direction by more than this is not fixed by the data.
const MOST_LEAN: f64 = 1e-4;
/// An SVD of a small finite matrix needs a few dozen sweeps. Without a limit it can hang.
const MOST_SWEEPS: usize = 10_000;

pub(super) struct Covariance {
    /// L, with L Lᵀ the covariance: a column per direction that is kept.
    pub(super) factor: DMatrix<f64>,
    /// A column per dropped direction, in the scaled coordinates.
    dropped: DMatrix<f64>,
    lengths: DVector<f64>,
    pub(super) rank: usize,
}

impl Covariance {
    pub(super) fn new(jacobian: DMatrix<f64>) -> Self {
        let count = jacobian.ncols();
        let lengths = DVector::from_iterator(
            count,
            jacobian.column_iter().map(|column| Some(column.norm()).filter(|length| length.is_normal()).unwrap_or(1.0)),
        );
        let mut scaled = jacobian;
        scaled.column_iter_mut().zip(&lengths).for_each(|(mut column, length)| column /= *length);
        let usable = count > 0 && scaled.iter().all(|cell| cell.is_finite());
        let svd = usable.then(|| orthogonalise(&mut scaled).try_svd(false, true, f64::EPSILON, MOST_SWEEPS)).flatten();
        let (values, directions) = svd
            .and_then(|svd| Some((svd.singular_values, svd.v_t?.transpose())))
            .unwrap_or((DVector::zeros(count), DMatrix::identity(count, count)));
        let rank = values.iter().filter(|&&value| value > LEAST_SINGULAR_VALUE * values[0]).count();
        let factor =
            DMatrix::from_fn(count, rank, |row, column| directions[(row, column)] / (values[column] * lengths[row]));
        Self { factor, dropped: directions.columns(rank, count - rank).into_owned(), lengths, rank }
    }

    /// The variance of a quantity with this gradient.
    pub(super) fn variance(&self, gradient: &DVector<f64>) -> f64 {
        let scaled = gradient.component_div(&self.lengths);
        if self.dropped.tr_mul(&scaled).norm() > MOST_LEAN * scaled.norm() {
            f64::INFINITY
        } else {
            self.factor.tr_mul(gradient).norm_squared()
        }
    }

    pub(super) fn variance_of(&self, index: usize) -> f64 {
        if self.dropped.row(index).norm() > MOST_LEAN { f64::INFINITY } else { self.between(index, index) }
    }

    pub(super) fn between(&self, first: usize, second: usize) -> f64 {
        self.factor.row(first).dot(&self.factor.row(second))
    }

    /// Parameters that share a dropped direction are perfectly correlated.
    pub(super) fn correlation(&self, first: usize, second: usize) -> Option<f64> {
        let matrix = match [first, second].map(|index| self.variance_of(index).is_finite()) {
            [true, true] => &self.factor,
            [false, false] => &self.dropped,
            _ => return None,
        };
        let (first, second) = (matrix.row(first), matrix.row(second));
        Some((first.dot(&second) / (first.norm() * second.norm())).clamp(-1.0, 1.0))
            .filter(|correlation| correlation.is_finite())
    }
}
