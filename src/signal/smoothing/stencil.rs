//! A polynomial through the samples nearest to each row, on their true times, and its value and derivatives there.

use super::sampling::Sampling;
use nalgebra::{Matrix3, Vector3};
use std::ops::Range;

pub(crate) const POSITION: usize = 0;
pub(crate) const VELOCITY: usize = 1;
pub(crate) const ACCELERATION: usize = 2;

/// The samples that fix a quartic.
pub(super) const FIVE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flag {
    Centred,
    /// Too near an end for a centred window.
    End,
    /// Missing, and bridged by the window.
    Gap,
    Unknown,
}

impl Flag {
    /// As a table has it.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::End => "end",
            Self::Gap => "gap",
            Self::Centred | Self::Unknown => "",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Polynomial {
    /// By least squares over the window (Gal & Blake 1988). It under-reads peaks that last less than the window.
    Quadratic,
    /// Through five samples, for a curve that is smooth already.
    Quartic,
}

/// One row's window.
#[derive(Default)]
pub(super) struct Stencil {
    /// Its first sample.
    pub(super) first: usize,
    /// Of each sample, its time from the row's, and what it adds to position, velocity and acceleration.
    pub(super) offsets: Vec<f64>,
    pub(super) weights: Vec<Vector3<f64>>,
    /// Whether these differ from the row before's, as they do not on an even grid.
    pub(super) is_new: bool,
}

/// Every row's weights, for putting many series through one sampling.
pub(super) struct Stencils {
    /// By row, its first sample and its part of `weights`.
    rows: Vec<(usize, Range<usize>)>,
    weights: Vec<[f64; 2]>,
}

impl Stencils {
    /// Between the row's velocity and acceleration under white noise. It is 0 unless the window is lopsided.
    pub(super) fn correlation(&self, row: usize) -> f64 {
        let (_, own) = &self.rows[row];
        let sum = |[a, b]: [usize; 2]| self.weights[own.clone()].iter().map(|own| own[a] * own[b]).sum::<f64>();
        Some(sum([0, 1]) / (sum([0, 0]) * sum([1, 1])).sqrt()).filter(|own| own.is_finite()).unwrap_or(0.0)
    }

    /// Velocity and acceleration, which are 0 in a row that has no window.
    #[inline]
    pub(super) fn apply(&self, row: usize, samples: &[f64]) -> [f64; 2] {
        let (first, own) = &self.rows[row];
        let terms = self.weights[own.clone()].iter().zip(&samples[*first..]);
        terms.fold([0.0; 2], |[velocity, acceleration], ([a, b], sample)| {
            [velocity + a * sample, acceleration + b * sample]
        })
    }
}

impl Polynomial {
    /// Hands over each row that has a result, with the samples of its window.
    #[inline]
    fn visit(self, sampling: &Sampling, mut visit: impl FnMut(usize, Flag, Range<usize>)) {
        let size = if self == Self::Quartic { FIVE } else { sampling.size };
        let half = size / 2;
        for samples in &sampling.pieces {
            let (piece, mut start) = (&sampling.rows[samples.clone()], 0);
            for row in piece[0]..=piece[piece.len() - 1] {
                // Ties go to the earlier sample.
                while piece.get(start + size).is_some_and(|&next| next.abs_diff(row) < row.abs_diff(piece[start])) {
                    start += 1;
                }
                let members = &piece[start..start + size];

                let flag = if members[half] != row && members.binary_search(&row).is_err() {
                    Flag::Gap
                } else if row < piece[half] || row > piece[piece.len() - 1 - half] {
                    Flag::End
                } else {
                    Flag::Centred
                };
                visit(row, flag, samples.start + start..samples.start + start + size);
            }
        }
    }

    /// Position, velocity and acceleration in each row, from a number for each sample. `also` sees each stencil.
    pub(super) fn derivatives(
        self,
        sampling: &Sampling,
        sample: impl Fn(usize) -> f64,
        mut also: impl FnMut(usize, &Stencil),
    ) -> [Vec<f64>; 3] {
        let [mut position, mut velocity, mut acceleration] =
            std::array::from_fn(|_| vec![f64::NAN; sampling.times.len()]);
        let (mut stencil, times) = (Stencil::default(), &sampling.times[..]);
        self.visit(sampling, |row, _, samples| {
            stencil.first = samples.start;
            stencil.fit(self, sampling.rows[samples].iter().map(|&member| times[member] - times[row]));
            // Working from a member's value keeps the digits of a track far from the origin.
            let origin = sample(stencil.first + stencil.weights.len() / 2);
            let terms = stencil.weights.iter().zip(stencil.first..);
            let sum: Vector3<f64> = terms.map(|(weight, index)| weight * (sample(index) - origin)).sum();
            (position[row], velocity[row], acceleration[row]) =
                (origin + sum[POSITION], sum[VELOCITY], sum[ACCELERATION]);
            also(row, &stencil);
        });
        [position, velocity, acceleration]
    }

