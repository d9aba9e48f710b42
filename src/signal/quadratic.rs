//! The moving quadratic (Gal & Blake 1988).
//!
//! At each sample a parabola is fitted by least squares to the nearest `size` valid samples, on their true times. Its
//! value and derivatives there are position, velocity and acceleration. It is exact for a parabola, and under-reads
//! peaks that last less than the window.

use nalgebra::{Matrix3, Vector3};
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// Odd, and at least 3.
    pub(crate) size: usize,
    /// The most missing frames in a row that the window reaches over.
    pub(crate) max_gap: usize,
    /// A longer time between valid samples splits the track too. For times that lie on no grid.
    pub(crate) longest_step: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flag {
    Centred,
    /// Too near an end for a centred window.
    End,
    /// Missing, and bridged by the window.
    Gap,
    Unknown,
}

pub(crate) const POSITION: usize = 0;
pub(crate) const VELOCITY: usize = 1;
pub(crate) const ACCELERATION: usize = 2;

pub(crate) struct Smoothed {
    /// By coordinate, then by derivative. NaN where nothing is known.
    pub(crate) values: Vec<[Vec<f64>; 3]>,
    /// By coordinate, the standard deviation of the tracking noise.
    pub(crate) noise: Vec<f64>,
    /// By row and derivative, the standard error per unit of noise.
    pub(crate) gains: Vec<[f32; 3]>,
    pub(crate) flags: Vec<Flag>,
}

/// Smooths each coordinate. `times` ascend strictly, and a row with a NaN is a gap.
pub(crate) fn smooth(times: &[f64], coordinates: &[Vec<f64>], window: Window) -> Smoothed {
    let rows = times.len();
    let valid: Vec<usize> =
        (0..rows).filter(|&row| coordinates.iter().all(|coordinate| coordinate[row].is_finite())).collect();
    let pieces = valid.chunk_by(|&a, &b| b - a <= window.max_gap + 1 && times[b] - times[a] <= window.longest_step);
    let windows =
        Windows { times, pieces: pieces.filter(|piece| piece.len() >= window.size).collect(), size: window.size };
    let of_coordinates = || coordinates.par_iter().map(|coordinate| windows.smoothed(coordinate)).unzip();
    let ((values, noise), (gains, flags)) = rayon::join(of_coordinates, || windows.gains_and_flags());
    Smoothed { values, noise, gains, flags }
}

struct Windows<'a> {
    times: &'a [f64],
    /// The valid rows of each stretch that no long gap breaks.
    pieces: Vec<&'a [usize]>,
    size: usize,
}

impl Windows<'_> {
    /// Hands over each row that has a result, with its flag, the rows in its window, and their weights.
    fn visit(&self, mut visit: impl FnMut(usize, Flag, &[usize], &Weights)) {
        let (mut weights, half) = (Weights::default(), self.size / 2);
        for piece in &self.pieces {
            let mut start = 0;
            for row in piece[0]..=piece[piece.len() - 1] {
                // Ties go to the earlier sample.
                while piece.get(start + self.size).is_some_and(|&next| next.abs_diff(row) < row.abs_diff(piece[start]))
                {
                    start += 1;
                }
                let members = &piece[start..start + self.size];
                weights.fit(members.iter().map(|&member| self.times[member] - self.times[row]));
                let flag = if members[half] != row && members.binary_search(&row).is_err() {
                    Flag::Gap
                } else if row < piece[half] || row > piece[piece.len() - 1 - half] {
                    Flag::End
                } else {
                    Flag::Centred
                };
                visit(row, flag, members, &weights);
            }
        }
    }

    /// Position, velocity and acceleration, and the standard deviation of the noise.
    fn smoothed(&self, coordinate: &[f64]) -> ([Vec<f64>; 3], f64) {
        let [mut position, mut velocity, mut acceleration] = std::array::from_fn(|_| vec![f64::NAN; coordinate.len()]);
        let (mut squares, mut freedom) = (0.0, 0.0);
        self.visit(|row, flag, members, weights| {
            // Working from a member's value keeps the digits of a track far from the origin.
            let origin = coordinate[members[self.size / 2]];
            let sum: Vector3<f64> =
                members.iter().zip(&weights.rows).map(|(&member, weight)| weight * (coordinate[member] - origin)).sum();
            (position[row], velocity[row], acceleration[row]) = (origin + sum[0], sum[1], sum[2]);
            if flag != Flag::Gap {
                squares += (coordinate[row] - position[row]).powi(2);
                freedom += 1.0 - weights.leverage;
            }
        });
        // Three points leave no residual, and so no measure of the noise.
        ([position, velocity, acceleration], if self.size > 3 { f64::sqrt(squares / freedom) } else { f64::NAN })
    }

    fn gains_and_flags(&self) -> (Vec<[f32; 3]>, Vec<Flag>) {
        let (mut gains, mut flags) = (vec![[f32::NAN; 3]; self.times.len()], vec![Flag::Unknown; self.times.len()]);
        self.visit(|row, flag, _, weights| (gains[row], flags[row]) = (weights.gains, flag));
        (gains, flags)
    }
}

