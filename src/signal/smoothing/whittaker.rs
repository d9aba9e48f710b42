//! The curve f that balances closeness to the samples y against its own roughness (Whittaker 1923).
//!
//! ```text
//! A = P + Dᵀ diag(λ) D        A r = Dᵀ diag(λ) D y        f = y − r        Q = rᵀ P r + Σ λᵢ (D f)ᵢ²
//! ```
//!
//! P is the precision of noise that keeps the share ρ from frame to frame, and D takes fourth differences: divided ones,
//! on the true times, so that gaps and uneven times need nothing more. Solving for the noise r keeps the digits.

use super::banded::{Banded, Factor};
use super::sampling::Sampling;
use super::stencil::FIVE;

pub(super) struct Whittaker {
    lags: Vec<Option<i32>>,
    pub(super) differences: Vec<Difference>,
}

/// A row of D.
pub(super) struct Difference {
    /// The first of its five samples.
    pub(super) first: usize,
    weights: [f64; FIVE],
}

impl Difference {
    fn new(sampling: &Sampling, first: usize) -> Self {
        let time = |index: usize| sampling.times[sampling.rows[first + index]];
        let frames: [f64; FIVE] = std::array::from_fn(|index| (time(index) - time(0)) / sampling.frame);
        // 4! makes it a fourth derivative, and the root lets a sum of squares stand for an integral over time.
        let factor = 24.0 * (frames[FIVE - 1] / 4.0).sqrt();
        let weight =
            |own: f64| factor / frames.iter().filter(|other| **other != own).map(|other| own - other).product::<f64>();
        Self { first, weights: frames.map(weight) }
    }

    pub(super) fn of(&self, values: &[f64]) -> f64 {
        let values = &values[self.first..self.first + FIVE];
        self.weights.iter().zip(values).map(|(weight, value)| weight * (value - values[0])).sum()
    }
}

pub(super) struct Solution {
    /// r, by sample.
    pub(super) noise: Vec<f64>,
    /// Q.
    pub(super) squares: f64,
    /// ln det A − ln det P.
    pub(super) log_determinant: f64,
    /// The lag-one correlation of what is new in the noise, which is 0 if ρ explains it all.
    pub(super) correlation_left: f64,
    pub(super) factor: Factor,
}

impl Whittaker {
    pub(super) fn new(sampling: &Sampling) -> Self {
        let firsts = sampling.pieces.iter().flat_map(|piece| piece.start..piece.end.saturating_sub(FIVE - 1));
        Self {
            lags: sampling.lags().collect(),
            differences: firsts.map(|first| Difference::new(sampling, first)).collect(),
        }
    }

    /// For each sample, the share of the noise before it that it keeps, and the weight of what is new in it.
    fn links(&self, correlation: f64) -> impl Iterator<Item = (f64, f64)> {
        self.lags.iter().map(move |lag| match lag {
            Some(1) => (correlation, 1.0),
            _ => {
                let kept = lag.map_or(0.0, |lag| correlation.powi(lag));
                (kept, (1.0 - correlation.powi(2)) / (1.0 - kept.powi(2)))
            }
        })
    }

    /// Of A. `strength` gives λ for each difference, by its place among them.
    pub(super) fn factor(&self, strength: impl Fn(usize) -> f64, correlation: f64) -> Option<Factor> {
        self.factor_in(None, strength, correlation)
    }

    fn factor_in(&self, spent: Option<Factor>, strength: impl Fn(usize) -> f64, correlation: f64) -> Option<Factor> {
        let mut matrix = spent.map_or_else(|| Banded::zeros(self.lags.len()), Factor::emptied);
        for (sample, (kept, weight)) in self.links(correlation).enumerate() {
            match sample.checked_sub(1) {
                Some(before) => matrix.add_square(before, &[-kept, 1.0], weight),
                None => matrix.add_square(sample, &[1.0], weight),
            }
        }
        for (index, difference) in self.differences.iter().enumerate() {
            matrix.add_square(difference.first, &difference.weights, strength(index));
        }
        matrix.factor()
    }

    /// `steps` is D y.
    pub(super) fn solve(&self, steps: &[f64], strength: impl Fn(usize) -> f64, correlation: f64) -> Option<Solution> {
        self.solve_in(None, steps, strength, correlation)
    }

    /// The same, in the memory of an earlier solution's factor.
    pub(super) fn solve_in(
        &self,
        spent: Option<Factor>,
        steps: &[f64],
        strength: impl Fn(usize) -> f64,
        correlation: f64,
    ) -> Option<Solution> {
        let factor = self.factor_in(spent, &strength, correlation)?;
        let mut pull = Vec::with_capacity(self.lags.len() + FIVE);
        pull.resize(self.lags.len(), 0.0);
        for (index, (difference, step)) in self.differences.iter().zip(steps).enumerate() {
            let cells = pull[difference.first..].iter_mut().zip(&difference.weights);
            cells.for_each(|(cell, weight)| *cell += strength(index) * step * weight);
        }
        let noise = factor.solve(pull);
        let bends = self.differences.iter().zip(steps).enumerate();
        let roughness: f64 =
            bends.map(|(index, (difference, step))| strength(index) * (step - difference.of(&noise)).powi(2)).sum();
        let (mut log_determinant, [mut squares, mut products, mut before, mut new_before]) =
            (factor.log_determinant(), [0.0; 4]);
        for (&own, (kept, weight)) in noise.iter().zip(self.links(correlation)) {
            let new = own - kept * before;
            (squares, products) = (squares + weight * new * new, products + weight * new * new_before);
            (before, new_before) = (own, new);
            log_determinant -= if weight == 1.0 { 0.0 } else { weight.ln() };
        }
        Some(Solution {
            noise,
            squares: squares + roughness,
            log_determinant,
            correlation_left: products / squares,
            factor,
        })
    }
}
