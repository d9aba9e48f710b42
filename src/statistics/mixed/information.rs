//! How well the rows fix a model's variances.

use super::blocks::Covariance;
use super::criterion::{Criterion, Variances, turned};
use super::failure::Failure;
use crate::numerics::dual::DualNum;
use crate::numerics::newton::{eigen, seeded_pairs};
use nalgebra::DMatrix;

/// On σ², and then on each term's variances and covariance.
pub(super) struct Information {
    pub(super) parameters: Vec<(usize, Covariance<f64>)>,
    pub(super) observed: DMatrix<f64>,
    /// V is linear in those, so this is −½ of the curvature of the determinants alone.
    pub(super) expected: DMatrix<f64>,
    /// The derivative of XᵀV⁻¹X by each.
    pub(super) changes: Vec<DMatrix<f64>>,
}

/// With its diagonal scaled to 1, and the scales that do so.
pub(super) fn standardised(matrix: &DMatrix<f64>) -> (DMatrix<f64>, DMatrix<f64>) {
    let scales = DMatrix::from_diagonal(&matrix.map_diagonal(|own| own.sqrt().recip()));
    (&scales * matrix * &scales, scales)
}

/// By parameter after σ², its term and what a unit of it adds to that term's covariance. With a slope they are along the
/// principal axes, or a variance far above the other would be lost in its rounding.
fn parameters(slopes: &[bool], variances: &Variances) -> Vec<(usize, Covariance<f64>)> {
    let of_term = |(term, (&has_slope, [first, both, second])): (usize, (&bool, &Covariance<f64>))| {
        let (sin, cos) = (0.5 * (2.0 * both).atan2(first - second)).sin_cos();
        let units = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|unit| (term, turned(unit, [cos, sin])));
        units.into_iter().take(if has_slope { 3 } else { 1 })
    };
    slopes.iter().zip(&variances.relative).enumerate().flat_map(of_term).collect()
}

impl Information {
    pub(super) fn at(criterion: Criterion, variances: &Variances) -> Self {
        let parameters = parameters(criterion.slopes, variances);
        let point = vec![0.0; 1 + parameters.len()];
        let zeros = DMatrix::zeros(point.len(), point.len());
        let mut found =
            Self { observed: zeros.clone(), expected: zeros, changes: Vec::new(), parameters: parameters.clone() };
        for ((first, second), seeded) in seeded_pairs(&point) {
            let residual = seeded[0] + variances.residual;
            let mut relative = Vec::from_iter(
                variances.relative.iter().map(|own| own.map(|cell| residual.recip() * (cell * variances.residual))),
            );
            for ((term, unit), change) in parameters.iter().zip(&seeded[1..]) {
                relative[*term].iter_mut().zip(unit).for_each(|(cell, unit)| *cell += change / residual * *unit);
            }
            let reduced = criterion.blocks.reduce(&relative);
            let change = || reduced.of_fixed(|own| (own / residual).eps1);
            found.changes.extend((first == second).then(change));
            let parts = criterion.parts(reduced);
            for cell in [(first, second), (second, first)] {
                found.observed[cell] = 0.5 * parts.whole(residual).eps1eps2;
                found.expected[cell] = -0.5 * parts.determinants(residual).eps1eps2;
            }
        }
        found
    }

    /// Fails if no response could fix all the variances. They must be of the order of σ².
    pub(super) fn check(&self) -> Result<(), Failure> {
        /// One degree of freedom gives about 0.1, and rounding 10⁻¹².
        const NONE: f64 = 1e-8;
        let terms = Vec::from_iter(self.parameters.iter().map(|(term, _)| *term));
        if let Some((_, term)) = (1..).zip(&terms).find(|&(own, _)| self.expected[(own, own)] < NONE) {
            return Err(Failure::Confounded(*term));
        }
        let (whole, _) = standardised(&self.expected);
        let is_lacking = |&(last, _): &(usize, _)| {
            eigen(whole.view((0, 0), (last + 1, last + 1)).into()).is_none_or(|own| own.eigenvalues.min() < NONE)
        };
        (1..).zip(&terms).find(is_lacking).map_or(Ok(()), |(_, term)| Err(Failure::Unidentified(*term)))
    }
}
