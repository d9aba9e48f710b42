//! The linearised fit under trial weights, for restricted maximum likelihood.

use crate::numerics::orthogonal::orthogonalise;
use nalgebra::{DMatrix, DVectorView};

pub(super) struct Weighted {
    /// The design, made orthogonal, and then what it leaves of the residuals.
    columns: DMatrix<f64>,
    pub(super) squares: f64,
    /// ln det of the variances and of the design's normal matrix.
    determinants: f64,
}

impl Weighted {
    /// Each row is divided by its spread. The `design` has full rank.
    pub(super) fn new(design: &DMatrix<f64>, residuals: &[f64], spreads: &[f64]) -> Self {
        let (rows, fitted) = design.shape();
        let mut cells = [design.as_slice(), residuals].concat();
        for column in cells.chunks_exact_mut(rows) {
            column.iter_mut().zip(spreads).for_each(|(cell, spread)| *cell /= spread);
        }
        let mut columns = DMatrix::from_vec(rows, fitted + 1, cells);
        let lengths = orthogonalise(&mut columns).diagonal();
        // One logarithm serves several factors, of which none is near the end of a double's range.
        let factors = spreads.chunks(8).chain(lengths.as_slice()[..fitted].chunks(8));
        let determinants = 2.0 * factors.map(|few| few.iter().product::<f64>().ln()).sum::<f64>();
        Self { columns, squares: lengths[fitted].powi(2), determinants }
    }

    pub(super) fn deviance(&self, freedom: f64) -> f64 {
        freedom * self.squares.ln() + self.determinants
    }

    pub(super) fn left(&self) -> DVectorView<'_, f64> {
        self.columns.column(self.columns.ncols() - 1)
    }

    /// An orthonormal one of the weighted design.
    pub(super) fn basis(&self) -> DMatrix<f64> {
        let mut basis = self.columns.columns(0, self.columns.ncols() - 1).into_owned();
        basis.column_iter_mut().for_each(|mut column| _ = column.normalize_mut());
        basis
    }
}
