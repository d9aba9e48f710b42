//! QR by modified Gram–Schmidt, in place. With the right-hand side as its last column it solves least squares as stably as
//! Householder's does, and for a fit's few columns it is quicker than nalgebra's.

use nalgebra::DMatrix;

/// Summed in four lanes, which the compiler can then run side by side.
#[inline]
pub(crate) fn dot(first: &[f64], second: &[f64]) -> f64 {
    let ((fours, rest), (other_fours, other_rest)) = (first.as_chunks::<4>(), second.as_chunks::<4>());
    let add =
        |sums: [f64; 4], (a, b): (&[f64; 4], &[f64; 4])| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    let [a, b, c, d] = fours.iter().zip(other_fours).fold([0.0; 4], add);
    rest.iter().zip(other_rest).fold((a + c) + (b + d), |sum, (a, b)| sum + a * b)
}

/// Takes from each column what the earlier ones explain, and returns the square R. Its diagonal is what is left of their lengths.
pub(crate) fn orthogonalise(columns: &mut DMatrix<f64>) -> DMatrix<f64> {
    let (rows, count) = columns.shape();
    let (mut triangle, mut rest) = (DMatrix::zeros(count, count), columns.as_mut_slice());
    for index in 0..count {
        let own;
        (own, rest) = rest.split_at_mut(rows);
        let square = dot(own, own);
        if square < f64::MIN_POSITIVE {
            continue;
        }
        let (length, inverse) = (square.sqrt(), square.recip());
        triangle[(index, index)] = length;
        for (later, column) in (index + 1..count).zip(rest.chunks_exact_mut(rows)) {
            let share = dot(own, column) * inverse;
            column.iter_mut().zip(&*own).for_each(|(cell, own)| *cell -= share * own);
            triangle[(index, later)] = share * length;
        }
    }
    triangle
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn the_triangle_keeps_every_product_of_two_columns(
            rows in 0..14usize,
            cells in prop::collection::vec(-1.0..1.0f64, 4 * 14),
            [has_twin, has_zeros]: [bool; 2],
        ) {
            let mut matrix = DMatrix::from_column_slice(rows, 4, &cells[..4 * rows]);
            if has_twin {
                matrix.set_column(2, &(3.0 * matrix.column(0)));
            }
            if has_zeros {
                matrix.column_mut(1).fill(0.0);
            }
            let triangle = orthogonalise(&mut matrix.clone());
            prop_assert!((triangle.tr_mul(&triangle) - matrix.tr_mul(&matrix)).norm() < 1e-12);
            prop_assert_eq!(triangle.upper_triangle(), triangle);
        }
    }
}
