//! How well a model's fixed effects are known, with Satterthwaite's degrees of freedom.
//!
//! With C = (XᵀV⁻¹X)⁻¹, a combination l has ν = 2 (lᵀCl)²/(gᵀAg). Here g is the gradient of lᵀCl in the variances and
//! covariances, and A the inverse of their observed information. On the boundary the observed one means nothing, and
//! holding a variance at 0 would count trials as animals. There A is from the expected information, with every parameter free.

use super::blocks::Covariance;
use super::failure::Failure;
use super::fit::Fit;
use super::information::{Information, standardised};
use crate::numerics::newton::eigen;
use crate::statistics::comparison::Variance;
use crate::statistics::distributions::fisher_tail;
use nalgebra::{DMatrix, DVector};

/// A combination of the fixed effects.
#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub(crate) value: f64,
    pub(crate) variance: Variance,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TestType {
    /// Type 2: a term against all terms that do not contain it.
    Added,
    /// Type 3: with the levels of other factors weighed equally, and covariates at their means.
    Marginal,
}

#[derive(Clone, Copy)]
pub(crate) struct FTest {
    pub(crate) f: f64,
    pub(crate) freedom: usize,
    pub(crate) denominator_freedom: f64,
    pub(crate) p_value: f64,
}

pub(crate) struct Inference<'a> {
    pub(crate) fit: Fit<'a>,
    pub(super) parameters: Vec<(usize, Covariance<f64>)>,
    /// A, for σ² and the `parameters`.
    pub(super) of_variances: DMatrix<f64>,
    changes: Vec<DMatrix<f64>>,
}

impl<'a> Inference<'a> {
    pub(crate) fn new(fit: Fit<'a>) -> Result<Self, Failure> {
        let Information { parameters, observed, expected, changes } = Information::at(fit.criterion(), &fit.variances);
        let inverse = |matrix: &DMatrix<f64>| {
            let (standard, scales) = standardised(matrix);
            Some(&scales * standard.cholesky()?.inverse() * &scales)
                .filter(|own| own.iter().all(|cell| cell.is_finite()))
        };
        let of_variances = inverse(&observed).filter(|_| !fit.singular.contains(&true)).or_else(|| inverse(&expected));
        Ok(Self { fit, of_variances: of_variances.ok_or(Failure::Unconverged)?, parameters, changes })
    }

    /// Of a combination of the kept columns.
    fn of_kept(&self, combination: &DVector<f64>) -> Effect {
        let weighted = &self.fit.covariance * combination;
        let size = combination.dot(&weighted);
        let freedom = if self.fit.random.is_empty() {
            self.fit.residual_freedom() as f64
        } else {
            let gradient =
                DVector::from_vec(self.changes.iter().map(|change| weighted.dot(&(change * &weighted))).collect());
            // A mean square has at least one. Less comes only of a criterion that happens to be flat at its least.
            (2.0 * size * size / gradient.dot(&(&self.of_variances * &gradient))).max(1.0)
        };
        Effect {
            value: combination.dot(&self.fit.effects),
            variance: Variance { size: size * self.fit.size.powi(2), freedom },
        }
    }

    /// `None` if the rows cannot tell its value.
    pub(crate) fn estimate(&self, combination: &DVector<f64>) -> Option<Effect> {
        self.fit.span.estimable(combination).map(|kept| self.of_kept(&kept))
    }

    /// An aliased model has tests of type 2 only. `None` for a term that adds nothing to the others.
    pub(crate) fn test(&self, term: usize, test_type: TestType) -> Option<FTest> {
        let Fit { design, span, covariance, .. } = &self.fit;
        let contrasts = if test_type == TestType::Added || !span.is_full() {
            span.added_contrasts(&design.others_and_own(term))
        } else {
            design.marginal_contrasts(term)
        };
        let contrasts = contrasts.first().map(|_| DMatrix::from_columns(&contrasts))?;
        let contrasts = &contrasts / contrasts.amax();
        let independent = &contrasts * eigen(contrasts.tr_mul(&(covariance * &contrasts)))?.eigenvectors;
        let each = Vec::from_iter(independent.column_iter().map(|own| self.of_kept(&own.into())));
        let (count, freedoms) = (each.len() as f64, each.iter().map(|own| own.variance.freedom));
        let f = each.iter().map(|own| own.value.powi(2) / own.variance.size).sum::<f64>() / count;
        let least = freedoms.clone().fold(f64::INFINITY, f64::min);
        // The F with the same mean, E/q with E = Σ ν/(ν − 2), which needs every ν to be above 2.
        let excess: f64 = freedoms.clone().map(|freedom| 2.0 / (freedom - 2.0)).sum();
        let is_one = least <= 2.0 || freedoms.clone().all(|own| own == least);
        let denominator_freedom = if is_one { least } else { 2.0 * (count + excess) / excess };
        Some(FTest { f, freedom: each.len(), denominator_freedom, p_value: fisher_tail(f, count, denominator_freedom) })
    }
}
