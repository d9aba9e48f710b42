//! Profile intervals: how far a parameter can be pushed, refitting the rest, before the fit is significantly worse.

use super::effort::Effort;
use super::solution::Solution;
use super::solver::{Minimum, minimise};

/// A side that has not closed within this factor of the estimate, and of its starts, is open.
pub(super) const OPEN_BEYOND: f64 = 1000.0;
/// The search stops this near the limit, in the profile's square root, and interpolates the rest.
const NEAR_ENOUGH: f64 = 0.02;
/// Out to the farthest wall and back by halving takes fewer refits than this.
const MOST_REFITS: usize = 80;
/// A step outwards is at most this long in a logarithm, so that the other parameters can follow.
const LONGEST_LOG_STEP: f64 = 2.0;

pub(super) struct Profile {
    /// In the fitted scale. `None` is open.
    pub(super) limits: [Option<f64>; 2],
    /// All parameters at each limit, or where the search gave up.
    pub(super) ends: [Vec<f64>; 2],
    /// The refits, in order of the parameter.
    pub(super) points: Vec<Minimum>,
}

/// A refit at some distance from the estimate. `rise` is 0 at the estimate and 1 at the limit, and near linear between.
#[derive(Clone)]
struct Probe {
    distance: f64,
    rise: f64,
    point: Vec<f64>,
}

impl Probe {
    /// The point on the line through both at `distance`.
    fn toward(&self, other: &Self, distance: f64) -> Vec<f64> {
        let share = (distance - self.distance) / (other.distance - self.distance);
        self.point.iter().zip(&other.point).map(|(from, to)| from + share * (to - from)).collect()
    }

    fn distance_to_limit(&self, other: &Self) -> f64 {
        self.distance + (other.distance - self.distance) * (1.0 - self.rise) / (other.rise - self.rise)
    }
}

impl Profile {
    pub(super) fn trace(fit: &Solution, free: usize) -> Self {
        let mut points = vec![fit.best.clone()];
        let [(low, low_end), (high, high_end)] =
            [0, 1].map(|side| Side { fit, free, side, points: &mut points }.search());
        points.retain(|point| point.cost.is_finite());
        points.sort_by(|a, b| a.point[free].total_cmp(&b.point[free]));
        Self { limits: [low, high], ends: [low_end, high_end], points }
    }
}

struct Side<'a> {
    fit: &'a Solution,
    free: usize,
    side: usize,
    points: &'a mut Vec<Minimum>,
}

