//! What the residuals say about a fit: lack of fit, and outlying points.

use super::noise::{Evidence, Misfit, ranges};
use super::search::search;
use super::solution::Solution;
use super::solver::Minimum;
use crate::statistics::distributions::student;
use crate::statistics::{median, root_mean_square};
use nalgebra::{DMatrix, DVector};
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

/// The chance that a good record has any point flagged.
const FALSE_ALARM: f64 = 0.002;

/// Rounding leaves residuals of 0.29 steps, in a pattern like a saw's. Up to twice that is no misfit.
const OF_STEP: f64 = 0.6;

pub(crate) struct Diagnosis {
    pub(crate) misfit: Option<Misfit>,
    /// Indices among the diagnosed rows, in order.
    pub(crate) outliers: Vec<usize>,
    /// The most that they move a reported parameter, in its standard errors.
    pub(crate) pull: f64,
    /// Whether the rows are enough to tell a pattern from their noise.
    pub(crate) shows_noise: bool,
}

/// The residuals that lie off the line between their two neighbours by more than `least`, and by far more than others nearby.
fn lone_points(residuals: &[f64], least: f64) -> impl Iterator<Item = usize> {
    /// So many rows on each side give the usual distance from that line, and there must be this many in all.
    const REACH: usize = 8;
    const LEAST_ROWS: usize = 6;
    /// A lone point is this many times that, which is some ten standard deviations.
    const OVER_USUAL: f64 = 12.0;
    let inner = 1..residuals.len().saturating_sub(1);
    let off_line = |row: usize| (residuals[row] - 0.5 * (residuals[row - 1] + residuals[row + 1])).abs();
    // So few rows may happen to be quiet, so the whole series has a say.
    let overall = LazyCell::new({
        let inner = inner.clone();
        move || median(inner.map(off_line))
    });
    inner.clone().filter(move |&row| {
        // At a step the neighbours differ, and beside a lone point they do too.
        let is_spike = off_line(row) > least.max(2.0 * (residuals[row + 1] - residuals[row - 1]).abs());
        let near = (row.saturating_sub(REACH)..=row + REACH).filter(|own| inner.contains(own) && own.abs_diff(row) > 1);
        is_spike
            && near.clone().count() >= LEAST_ROWS
            && off_line(row) > OVER_USUAL * median(near.map(off_line)).max(*overall)
    })
}

impl Solution {
    /// Diagnoses one record's rows.
    pub(crate) fn diagnose(&self, rows: Range<usize>, scale: f64) -> Diagnosis {
        let (noise, residuals) = (&self.problem.noise, &self.residuals[rows.clone()]);
        let (negligible, rms) =
            ((scale * noise.negligible()).max(OF_STEP * self.problem.resolution), root_mean_square(residuals));
        let pattern = self.problem.pattern(&self.residuals, rows.clone());
        let excess = pattern.and_then(|pattern| noise.excess(pattern));

        // The far end of a pattern is no stray point, though one gross point may cause a pattern by its pull.
        let (_, jacobian) = self.space.linearised(&self.problem, &self.best.point);
        // The hat matrix is this times its transpose.
        let influence = jacobian.rows(rows.start, rows.len()) * &self.covariance.factor;
        let can_refit = rows.len() == self.residuals.len() && self.best.converged && !self.is_part;
        if let Some(row) = can_refit.then(|| self.lever(&influence, negligible)).flatten() {
            let misfit = Some(Misfit::Dominated(row));
            return Diagnosis { misfit, outliers: vec![row], pull: f64::INFINITY, shows_noise: true };
        }
        let mut outliers = self.outliers(rows.clone(), influence.clone(), negligible);
        let dominates = |row: &usize| {
            2.0 * residuals[*row].powi(2) > rms * rms * residuals.len() as f64
                && residuals[*row].abs() > Evidence::GLARING * negligible
        };
        outliers.retain(|row| dominates(row) || excess.is_none() && noise.is_stray(residuals, *row));
        if can_refit && !self.are_confirmed(&outliers, &influence) {
            outliers.clear();
        }
        // Several gross points bend the fit, or a wrong law hides them, but they still stand out from their neighbours.
        for series in ranges(&self.problem.blocks).filter(|series| rows.contains(&series.start)) {
            let lone = lone_points(&self.residuals[series.clone()], Evidence::GLARING * negligible);
            outliers.extend(lone.map(|row| series.start - rows.start + row));
        }
        outliers.sort_unstable();
        outliers.dedup();
        let dominant = outliers.iter().copied().find(dominates);
        let misfit = noise.misfit(&Evidence { rms, scale, negligible, pattern, excess, dominant });
        Diagnosis {
            misfit,
            pull: self.pull(&influence, residuals, &outliers),
            outliers,
            shows_noise: pattern.is_some(),
        }
    }

    /// How far the linearised fit would move without these rows.
    fn pull(&self, influence: &DMatrix<f64>, residuals: &[f64], rows: &[usize]) -> f64 {
        if rows.is_empty() {
            return 0.0;
        }
        let own = influence.select_rows(rows);
        let rest = DMatrix::identity(own.ncols(), own.ncols()) - own.tr_mul(&own);
        let gradient = own.tr_mul(&DVector::from_iterator(rows.len(), rows.iter().map(|&row| residuals[row])));
        let Some(shift) = rest.cholesky().map(|rest| &self.covariance.factor * rest.solve(&gradient)) else {
            return f64::INFINITY;
        };
        let reported = (0..shift.len()).filter(|&free| self.problem.parameters[self.space.free[free]].is_reported);
        reported.map(|free| shift[free].abs() / self.fitted_error(free)).fold(0.0, f64::max)
    }

