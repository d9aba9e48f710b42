//! How much sooner one group's trials end than another's: Cox's partial likelihood, with Efron's rule for ties.
//!
//! It assumes that the ratio of the two hazards is the same at all times.

use super::distributions::NORMAL_95;
use super::survival::Trial;
use crate::numerics::roots::root;

/// A logarithm of the ratio beyond this is infinite.
pub(crate) const FARTHEST: f64 = 25.0;

pub(crate) struct Likelihood {
    /// For each slip, the trials at risk in the first group and in the second.
    at_risk: Vec<[f64; 2]>,
    slips_of_second: f64,
}

/// Visits in order the trials that end at each time, each with its group and its place there, and for each of their slips
/// the trials at risk in the two groups.
fn each_time(groups: &[Vec<Trial>; 2], mut visit: impl FnMut(&[(Trial, usize, usize)], &[[f64; 2]])) {
    let of_group = |group: usize| groups[group].iter().enumerate().map(move |(place, trial)| (*trial, group, place));
    let mut all = Vec::from_iter((0..2).flat_map(of_group));
    all.sort_by(|(a, ..), (b, ..)| a.time.total_cmp(&b.time));
    let mut left = groups.each_ref().map(|trials| trials.len() as f64);
    for tied in all.chunk_by(|(a, ..), (b, ..)| a.time == b.time) {
        let slips = [0, 1].map(|own| tied.iter().filter(|(trial, group, _)| trial.slipped && *group == own).count());
        let count = slips[0] + slips[1];
        let at_risk = |done: usize| [0, 1].map(|group| left[group] - (done * slips[group]) as f64 / count as f64);
        visit(tied, &Vec::from_iter((0..count).map(at_risk)));
        tied.iter().for_each(|(_, group, _)| left[*group] -= 1.0);
    }
}

/// Each trial's part in the slope of the likelihood's logarithm (Lin and Wei 1989). At a ratio of 1 they add up to the
/// second group's slips less those expected, as in the log-rank test.
pub(crate) fn scores(groups: &[Vec<Trial>; 2], log_ratio: f64) -> [Vec<f64>; 2] {
    let (ratio, mut scores) = (log_ratio.exp(), groups.each_ref().map(|trials| vec![0.0; trials.len()]));
    // What a trial of each group has been charged for holding so far.
    let mut charged = [0.0; 2];
    each_time(groups, |tied, at_risk| {
        let (count, mut of_slipped) = (at_risk.len() as f64, charged);
        for (done, [first, second]) in at_risk.iter().enumerate() {
            let whole = first + ratio * second;
            let share = ratio * second / whole;
            for (group, (weight, surprise)) in [(1.0, -share), (ratio, 1.0 - share)].into_iter().enumerate() {
                charged[group] += surprise * weight / whole;
                of_slipped[group] += surprise * ((1.0 - done as f64 / count) * weight / whole - 1.0 / count);
            }
        }
        for &(trial, group, place) in tied {
            scores[group][place] = -if trial.slipped { of_slipped[group] } else { charged[group] };
        }
    });
    scores
}

impl Likelihood {
    pub(crate) fn new(groups: &[Vec<Trial>; 2]) -> Self {
        let mut at_risk = Vec::new();
        each_time(groups, |_, own| at_risk.extend(own));
        Self { at_risk, slips_of_second: groups[1].iter().filter(|trial| trial.slipped).count() as f64 }
    }

    /// For each slip, the chance that it is the second group's.
    fn shares(&self, log_ratio: f64) -> impl Iterator<Item = f64> {
        let ratio = log_ratio.exp();
        self.at_risk.iter().map(move |[first, second]| ratio * second / (first + ratio * second))
    }

    fn log(&self, log_ratio: f64) -> f64 {
        self.slips_of_second * log_ratio
            - self.at_risk.iter().map(|[first, second]| (first + log_ratio.exp() * second).ln()).sum::<f64>()
    }

    /// The logarithm of the second group's hazard over the first's, and Wald's variance. `None` if it is not finite.
    pub(crate) fn best(&self) -> Option<(f64, f64)> {
        /// A finite best leaves at least a fraction of one slip unexplained at each end.
        const LEAST_SLOPE: f64 = 1e-3;
        let slope = |log_ratio: f64| self.slips_of_second - self.shares(log_ratio).sum::<f64>();
        let is_finite = slope(-FARTHEST) > LEAST_SLOPE && slope(FARTHEST) < -LEAST_SLOPE;
        let best = root(-FARTHEST, FARTHEST, 1e-10, slope).filter(|_| is_finite)?;
        Some((best, self.information(best).recip()))
    }

    /// The variance of the slope, if the trials are independent.
    pub(crate) fn information(&self, log_ratio: f64) -> f64 {
        self.shares(log_ratio).map(|share| share * (1.0 - share)).sum()
    }

    /// Where the likelihood rises for ever: whether it does so upwards, and the ratio's one profile limit.
    pub(crate) fn limit(&self) -> Option<(bool, f64)> {
        let rises = self.log(FARTHEST) > self.log(-FARTHEST);
        let least = self.log(if rises { FARTHEST } else { -FARTHEST }) - 0.5 * NORMAL_95.powi(2);
        Some((rises, root(-FARTHEST, FARTHEST, 1e-8, |log_ratio| self.log(log_ratio) - least)?.exp()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    fn likelihood(groups: [&[f64]; 2]) -> Likelihood {
        Likelihood::new(&groups.map(|times| times.iter().map(|&time| Trial { time, slipped: true }).collect()))
    }

    #[test]
    fn three_trials_give_the_ratio_worked_by_hand() {
        // L = r/(1 + 2r) × 1/(1 + r), which is greatest at r² = 1/2.
        let (best, _) = likelihood([&[2.0], &[1.0, 3.0]]).best().unwrap();
        assert_close(best.exp(), 0.5f64.sqrt(), 1e-8);
    }

    #[test]
    fn the_scores_add_up_to_the_slope_with_ties_and_trials_that_held() {
        let trial = |time: i32| Trial { time: time.abs().into(), slipped: time > 0 };
        let groups = [[1, 2, 2, -2, 5], [2, 3, -4, 5, 5]].map(|times| times.map(trial).to_vec());
        let log = |at: f64| Likelihood::new(&groups).log(at);
        assert_close(scores(&groups, 0.7).concat().iter().sum(), (log(0.7001) - log(0.6999)) / 2e-4, 1e-7);
    }

    #[test]
    fn groups_that_do_not_overlap_have_only_a_limit() {
        // L = r/(1 + r).
        let (apart, least) = (likelihood([&[2.0], &[1.0]]), (-0.5 * NORMAL_95.powi(2)).exp());
        let (rises, limit) = apart.limit().unwrap();
        assert!(apart.best().is_none() && rises);
        assert_close(limit, least / (1.0 - least), 1e-6);
    }
}