impl Side<'_> {
    fn coordinate(&self, distance: f64) -> f64 {
        let centre = self.fit.best.point[self.free];
        self.fit.space.axes[self.free].clamp(if self.side == 0 { centre - distance } else { centre + distance })
    }

    /// How far to search, and whether a true bound stands there.
    fn farthest(&self) -> (f64, bool) {
        let (axis, centre) = (&self.fit.space.axes[self.free], self.fit.best.point[self.free]);
        let sign = if self.side == 0 { -1.0 } else { 1.0 };
        let to_wall = sign * (axis.walls[self.side] - centre);
        let to_open = if axis.log {
            (sign * (axis.starts[self.side] - centre)).max(0.0) + OPEN_BEYOND.ln()
        } else {
            OPEN_BEYOND * centre.abs().max(axis.typical)
        };
        if axis.is_bound[self.side] { (to_wall, true) } else { (to_wall.min(to_open), false) }
    }

    /// Refits at `distance`, from `guess` and, if that ends beyond the limit, from the safe point too.
    fn probe(&mut self, distance: f64, guess: Vec<f64>, safe: &Probe) -> Probe {
        /// A guess that ends this far out has probably left the valley.
        const SUSPECT_RISE: f64 = 2.0;
        let fit = self.fit;
        let effort = Effort {
            absolute: 5e-4 * fit.allowance_of(self.free),
            relative: 0.0,
            finishes: false,
            iterations: 200,
            pinned: Some(self.free),
            ..Effort::full(&fit.problem)
        };
        let refit = |mut start: Vec<f64>| {
            start.iter_mut().zip(&fit.space.axes).for_each(|(coordinate, axis)| *coordinate = axis.clamp(*coordinate));
            start[self.free] = self.coordinate(distance);
            minimise(&fit.problem, &fit.space, &start, &effort)
        };
        let rise = |minimum: &Minimum| ((minimum.cost - fit.best.cost).max(0.0) / fit.allowance_of(self.free)).sqrt();
        let is_new = guess != safe.point;
        let mut minimum = refit(guess);
        if is_new && rise(&minimum) > SUSPECT_RISE {
            minimum = std::cmp::min_by(minimum, refit(safe.point.clone()), |a, b| a.cost.total_cmp(&b.cost));
        }
        let probe = Probe { distance, rise: rise(&minimum), point: minimum.point.clone() };
        self.points.push(minimum);
        probe
    }

    /// Where the covariance puts the limit, and the other parameters there.
    fn first_guess(&self, farthest: f64) -> (f64, Vec<f64>) {
        let (fit, free) = (self.fit, self.free);
        let (axis, centre) = (&fit.space.axes[free], fit.best.point[free]);
        let expected = fit.reach(free);
        let longest = if axis.log { 0.5 * LONGEST_LOG_STEP } else { 0.5 * centre.abs().max(axis.typical) };
        let distance = expected.max(1e-14 * centre.abs()).min(longest).min(farthest);
        let shift = if expected <= longest {
            (self.coordinate(distance) - centre) / fit.covariance.between(free, free)
        } else {
            0.0
        };
        (
            distance,
            fit.best
                .point
                .iter()
                .enumerate()
                .map(|(other, value)| value + shift * fit.covariance.between(other, free))
                .collect(),
        )
    }

    fn search(mut self) -> (Option<f64>, Vec<f64>) {
        let (farthest, is_bound) = self.farthest();
        let mut inner = Probe { distance: 0.0, rise: 0.0, point: self.fit.best.point.clone() };
        let mut outer: Option<Probe> = None;
        let (mut distance, mut guess) = self.first_guess(farthest);
        for _ in 0..MOST_REFITS {
            if inner.distance >= farthest {
                return (is_bound.then_some(self.fit.space.axes[self.free].walls[self.side]), inner.point);
            }
            let probe = self.probe(distance, guess, &inner);
            if (probe.rise - 1.0).abs() <= NEAR_ENOUGH && probe.rise - inner.rise > 0.1 * NEAR_ENOUGH {
                let limit = inner.distance_to_limit(&probe).min(farthest);
                return (Some(self.coordinate(limit)), inner.toward(&probe, limit));
            }
            let before = inner.clone();
            if probe.rise < 1.0 {
                outer = outer.filter(|outer| outer.distance > probe.distance);
                inner = probe;
            } else {
                let is_confirmed = outer.as_ref().is_some_and(|outer| outer.distance == probe.distance);
                if is_confirmed {
                    return (Some(self.coordinate(distance)), inner.point);
                }
                outer = Some(probe);
            }
            (distance, guess) = match &outer {
                // A cliff may be only a refit that lost its way: try it again from close by.
                Some(outer) if outer.distance - inner.distance <= 1e-3 * outer.distance => {
                    (outer.distance, inner.point.clone())
                }
                Some(outer) => {
                    let margin = 0.1 * (outer.distance - inner.distance);
                    let is_lopsided = outer.rise > 4.0 && inner.distance > 0.0 || outer.rise.is_infinite();
                    let aim = if is_lopsided {
                        0.5 * (inner.distance + outer.distance)
                    } else {
                        inner.distance_to_limit(outer)
                    };
                    let distance = aim.max(inner.distance + margin).min(outer.distance - margin);
                    (distance, inner.toward(outer, distance))
                }
                None => {
                    let log = self.fit.space.axes[self.free].log;
                    let longest = if log { (3.0 * inner.distance).min(LONGEST_LOG_STEP) } else { 3.0 * inner.distance };
                    let aim = if inner.rise > before.rise { before.distance_to_limit(&inner) } else { f64::INFINITY };
                    let distance = aim.min(inner.distance + longest).min(farthest);
                    (distance, before.toward(&inner, distance))
                }
            };
        }
        (outer.map(|outer| self.coordinate(outer.distance)), inner.point)
    }
}