    /// A point that the fit bends to, so that its residual is small, and that the fit to the others misses by far.
    fn lever(&self, influence: &DMatrix<f64>, negligible: f64) -> Option<usize> {
        /// A point with less slack than this sets a parameter nearly alone, and only a refit can judge it.
        const RIGID: f64 = 0.02;
        /// The others must fit this many times better without it.
        const BETTER: f64 = 10.0;
        let (count, cost) = (influence.nrows(), self.best.cost);
        let slack = |row: usize| 1.0 - influence.row(row).norm_squared();
        let is_suspect = |&row: &usize| {
            slack(row) < RIGID || slack(row) < 0.5 && 2.0 * self.residuals[row].powi(2) > slack(row) * cost
        };
        let bends_the_fit = |&row: &usize| {
            self.without(&[row]).is_some_and(|without| {
                let (residuals, _) = self.space.linearised(&self.problem, &without.point);
                cost > BETTER * without.cost
                    && residuals[row].abs() > Evidence::GLARING * negligible
                    && self.is_beyond_chance(1, without.cost)
            })
        };
        let is_judged = count >= self.space.free.len() + 4;
        (0..count).filter(|_| is_judged).filter(is_suspect).take(3).find(bends_the_fit)
    }

    /// Whether a real fit without these rows bears out the linearised one. That can err where a few rows set a parameter.
    fn are_confirmed(&self, rows: &[usize], influence: &DMatrix<f64>) -> bool {
        /// Rows that have less leverage than this between them hardly bend the fit.
        const LINEAR: f64 = 0.5;
        influence.select_rows(rows).norm_squared() < LINEAR
            || self.without(rows).is_none_or(|without| self.is_beyond_chance(rows.len(), without.cost))
    }

    /// The best fit to all other rows.
    fn without(&self, rows: &[usize]) -> Option<Minimum> {
        let (evaluate, width) = (self.problem.evaluate.clone(), self.problem.parameters.len());
        let (mut rest, rows) = (self.problem.clone(), rows.to_vec());
        rest.evaluate = Arc::new(move |values, residuals, jacobian| {
            evaluate(values, residuals, jacobian);
            for &row in &rows {
                residuals[row] = 0.0;
                jacobian[row * width..][..width].fill(0.0);
            }
        });
        // A wild point inflates the data's spread, and with it what passes for rounding.
        rest.scale = rest.scale.min(median(self.residuals.iter().map(|residual| residual.abs())));
        rest.starts.push(self.values.clone());
        search(&rest, &self.space).ok()
    }

    /// Whether leaving out so many rows, which brings the cost down to `rest`, gains more for each than noise would.
    fn is_beyond_chance(&self, rows: usize, rest: f64) -> bool {
        let count = self.residuals.len() as f64;
        let freedom = count - (self.space.free.len() + rows) as f64;
        let score = ((self.best.cost - rest) / rows as f64 * freedom / rest).sqrt();
        score > student(1.0 - 0.5 * FALSE_ALARM / count, freedom)
    }

    /// Leaves out the worst point, again and again, each time testing it against the linearised fit to the rest, so that
    /// one stray point cannot hide another.
    fn outliers(&self, rows: Range<usize>, mut influence: DMatrix<f64>, negligible: f64) -> Vec<usize> {
        /// Nearer than this many standard deviations a point is not even worth leaving out.
        const UNREMARKABLE: f64 = 2.5;
        /// More stray points than this, or than a tenth of all, are a pattern.
        const MOST_OUTLIERS: usize = 30;
        /// Where no point has more leverage, one can hide another only by adding to the variance.
        const SLIGHT_LEVERAGE: f64 = 0.03;
        let mut residuals = DVector::from_column_slice(&self.residuals[rows.clone()]);
        let mut freedom = rows.len() as f64 - influence.norm_squared();
        let (mut left_out, mut flagged, most) = (Vec::new(), 0, rows.len().div_ceil(10).min(MOST_OUTLIERS));
        let is_firm = influence.row_iter().all(|row| row.norm_squared() < SLIGHT_LEVERAGE);
        while left_out.len() < most && freedom >= 3.0 {
            let slack = |row: usize| (1.0 - influence.row(row).norm_squared()).max(0.01);
            let gains = (0..rows.len()).map(|row| (residuals[row].powi(2) / slack(row), row));
            let Some((gain, worst)) = gains.max_by(|(a, _), (b, _)| a.total_cmp(b)) else { break };
            freedom -= 1.0;
            let score = (gain * freedom / (residuals.norm_squared() - gain).max(0.0)).sqrt();
            if gain.sqrt() <= negligible || score < UNREMARKABLE {
                break;
            }
            // A later point has had more chances to stand out, and must clear a higher bar.
            let tail = 0.5 * FALSE_ALARM / (rows.len() * (left_out.len() + 1).pow(3)) as f64;
            let (least_bar, hidden) = (student(1.0 - tail, f64::INFINITY), (most - left_out.len()) as f64 * gain);
            if is_firm && gain * freedom < least_bar.powi(2) * (residuals.norm_squared() - hidden) {
                break;
            }
            left_out.push(worst);
            if score > least_bar && score > student(1.0 - tail, freedom) {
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
