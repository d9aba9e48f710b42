//! What a fit minimises, −2 ln L less a constant, as a function of the variances.
//!
//! With r the residuals from the best β, it is ln det V + rᵀV⁻¹r, and for the restricted likelihood also ln det XᵀV⁻¹X.

use super::blocks::{Blocks, Covariance, Reduced};
use crate::numerics::dual::Scalar;
use crate::numerics::newton::{Smooth, minimise};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Method {
    Restricted,
    Plain,
}

#[derive(Clone, Copy)]
pub(super) struct Criterion<'a> {
    pub(super) blocks: &'a Blocks,
    /// By term, whether it has a slope.
    pub(super) slopes: &'a [bool],
    pub(super) rows: usize,
    pub(super) method: Method,
}

/// The criterion's parts, with V in units of σ².
pub(super) struct Parts<N> {
    determinants: N,
    pub(super) squares: N,
    /// How many times ln σ² adds to the determinants.
    pub(super) freedom: f64,
}

impl<N: Scalar> Parts<N> {
    /// The part that does not depend on the response.
    pub(super) fn determinants(&self, variance: N) -> N {
        self.determinants + variance.ln() * self.freedom
    }

    pub(super) fn whole(&self, variance: N) -> N {
        self.determinants(variance) + self.squares / variance
    }
}

impl Criterion<'_> {
    /// Takes the fixed effects out too.
    pub(super) fn parts<N: Scalar>(&self, reduced: Reduced<N>) -> Parts<N> {
        let (mut products, mut determinants) = (reduced.products, reduced.log_determinant);
        let (fixed, is_restricted) = (products.len() - 1, self.method == Method::Restricted);
        for column in 0..fixed {
            let (earlier, later) = products.split_at_mut(column + 1);
            let (own, inverse) = (&earlier[column], earlier[column][0].recip());
            for (offset, other) in (1..).zip(later) {
                let share = own[offset] * inverse;
                other.iter_mut().zip(&own[offset..]).for_each(|(cell, own)| *cell -= share * *own);
            }
            determinants += if is_restricted { own[0].ln() } else { N::zero() };
        }
        let freedom = (self.rows - if is_restricted { fixed } else { 0 }) as f64;
        Parts { determinants, squares: products[fixed][0], freedom }
    }
}

/// A standard deviation that a search keeps at one value.
#[derive(Clone, Copy)]
pub(super) enum Held {
    Residual,
    /// That of a term's intercept and slope, weighed by this vector of unit length.
    Effect {
        term: usize,
        direction: [f64; 2],
    },
}

/// The criterion over variables that may take any value.
///
/// They are the asinh of the cells of a Cholesky factor of each term's Γ, so a variance of 0 is an ordinary point, and a
/// large one is on a logarithmic scale. σ² is at its best, in closed form. A held effect lies along the first axis of its
/// factor, and its variable is ln σ instead.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) criterion: Criterion<'a>,
    pub(super) held: Option<(Held, f64)>,
}

/// σ², and each term's Γ.
#[derive(Clone)]
pub(super) struct Variances<N = f64> {
    pub(super) residual: N,
    pub(super) relative: Vec<Covariance<N>>,
}

/// From the axes along a direction and across it to the ordinary ones.
pub(super) fn turned<N: Scalar>([first, both, second]: Covariance<N>, [cos, sin]: [f64; 2]) -> Covariance<N> {
    [
        first * (cos * cos) - both * (2.0 * cos * sin) + second * (sin * sin),
        (first - second) * (cos * sin) + both * (cos * cos - sin * sin),
        first * (sin * sin) + both * (2.0 * cos * sin) + second * (cos * cos),
    ]
}

/// The variance along a vector.
pub(super) fn along(covariance: Covariance<f64>, [cos, sin]: [f64; 2]) -> f64 {
    turned(covariance, [cos, -sin])[0]
}

impl Search<'_> {
    /// If this term is the held one, its direction and the held value.
    fn held_in(&self, index: usize) -> Option<([f64; 2], f64)> {
        let (Held::Effect { term, direction }, value) = self.held? else { return None };
        (term == index).then_some((direction, value))
    }

    fn variances<N: Scalar>(&self, point: &[N]) -> (Variances<N>, Parts<N>) {
        let (mut rest, mut relative) = (point, Vec::new());
        let mut residual = self.held.map(|(_, value)| N::from(value * value));
        for (term, &has_slope) in self.criterion.slopes.iter().enumerate() {
            let (own, held);
            ((own, rest), held) = (rest.split_at(if has_slope { 3 } else { 1 }), self.held_in(term));
            let first = held.map_or(own[0].sinh(), |(_, value)| (-own[0]).exp() * value);
            let [both, second] = [1, 2].map(|index| own.get(index).map_or(N::zero(), |own| own.sinh()));
            let covariance = [first * first, first * both, both * both + second * second];
            relative.push(held.map_or(covariance, |(direction, _)| turned(covariance, direction)));
            residual = held.map(|_| (own[0] * 2.0).exp()).or(residual);
        }
        let parts = self.criterion.parts(self.criterion.blocks.reduce(&relative));
        (Variances { residual: residual.unwrap_or(parts.squares / parts.freedom), relative }, parts)
    }

    fn point(&self, variances: &Variances) -> Vec<f64> {
        let of_term = |(term, (&covariance, &has_slope)): (usize, (&Covariance<f64>, &bool))| {
            let held = self.held_in(term);
            let [first, both, second] = held.map_or(covariance, |([cos, sin], _)| turned(covariance, [cos, -sin]));
            let first = first.max(0.0).sqrt();
            let both = if first > 0.0 { both / first } else { 0.0 };
            let lead = held.map_or(first.asinh(), |_| 0.5 * variances.residual.ln());
            let cells = [lead, both.asinh(), (second - both * both).max(0.0).sqrt().asinh()];
            cells.into_iter().take(if has_slope { 3 } else { 1 })
        };
        variances.relative.iter().zip(self.criterion.slopes).enumerate().flat_map(of_term).collect()
    }

    /// The variances at the nearest minimum, and the criterion there.
    pub(super) fn from(&self, start: &Variances, tolerance: f64) -> Option<(Variances, f64)> {
        let (point, least) = minimise(self, self.point(start), tolerance)?;
        let (variances, _) = self.variances(&point);
        Some((variances, least))
    }
}

impl Smooth for Search<'_> {
    fn at<N: Scalar>(&self, point: &[N]) -> N {
        let (variances, parts) = self.variances(point);
        parts.whole(variances.residual)
    }
}