/// What each sample of a window adds to the three outputs.
#[derive(Default)]
struct Weights {
    offsets: Vec<f64>,
    rows: Vec<Vector3<f64>>,
    gains: [f32; 3],
    /// The weight that a sample at the window's own time has in the position.
    leverage: f64,
}

impl Weights {
    fn fit(&mut self, offsets: impl Iterator<Item = f64> + Clone) {
        /// Windows whose times agree to this share of their span have the same weights, as on an even grid.
        const SAME_TIMES: f64 = 1e-10;
        let span = |offsets: &[f64]| offsets[offsets.len() - 1] - offsets[0];
        if !self.offsets.is_empty()
            && offsets
                .clone()
                .zip(&self.offsets)
                .all(|(new, old)| (new - old).abs() <= SAME_TIMES * span(&self.offsets))
        {
            return;
        }
        self.offsets.clear();
        self.offsets.extend(offsets);
        let span = span(&self.offsets);
        let powers = |offset: &f64| Vector3::new(1.0, offset / span, (offset / span).powi(2));
        let normal: Matrix3<f64> = self.offsets.iter().map(powers).map(|powers| powers * powers.transpose()).sum();
        let inverse = normal.try_inverse().unwrap_or(Matrix3::repeat(f64::NAN));
        let to_derivatives = Vector3::new(1.0, 1.0 / span, 2.0 / (span * span));
        self.rows.clear();
        self.rows.extend(self.offsets.iter().map(|offset| (inverse * powers(offset)).component_mul(&to_derivatives)));
        self.leverage = inverse[(POSITION, POSITION)];
        self.gains = std::array::from_fn(|output| (inverse[(output, output)].sqrt() * to_derivatives[output]) as f32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, seeded};
    use proptest::prelude::*;
    use rand::SeedableRng;
    use rand_distr::Distribution;

    const SEVEN: Window = Window { size: 7, max_gap: 2, longest_step: f64::INFINITY };

    #[test]
    fn even_sampling_gives_the_published_weights() {
        let times: Vec<f64> = (0..7).map(|frame| 0.5 * f64::from(frame)).collect();
        let published = [
            ([-2., 3., 6., 7., 6., 3., -2.], 21.0),
            ([-3., -2., -1., 0., 1., 2., 3.], 28.0 * 0.5),
            ([5., 0., -3., -4., -3., 0., 5.], 42.0 * 0.25),
        ];
        for sample in 0..7 {
            let impulse = (0..7).map(|frame| f64::from(frame == sample)).collect();
            let smoothed = smooth(&times, &[impulse], SEVEN);
            for (output, (weights, divisor)) in published.iter().enumerate() {
                assert!((smoothed.values[0][output][3] - weights[sample] / divisor).abs() < 1e-13);
            }
        }
    }

    #[test]
    fn short_gaps_are_bridged_and_nothing_is_invented_in_long_ones() {
        let times: Vec<f64> = (0..30).map(f64::from).collect();
        let lost = |frame: &f64| [8.0, 9.0, 22.0, 23.0, 24.0].contains(frame);
        let smoothed = smooth(
            &times,
            &[times.iter().map(|time| if lost(time) { f64::NAN } else { time * time }).collect()],
            SEVEN,
        );
        assert_close(smoothed.values[0][VELOCITY][9], 18.0, 1e-12);
        assert_eq!([2, 3, 9, 19].map(|row| smoothed.flags[row]), [Flag::End, Flag::Centred, Flag::Gap, Flag::End]);
        assert!(smoothed.values[0][POSITION][22..].iter().all(|position| position.is_nan()));
    }

    #[test]
    fn standard_errors_match_the_scatter_that_noise_causes() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let noise: Vec<f64> =
            rand_distr::Normal::new(0.0, 0.3).unwrap().sample_iter(&mut random).take(20_000).collect();
        let smoothed = smooth(&crate::numerics::spaced(0.0, 20.0, 20_000), &[noise], SEVEN);
        assert_close(smoothed.noise[0], 0.3, 0.02);
        for output in 0..3 {
            assert_close(
                smoothed.noise[0] * f64::from(smoothed.gains[50][output]),
                crate::statistics::spread(&smoothed.values[0][output]),
                0.03,
            );
        }
    }

    proptest! {
        #![proptest_config(seeded(64))]
        #[test]
        fn a_parabola_is_reproduced_on_uneven_times(steps in prop::collection::vec(0.2..2.0f64, 12..40), half in 1usize..6, bend in -5.0..5.0f64) {
            let times: Vec<f64> = steps.iter().scan(100.0, |time, step: &f64| { *time += step; Some(*time) }).collect();
            let parabola = times.iter().map(|time| 3.0 - 2.0 * time + 0.5 * bend * time * time).collect();
            let smoothed = smooth(&times, &[parabola], Window { size: 2 * half + 1, ..SEVEN });
            for (row, time) in times.iter().enumerate() {
                prop_assert!((smoothed.values[0][VELOCITY][row] - (bend * time - 2.0)).abs() < 1e-7);
                prop_assert!((smoothed.values[0][ACCELERATION][row] - bend).abs() < 1e-7);
            }
        }
    }
}
