//! The best parameters of a problem, with what follows from the curvature there.

use super::covariance::Covariance;
use super::noise::{Residuals, Scatter};
use super::problem::Problem;
use super::solver::Minimum;
use super::space::Space;
use crate::statistics::distributions::student;
use nalgebra::DMatrix;

pub(crate) struct Solution {
    pub(crate) problem: Problem,
    /// Every parameter, fixed ones too.
    pub(crate) values: Vec<f64>,
    /// Model minus measurement.
    pub(crate) residuals: Vec<f64>,
    pub(super) space: Space,
    pub(super) best: Minimum,
    pub(super) covariance: Covariance,
    /// The variance of a residual and its degrees of freedom, as the noise model has them.
    pub(super) variance: f64,
    pub(super) freedom: f64,
    /// Student's t for 95 % at those degrees of freedom.
    pub(super) critical: f64,
    /// Whether it is one record's part of a joint fit, whose shared parameters rest on other rows too.
    pub(super) is_part: bool,
    /// Set if it is a joint fit whose specimens differ.
    pub(super) spread: Option<Spread>,
}

/// The uncertainty that the differences between specimens give the free parameters.
#[derive(Clone)]
pub(super) struct Spread {
    /// L, with L Lᵀ the covariance.
    pub(super) factor: DMatrix<f64>,
    pub(super) freedom: f64,
    pub(super) critical: f64,
}

impl Spread {
    pub(super) fn new(factor: DMatrix<f64>, freedom: f64) -> Self {
        Self { factor, freedom, critical: student(0.975, freedom) }
    }
}

impl Solution {
    pub(super) fn at(problem: Problem, space: Space, best: Minimum) -> Self {
        let values = space.natural(&best.point);
        let (residuals, jacobian) = space.linearised(&problem, &best.point);
        let covariance = Covariance::new(jacobian);
        let Scatter { variance, freedom } = problem.noise.scatter(&Residuals {
            values: &residuals,
            blocks: &problem.blocks,
            squares: best.cost.max(problem.rounding()),
            fitted: covariance.rank + problem.eliminated,
        });
        Self {
            critical: student(0.975, freedom),
            is_part: false,
            spread: None,
            problem,
            values,
            residuals,
            space,
            best,
            covariance,
            variance,
            freedom,
        }
    }

    /// How far the sum of squares may rise within the 95 % interval: S₀ F₀.₉₅(1, ν)/ν.
    pub(super) fn allowance(&self) -> f64 {
        self.variance * self.critical.powi(2)
    }

    pub(super) fn free_index(&self, parameter: usize) -> Option<usize> {
        self.space.free.iter().position(|&free| free == parameter)
    }

    /// In the fitted scale. Infinite along a direction that the data do not fix.
    pub(super) fn fitted_error(&self, free: usize) -> f64 {
        (self.variance * self.covariance.variance_of(free)).sqrt()
    }

    pub(crate) fn correlation(&self, first: usize, second: usize) -> Option<f64> {
        self.covariance.correlation(self.free_index(first)?, self.free_index(second)?)
    }

    /// Akaike's criterion, corrected for small samples, with the variance counted as a parameter.
    pub(crate) fn aicc(&self, count: f64) -> f64 {
        let free = (self.space.free.len() + self.problem.eliminated) as f64 + 1.0;
        let penalty = if count > free + 1.0 { 2.0 * free * count / (count - free - 1.0) } else { f64::INFINITY };
        count * (self.best.cost.max(self.problem.rounding()) / self.problem.count() as f64).ln() + penalty
    }

    /// Schwarz's criterion, which asks more of each parameter.
    pub(crate) fn bic(&self, count: f64) -> f64 {
        count * self.best.cost.max(self.problem.rounding()).ln() + self.space.free.len() as f64 * count.ln()
    }

    /// The number of independent points that the residuals are worth.
    pub(crate) fn effective_count(&self) -> f64 {
        self.freedom + (self.covariance.rank + self.problem.eliminated) as f64
    }
}
