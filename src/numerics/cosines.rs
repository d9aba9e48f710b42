//! The slow part of a series, as coefficients of the orthonormal discrete cosine transform (DCT-II).

use std::f64::consts::PI;

/// The cosines of order 1, 2 and so on, at a place in a series of `length` rows. The first row lies at ½.
pub(crate) fn cosines(place: f64, length: f64) -> impl Iterator<Item = f64> {
    let (first, size) = ((PI * place / length).cos(), (2.0 / length).sqrt());
    let pairs =
        std::iter::successors(Some([1.0, first]), move |&[before, own]| Some([own, 2.0 * first * own - before]));
    pairs.map(move |[_, own]| size * own)
}

/// The mean square of the first so many coefficients: the variance of the white noise that would average out as slowly.
pub(crate) fn slow_variance(values: &[f64], count: usize) -> f64 {
    let mut coefficients = vec![0.0; count];
    for (row, value) in values.iter().enumerate() {
        let terms = coefficients.iter_mut().zip(cosines(row as f64 + 0.5, values.len() as f64));
        terms.for_each(|(coefficient, cosine)| *coefficient += (value - values[0]) * cosine);
    }
    coefficients.iter().map(|coefficient| coefficient * coefficient).sum::<f64>() / count as f64
}

#[cfg(test)]
mod tests {
    #[test]
    fn all_the_coefficients_hold_the_whole_variance() {
        let values: Vec<f64> = (0..40).map(|row| f64::from(row * row % 7)).collect();
        crate::testing::assert_close(
            super::slow_variance(&values, 39),
            crate::statistics::spread(&values).powi(2),
            1e-12,
        );
    }
}