    pub(super) fn stencils(self, sampling: &Sampling) -> Stencils {
        let (mut rows, mut weights) = (vec![(0, 0..0); sampling.times.len()], Vec::new());
        let keep = |row: usize, stencil: &Stencil| {
            weights.extend(
                stencil.weights.iter().filter(|_| stencil.is_new).map(|own| [own[VELOCITY], own[ACCELERATION]]),
            );
            rows[row] = (stencil.first, weights.len() - stencil.weights.len()..weights.len());
        };
        self.derivatives(sampling, |_| 0.0, keep);
        Stencils { rows, weights }
    }

    pub(super) fn flags(self, sampling: &Sampling) -> Vec<Flag> {
        let mut flags = vec![Flag::Unknown; sampling.times.len()];
        self.visit(sampling, |row, flag, _| flags[row] = flag);
        flags
    }
}

impl Stencil {
    #[inline]
    fn fit(&mut self, polynomial: Polynomial, offsets: impl Iterator<Item = f64> + Clone) {
        /// Windows whose times agree to this share of their span have the same weights.
        const SAME_TIMES: f64 = 1e-10;
        self.is_new = self.offsets.is_empty() || {
            let allowed = SAME_TIMES * self.span();
            offsets
                .clone()
                .zip(&self.offsets)
                .fold(false, |differs, (new, old)| differs | ((new - old).abs() > allowed))
        };
        if self.is_new {
            self.offsets.clear();
            self.offsets.extend(offsets);
            self.weights.clear();
            if polynomial == Polynomial::Quartic { self.interpolate() } else { self.fit_parabola() }
        }
    }

    fn span(&self) -> f64 {
        self.offsets[self.offsets.len() - 1] - self.offsets[0]
    }

    fn fit_parabola(&mut self) {
        let span = self.span();
        let powers = |offset: &f64| Vector3::new(1.0, offset / span, (offset / span).powi(2));
        let normal: Matrix3<f64> = self.offsets.iter().map(powers).map(|powers| powers * powers.transpose()).sum();
        let inverse = normal.try_inverse().unwrap_or(Matrix3::repeat(f64::NAN));
        let to_derivatives = Vector3::new(1.0, 1.0 / span, 2.0 / (span * span));
        self.weights
            .extend(self.offsets.iter().map(|offset| (inverse * powers(offset)).component_mul(&to_derivatives)));
    }

    /// Lagrange's polynomials, multiplied out as far as the square.
    fn interpolate(&mut self) {
        for &own in &self.offsets {
            let times_factor = |[constant, linear, square]: [f64; 3], &other: &f64| {
                [-other * constant, constant - other * linear, linear - other * square].map(|term| term / (own - other))
            };
            let [constant, linear, square] =
                self.offsets.iter().filter(|other| **other != own).fold([1.0, 0.0, 0.0], times_factor);
            self.weights.push(Vector3::new(constant, linear, 2.0 * square));
        }
    }

    /// ΣΣ gᵢ gⱼ ρ^|i − j|: the variances under noise of unit size, whose frames have the correlation ρ.
    pub(super) fn variances_under(&self, sampling: &Sampling, correlation: f64) -> Vector3<f64> {
        let (mut total, mut carried, mut before) = (Vector3::zeros(), Vector3::zeros(), self.offsets[0]);
        for (weight, &offset) in self.weights.iter().zip(&self.offsets) {
            carried *= correlation.powi(sampling.frames_in(offset - before));
            total += weight.component_mul(&(weight + 2.0 * carried));
            (carried, before) = (carried + weight, offset);
        }
        total
    }

    /// The variances, given the covariance of two samples.
    pub(super) fn variances(&self, covariance: impl Fn(usize, usize) -> f64) -> Vector3<f64> {
        let terms = || self.weights.iter().zip(self.first..);
        let pairs = terms().flat_map(|one| terms().map(move |other| (one, other)));
        pairs.map(|((one, row), (other, column))| one.component_mul(other) * covariance(row, column)).sum()
    }
}
