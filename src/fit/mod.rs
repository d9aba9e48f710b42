//! Least squares on argmin, with profile intervals and joint draws. The method is in `docs/uncertainty.md`.

mod covariance;
mod derived;
pub(crate) mod diagnosis;

mod draws;
pub(crate) mod formula;
pub(crate) mod joint;
mod problem;
mod profile;
mod solver;
mod space;

use crate::statistics::distributions;
use crate::steps::outcome::Interval;
use covariance::Covariance;
pub(crate) use problem::{Noise, Parameter, Problem};
use profile::Profile;
use solver::{Effort, Minimum};
use space::Space;

/// Residuals below this share of the data's own scale are rounding. It keeps the intervals of exact data finite.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, PartialEq)]
pub(crate) enum Failure {
    TooFewPoints {
        points: usize,
        needed: usize,
    },
    /// The model is not finite at any starting point.
    NoStart,
    NotConverged,
}

/// The best parameters of a problem, and how well the data fix them.
pub(crate) struct Fit {
    pub(crate) problem: Problem,
    /// Every parameter, fixed ones too.
    pub(crate) values: Vec<f64>,
    /// Model minus measurement.
    pub(crate) residuals: Vec<f64>,
    space: Space,
    best: Minimum,
    covariance: Covariance,
    /// The variance of a residual, inflated for serial correlation.
    variance: f64,
    /// Degrees of freedom, infinite if the variance is known.
    freedom: f64,
    /// Student's t for 95 % at those degrees of freedom.
    critical: f64,
    /// By free parameter.
    profiles: Vec<Option<Profile>>,
}

impl Fit {
    /// The best parameters and their standard errors. [`Fit::profiled`] adds the profile intervals.
    pub(crate) fn new(problem: Problem) -> Result<Self, Failure> {
        let space = Space::checked(&problem)?;
        let best = search(&problem, &space)?;
        Ok(Self::at(problem, space, best))
    }

    /// No fit at all, but the most promising start in the shape of one.
    pub(crate) fn guessed(problem: Problem) -> Result<Self, Failure> {
        let space = Space::checked(&problem)?;
        let (cost, point) = ranked_starts(&problem, &space).into_iter().next().ok_or(Failure::NoStart)?;
        Ok(Self::at(problem, space, Minimum { point, cost, converged: false }))
    }

    fn at(problem: Problem, space: Space, best: Minimum) -> Self {
        let values = space.natural(&best.point);
        let (residuals, jacobian) = space.linearised(&problem, &best.point);
        let covariance = Covariance::new(jacobian);
        let (count, free) = (problem.count() as f64, covariance.rank as f64);
        let effective = if problem.noise == Noise::Serial {
            diagnosis::effective_count(&residuals, &problem.blocks).max(free + 2.0).min(count)
        } else {
            count
        };
        let (variance, freedom) = match problem.noise {
            Noise::Known => (1.0, f64::INFINITY),
            _ => (best.cost.max(problem.rounding()) / (effective - free), effective - free),
        };
        let profiles = space.free.iter().map(|_| None).collect();
        Self {
            critical: distributions::student(0.975, freedom),
            problem,
            values,
            residuals,
            space,
            best,
            covariance,
            variance,
            freedom,
            profiles,
        }
    }

    /// Profiles every named parameter. If a profile comes upon a better fit, that fit takes over.
    pub(crate) fn profiled(mut self) -> Self {
        /// Each restart lowers the sum of squares, and more than one is rare.
        const MOST_RESTARTS: usize = 4;
        for restart in 0..=MOST_RESTARTS {
            let named = |free: usize| !self.problem.parameters[self.space.free[free]].name.is_empty();
            self.profiles =
                (0..self.space.free.len()).map(|free| named(free).then(|| Profile::trace(&self, free))).collect();
            let lowest = self
                .profiles
                .iter()
                .flatten()
                .flat_map(|profile| &profile.points)
                .min_by(|a, b| a.cost.total_cmp(&b.cost));
            let Some(better) =
                lowest.filter(|point| point.cost < self.best.cost - 0.01 * self.allowance() && restart < MOST_RESTARTS)
            else {
                break;
            };
            let best = solver::minimise(&self.problem, &self.space, &better.point, &Effort::full(&self.problem));
            self = Self::at(self.problem, self.space, best);
        }
        self
    }

    /// How far the sum of squares may rise within the 95 % interval: S₀ F₀.₉₅(1, ν)/ν.
    fn allowance(&self) -> f64 {
        self.variance * self.critical.powi(2)
    }

    fn free_index(&self, parameter: usize) -> Option<usize> {
        self.space.free.iter().position(|&free| free == parameter)
    }

