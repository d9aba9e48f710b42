//! Which columns of X add anything to those before them, and so what can be estimated. It all follows from XᵀX.

use super::design::Design;
use nalgebra::{DMatrix, DVector};

/// A column of which the earlier ones leave less than this share of its squares is taken as their combination. Rounding
/// leaves about 10⁻¹⁴.
const ALIASED: f64 = 1e-10;

pub(super) struct Span {
    products: DMatrix<f64>,
    /// The columns that the fit uses.
    pub(super) kept: Vec<usize>,
    /// QᵀX, for an orthonormal basis Q of those.
    triangle: DMatrix<f64>,
}

/// Takes these columns, in turn, out of all the others. For each that was still new, it gives its index and qᵀX, where q is
/// what was left of it, at unit length.
fn sweep(left: &mut DMatrix<f64>, whole: &DMatrix<f64>, columns: &[usize]) -> Vec<(usize, DVector<f64>)> {
    let of_column = |&column: &usize| {
        let square = Some(left[(column, column)]).filter(|square| *square > ALIASED * whole[(column, column)])?;
        let row = left.column(column) / square.sqrt();
        left.ger(-1.0, &row, &row, 1.0);
        Some((column, row))
    };
    columns.iter().filter_map(of_column).collect()
}

impl Span {
    pub(super) fn of(design: &Design) -> Self {
        let (count, mut cells) = (design.columns(), Vec::new());
        let mut products = DMatrix::zeros(count, count);
        for row in 0..design.rows {
            cells.clear();
            cells.extend(design.row(row));
            for (first, one) in &cells {
                cells.iter().for_each(|(second, other)| products[(*second, *first)] += one * other);
            }
        }
        let (kept, rows): (Vec<_>, Vec<_>) =
            sweep(&mut products.clone(), &products, &Vec::from_iter(0..count)).into_iter().unzip();
        Self { products, kept, triangle: DMatrix::from_columns(&rows).transpose() }
    }

    pub(super) fn is_full(&self) -> bool {
        self.kept.len() == self.products.nrows()
    }

    /// The least-squares coefficients of the kept columns, from their products with the response.
    pub(super) fn least_squares(&self, mut products: DVector<f64>) -> DVector<f64> {
        let triangle = self.triangle.select_columns(&self.kept);
        triangle.tr_solve_upper_triangular_mut(&mut products);
        triangle.solve_upper_triangular_mut(&mut products);
        products
    }

    /// The same combination in the kept columns alone. `None` if the rows cannot tell its value.
    pub(super) fn estimable(&self, combination: &DVector<f64>) -> Option<DVector<f64>> {
        let kept = combination.select_rows(&self.kept);
        if self.is_full() {
            return Some(kept);
        }
        let in_basis = self.triangle.select_columns(&self.kept).tr_solve_upper_triangular(&kept)?;
        let miss = (self.triangle.tr_mul(&in_basis) - combination).norm();
        (miss <= ALIASED.sqrt() * combination.norm()).then_some(kept)
    }

    /// A hypothesis of type 2: orthonormal contrasts of what a term's `own` columns add to the `others`.
    pub(super) fn added_contrasts(&self, [others, own]: &[Vec<usize>; 2]) -> Vec<DVector<f64>> {
        let mut left = self.products.clone();
        sweep(&mut left, &self.products, others);
        sweep(&mut left, &self.products, own).iter().map(|(_, row)| row.select_rows(&self.kept)).collect()
    }
}
