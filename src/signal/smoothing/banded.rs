//! Symmetric, positive definite matrices with four diagonals on each side of the main one. All work is linear in their size.

use crate::statistics::distributions::{Random, normal};

const REACH: usize = 4;

/// Per row, the entry on the diagonal and those to its right. Empty rows follow, so that no loop needs an end case.
pub(super) struct Banded(Vec<[f64; REACH + 1]>);

impl Banded {
    pub(super) fn zeros(size: usize) -> Self {
        Self(vec![[0.0; REACH + 1]; size + REACH])
    }

    fn size(&self) -> usize {
        self.0.len() - REACH
    }

    /// Within the band.
    pub(super) fn at(&self, row: usize, column: usize) -> f64 {
        self.0[row.min(column)][row.abs_diff(column)]
    }

    /// Adds `weight` v vᵀ, where v has these entries from the row `first` on.
    #[inline]
    pub(super) fn add_square<const N: usize>(&mut self, first: usize, entries: &[f64; N], weight: f64) {
        for (index, row) in self.0[first..first + N].iter_mut().enumerate() {
            row.iter_mut().zip(&entries[index..]).for_each(|(cell, other)| *cell += weight * entries[index] * other);
        }
    }

    /// `None` if rounding leaves it without a positive pivot.
    pub(super) fn factor(mut self) -> Option<Factor> {
        for row in 0..self.size() {
            let (own, below) = self.0[row..=row + REACH].split_first_mut()?;
            let entries = *own;
            let inverse = Some(entries[0].recip()).filter(|inverse| *inverse > 0.0 && inverse.is_finite())?;
            for (step, below) in (1..=REACH).zip(below) {
                own[step] *= inverse;
                below.iter_mut().zip(&entries[step..]).for_each(|(cell, entry)| *cell -= own[step] * entry);
            }
        }
        Some(Factor(self))
    }
}

/// L D Lᵀ, with D on the diagonal and Lᵀ beside it.
pub(super) struct Factor(Banded);

impl Factor {
    fn rows(&self) -> &[[f64; REACH + 1]] {
        let Self(matrix @ Banded(rows)) = self;
        &rows[..matrix.size()]
    }

    /// Its memory as a matrix of zeros. Taking a long track's afresh from the system costs more than the arithmetic.
    pub(super) fn emptied(self) -> Banded {
        let Self(mut matrix) = self;
        matrix.0.fill([0.0; REACH + 1]);
        matrix
    }

    pub(super) fn log_determinant(&self) -> f64 {
        /// The product of this many pivots stays within range, and saves as many logarithms.
        const BATCH: usize = 8;
        self.rows().chunks(BATCH).map(|rows| rows.iter().map(|[pivot, ..]| pivot).product::<f64>().ln()).sum()
    }

    pub(super) fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        vector.extend([0.0; REACH]);
        for (row, [pivot, beside @ ..]) in self.rows().iter().enumerate() {
            let own = vector[row];
            vector[row + 1..=row + REACH].iter_mut().zip(beside).for_each(|(cell, entry)| *cell -= entry * own);
            vector[row] = own / pivot;
        }
        self.back(vector)
    }

    /// What turns independent standard normal numbers into ones whose covariance is the matrix's inverse.
    pub(super) fn colouring(self) -> impl Fn(&mut Random) -> Vec<f64> {
        let sizes = Vec::from_iter(self.rows().iter().map(|[pivot, ..]| pivot.sqrt().recip()));
        move |random| self.back(sizes.iter().map(|size| size * normal(random)).chain([0.0; REACH]).collect())
    }

    fn back(&self, mut padded: Vec<f64>) -> Vec<f64> {
        for (row, [_, beside @ ..]) in self.rows().iter().enumerate().rev() {
            padded[row] -= padded[row + 1..=row + REACH].iter().zip(beside).rev().map(|(a, b)| a * b).sum::<f64>();
        }
        padded.truncate(self.rows().len());
        padded
    }

    /// The band of the inverse, by Takahashi's recursion.
    pub(super) fn inverse(&self) -> Banded {
        let mut inverse = Banded::zeros(self.rows().len());
        for (row, [pivot, beside @ ..]) in self.rows().iter().enumerate().rev() {
            for step in (0..=REACH).rev() {
                let later: f64 =
                    beside.iter().zip(row + 1..).map(|(entry, other)| entry * inverse.at(other, row + step)).sum();
                inverse.0[row][step] = if step == 0 { pivot.recip() } else { 0.0 } - later;
            }
        }
        inverse
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{DMatrix, DVector};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]
        #[test]
        fn it_agrees_with_dense_algebra(terms in prop::collection::vec(prop::array::uniform5(-3.0..3.0f64), 1..20)) {
            let size = terms.len() + REACH;
            let mut banded = Banded::zeros(size);
            (0..size).for_each(|row| banded.add_square(row, &[1.0], 0.5));
            terms.iter().enumerate().for_each(|(row, entries)| banded.add_square(row, entries, 2.0));
            let dense = DMatrix::from_fn(size, size, |a, b| if a.abs_diff(b) <= REACH { banded.at(a, b) } else { 0.0 });
            let (factor, inverse) = (banded.factor().unwrap(), dense.clone().try_inverse().unwrap());
            prop_assert!((factor.log_determinant() - dense.determinant().ln()).abs() < 1e-9);
            let solved = DVector::from_vec(factor.solve(vec![1.0; size]));
            prop_assert!((&dense * solved).iter().all(|one| (one - 1.0).abs() < 1e-9));
            let band = factor.inverse();
            for (row, column) in (0..size).flat_map(|row| (row..size.min(row + REACH + 1)).map(move |column| (row, column))) {
                prop_assert!((band.at(row, column) - inverse[(row, column)]).abs() < 1e-9);
            }
        }
    }
}