    /// In the fitted scale. Infinite along a direction that the data do not fix.
    fn fitted_error(&self, free: usize) -> f64 {
        (self.variance * self.covariance.variance_of(free)).sqrt()
    }

    /// `None` for a fixed parameter. Without a profile, it follows from the standard error.
    pub(crate) fn interval(&self, parameter: usize) -> Option<Interval> {
        let free = self.free_index(parameter)?;
        let (axis, centre, error) = (&self.space.axes[free], self.best.point[free], self.fitted_error(free));
        let linear = [-1.0, 1.0]
            .map(|side| Some(axis.clamp(centre + side * self.critical * error)).filter(|_| error.is_finite()));
        let [low, high] = self.profiles[free].as_ref().map_or(linear, |profile| profile.limits);
        Some(Interval {
            low: low.map_or(f64::NEG_INFINITY, |low| axis.natural(low)),
            high: high.map_or(f64::INFINITY, |high| axis.natural(high)),
            std_error: error * axis.stretch(centre),
        })
    }

    /// Whether the data leave a side of the parameter open, or allow it every value within its bounds.
    pub(crate) fn is_undetermined(&self, parameter: usize) -> bool {
        let Some(free) = self.free_index(parameter) else { return false };
        let walls = self.space.axes[free].walls;
        self.profiles[free]
            .as_ref()
            .is_some_and(|profile| profile.limits.contains(&None) || profile.limits == walls.map(Some))
    }

    /// The profile as pairs of the parameter and the rise in the sum of squares, which is 1 at the 95 % limits.
    pub(crate) fn profile(&self, parameter: usize) -> Vec<(f64, f64)> {
        let Some((free, Some(profile))) = self.free_index(parameter).map(|free| (free, &self.profiles[free])) else {
            return Vec::new();
        };
        let pair = |point: &Minimum| {
            (
                self.space.axes[free].natural(point.point[free]),
                ((point.cost - self.best.cost) / self.allowance()).max(0.0),
            )
        };
        profile.points.iter().map(pair).collect()
    }

    pub(crate) fn correlation(&self, first: usize, second: usize) -> Option<f64> {
        self.covariance.correlation(self.free_index(first)?, self.free_index(second)?)
    }

    /// Akaike's criterion, corrected for small samples, with the variance counted as a parameter.
    pub(crate) fn aicc(&self, count: f64) -> f64 {
        let free = self.space.free.len() as f64 + 1.0;
        let penalty = if count > free + 1.0 { 2.0 * free * count / (count - free - 1.0) } else { f64::INFINITY };
        count * (self.best.cost.max(self.problem.rounding()) / self.problem.count() as f64).ln() + penalty
    }

    /// The number of independent points that the residuals are worth.
    pub(crate) fn effective_count(&self) -> f64 {
        self.freedom + self.covariance.rank as f64
    }
}

/// The starts at which the model is finite, each with its sum of squares, the least first.
fn ranked_starts(problem: &Problem, space: &Space) -> Vec<(f64, Vec<f64>)> {
    let points = problem.starts.iter().map(|start| space.fitted(start));
    let mut starts: Vec<(f64, Vec<f64>)> = points.map(|point| (space.cost(problem, &point), point)).collect();
    starts.retain(|(cost, _)| cost.is_finite());
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    starts.dedup_by(|a, b| a.1 == b.1);
    starts
}

/// Descends from the most promising starts, and polishes the best of them.
fn search(problem: &Problem, space: &Space) -> Result<Minimum, Failure> {
    let starts = ranked_starts(problem, space);
    let efforts = Effort::scouting(problem);
    let descents = starts
        .iter()
        .take(problem.descents)
        .flat_map(|(_, start)| efforts.iter().map(|effort| solver::minimise(problem, space, start, effort)));
    // A later descent must be clearly better, so that equal minima keep the order of parameters that the start had.
    let scouted = descents
        .reduce(|best, next| if next.cost < best.cost * (1.0 - 1e-6) - problem.rounding() { next } else { best })
        .ok_or(Failure::NoStart)?;
    let best = solver::minimise(problem, space, &scouted.point, &Effort::full(problem));
    if best.converged { Ok(best) } else { Err(Failure::NotConverged) }
}

/// The best parameters alone, for a fit whose intervals nobody needs.
pub(crate) fn best_values(problem: &Problem) -> Result<Vec<f64>, Failure> {
    let space = Space::new(problem);
    let start = problem.starts.first().ok_or(Failure::NoStart)?;
    let best = solver::minimise(problem, &space, &space.fitted(start), &Effort::scouting(problem)[0]);
    if best.converged { Ok(space.natural(&best.point)) } else { Err(Failure::NotConverged) }
}

#[cfg(test)]
mod tests;
