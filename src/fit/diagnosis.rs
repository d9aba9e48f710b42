//! What the residuals say about a fit: lack of fit, and outlying points.

use super::noise::{Evidence, Misfit, Pattern};
use super::solution::Solution;
use crate::statistics::distributions::student;
use crate::statistics::root_mean_square;
use nalgebra::DVector;
use std::ops::Range;

/// The chance that a good record has any point flagged.
const FALSE_ALARM: f64 = 0.002;

pub(crate) struct Diagnosis {
    pub(crate) misfit: Option<Misfit>,
    /// Indices among the diagnosed rows, in order.
    pub(crate) outliers: Vec<usize>,
}

impl Solution {
    /// Diagnoses one record's rows.
    pub(crate) fn diagnose(&self, rows: Range<usize>, scale: f64) -> Diagnosis {
        let (noise, residuals) = (&self.problem.noise, &self.residuals[rows.clone()]);
        let (negligible, rms) = (scale * noise.negligible(), root_mean_square(residuals));
        let pattern = Pattern::of(&self.residuals, &self.problem.blocks, rows.clone());
        let excess = pattern.and_then(|pattern| noise.excess(pattern));

        // The far end of a pattern is no stray point, though one gross point may cause a pattern by its pull.
        let mut outliers = self.outliers(rows, negligible);
        let dominates = |row: &usize| {
            2.0 * residuals[*row].powi(2) > rms * rms * residuals.len() as f64
                && residuals[*row].abs() > Evidence::GLARING * negligible
        };
        outliers.retain(|row| dominates(row) || excess.is_none() && noise.is_stray(residuals, *row));
        let dominant = outliers.iter().copied().find(dominates);
        Diagnosis { misfit: noise.misfit(&Evidence { rms, scale, negligible, pattern, excess, dominant }), outliers }
    }

    /// Leaves out the worst point, again and again, each time testing it against the linearised fit to the rest, so that
    /// one stray point cannot hide another.
    fn outliers(&self, rows: Range<usize>, negligible: f64) -> Vec<usize> {
        /// Nearer than this many standard deviations a point is not even worth leaving out.
        const UNREMARKABLE: f64 = 2.5;
        /// More stray points than this, or than a tenth of all, are a pattern.
        const MOST_OUTLIERS: usize = 30;
        let (_, jacobian) = self.space.linearised(&self.problem, &self.best.point);
        // The hat matrix is this times its transpose.
        let mut influence = jacobian.rows(rows.start, rows.len()) * &self.covariance.factor;
        let mut residuals = DVector::from_column_slice(&self.residuals[rows.clone()]);
        let mut freedom = rows.len() as f64 - influence.norm_squared();
        let (mut left_out, mut flagged) = (Vec::new(), 0);
        while left_out.len() < rows.len().div_ceil(10).min(MOST_OUTLIERS) && freedom >= 3.0 {
            let slack = |row: usize| (1.0 - influence.row(row).norm_squared()).max(0.01);
            let gains = (0..rows.len()).map(|row| (residuals[row].powi(2) / slack(row), row));
            let Some((gain, worst)) = gains.max_by(|(a, _), (b, _)| a.total_cmp(b)) else { break };
            freedom -= 1.0;
            let score = (gain * freedom / (residuals.norm_squared() - gain).max(0.0)).sqrt();
            if gain.sqrt() <= negligible || score < UNREMARKABLE {
                break;
            }
            left_out.push(worst);
            // A later point has had more chances to stand out, and must clear a higher bar.
            let chance = 0.5 * FALSE_ALARM / (rows.len() * left_out.len().pow(3)) as f64;
            if score > student(1.0 - chance, freedom) {
                flagged = left_out.len();
            }
            let (slack, own) = (slack(worst), influence.row(worst).transpose());
            let pull = &influence * &own;
            residuals += &pull * (residuals[worst] / slack);
            influence.ger(1.0 / (slack + slack.sqrt()), &pull, &own, 1.0);
            residuals[worst] = 0.0;
            influence.row_mut(worst).fill(0.0);
        }
        left_out.truncate(flagged);
        left_out.sort_unstable();
        left_out
    }
}
