//! Times to an event when some trials stop before it: Kaplan–Meier curves and the log-rank test.
//!
//! Both assume that stopping a trial says nothing about when it would have slipped.

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ChiSquared, ContinuousCDF};

#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub(crate) time: f64,
    pub(crate) slipped: bool,
}

/// The curve just after one time at which trials ended.
#[derive(Clone, Copy)]
pub(crate) struct Stair {
    pub(crate) time: f64,
    pub(crate) at_risk: usize,
    pub(crate) slipped: usize,
    pub(crate) survival: f64,
    /// Greenwood's 95 % limits, taken on ln(−ln S) so that they stay within 0 and 1.
    pub(crate) limits: [f64; 2],
}

impl Stair {
    /// This stair's term of Greenwood's sum.
    fn greenwood(&self) -> f64 {
        if self.slipped == self.at_risk {
            0.0
        } else {
            self.slipped as f64 / (self.at_risk * (self.at_risk - self.slipped)) as f64
        }
    }
}

/// `critical` is the normal quantile for the limits.
pub(crate) fn kaplan_meier(trials: &[Trial], critical: f64) -> Vec<Stair> {
    let mut trials = trials.to_vec();
    trials.sort_by(|a, b| a.time.total_cmp(&b.time));
    let (mut at_risk, mut survival, mut greenwood) = (trials.len(), 1.0f64, 0.0);
    let stair = |tied: &[Trial]| {
        let slipped = tied.iter().filter(|trial| trial.slipped).count();
        survival *= 1.0 - slipped as f64 / at_risk as f64;
        let mut stair = Stair { time: tied[0].time, at_risk, slipped, survival, limits: [survival; 2] };
        greenwood += stair.greenwood();
        if survival > 0.0 && survival < 1.0 {
            stair.limits =
                [1.0, -1.0].map(|side| survival.powf((side * critical * f64::sqrt(greenwood) / -survival.ln()).exp()));
        }
        at_risk -= tied.len();
        stair
    };
    trials.chunk_by(|a, b| a.time == b.time).map(stair).collect()
}

/// Where `curve` reaches ½. If it is exactly ½ over a span, the middle of that span.
pub(crate) fn median(stairs: &[Stair], curve: impl Fn(&Stair) -> f64) -> Option<f64> {
    const ROUNDING: f64 = 1e-9;
    let reached = stairs.iter().find(|stair| curve(stair) <= 0.5 + ROUNDING)?;
    let passed = stairs.iter().find(|stair| curve(stair) < 0.5 - ROUNDING).or(stairs.last())?;
    Some(0.5 * (reached.time + passed.time))
}

/// The area under the curve up to its last time, and that area's standard error.
pub(crate) fn restricted_mean(stairs: &[Stair]) -> (f64, f64) {
    let (mut beyond, mut variance) = (0.0f64, 0.0);
    for pair in stairs.windows(2).rev() {
        beyond += pair[0].survival * (pair[1].time - pair[0].time);
        variance += beyond * beyond * pair[0].greenwood();
    }
    // With this factor it is the usual standard error of a mean when every trial slipped.
    let events = stairs.iter().map(|stair| stair.slipped).sum::<usize>() as f64;
    (stairs.first().map_or(f64::NAN, |first| first.time) + beyond, f64::sqrt(variance * events / (events - 1.0)))
}

/// χ² and its p-value for the hypothesis that all groups share one curve. `None` if nothing can be compared.
pub(crate) fn log_rank(groups: &[Vec<Trial>]) -> Option<(f64, f64)> {
    let mut all: Vec<(Trial, usize)> =
        groups.iter().enumerate().flat_map(|(group, trials)| trials.iter().map(move |trial| (*trial, group))).collect();
    all.sort_by(|(a, _), (b, _)| a.time.total_cmp(&b.time));
    let mut at_risk = DVector::from_iterator(groups.len(), groups.iter().map(|trials| trials.len() as f64));
    let (mut surplus, mut covariance) = (DVector::zeros(groups.len()), DMatrix::zeros(groups.len(), groups.len()));
    for tied in all.chunk_by(|(a, _), (b, _)| a.time == b.time) {
        let (total, events) = (at_risk.sum(), tied.iter().filter(|(trial, _)| trial.slipped).count() as f64);
        let shares = &at_risk / total;
        surplus -= events * &shares;
        // Only the lower triangle is filled, which is all that its eigenvalues are read from.
        if total > 1.0 && events > 0.0 {
            let weight = events * (total - events) / (total - 1.0);
            covariance.syger(-weight, &shares, &shares, 1.0);
            shares.iter().enumerate().for_each(|(group, share)| covariance[(group, group)] += weight * share);
        }
        for (trial, group) in tied {
            surplus[*group] += f64::from(trial.slipped);
            at_risk[*group] -= 1.0;
        }
    }
    let eigen = covariance.try_symmetric_eigen(f64::EPSILON, 100_000)?;
    let terms: Vec<f64> = eigen
        .eigenvalues
        .iter()
        .zip(eigen.eigenvectors.column_iter())
        .filter(|(value, _)| **value > 1e-9)
        .map(|(value, vector)| vector.dot(&surplus).powi(2) / value)
        .collect();
    let statistic = terms.iter().sum();
    Some((statistic, ChiSquared::new(terms.len() as f64).ok()?.sf(statistic)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    fn slipped(times: &[f64]) -> Vec<Trial> {
        times.iter().map(|&time| Trial { time, slipped: true }).collect()
    }

    #[test]
    fn without_censoring_the_curve_gives_the_ordinary_statistics() {
        let stairs = kaplan_meier(&slipped(&[4.0, 1.0, 9.0, 2.0]), 1.96);
        assert_eq!(median(&stairs, |stair| stair.survival), Some(3.0));
        let (mean, error) = restricted_mean(&stairs);
        assert_close(mean, 4.0, 1e-14);
        assert_close(error, (38.0f64 / 3.0 / 4.0).sqrt(), 1e-14);
    }

    #[test]
    fn the_log_rank_statistic_matches_a_table_worked_by_hand() {
        // Expected events in the first group: 1/2 + 1/3. Variance: 1/4 + 2/9.
        let (statistic, _) = log_rank(&[slipped(&[1.0, 2.0]), slipped(&[3.0, 4.0])]).unwrap();
        assert_close(statistic, (7.0f64 / 6.0).powi(2) / (17.0 / 36.0), 1e-12);
    }
}
