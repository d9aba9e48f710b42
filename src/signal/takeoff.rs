//! Take-off, fitted to the frames about it, since drag, tumbling and perspective bend the rest of a real flight.
//!
//! ```text
//! x = x₀ + v₀ τ + a τ²/2 + b q(τ)        τ = t − t₀        q″ = min(1, max(0, −τ/δ))        q = 0 for τ ≥ 0
//! ```
//!
//! Each coordinate has its own x₀, v₀, a and b. The push b is steady, and fades over δ ≥ 0 before the take-off at t₀. For
//! a given t₀ and δ the fit is linear, so those two are searched for, by the vertical residuals.

use super::path::Path;
use super::smoothing::Vector;
use crate::numerics::spaced;
use crate::statistics::distributions::student;
use crate::statistics::{Bounded, extent, greatest, serial_inflation};
use nalgebra::{Matrix3, Vector3};
use std::ops::Range;

/// The state at one take-off that the frames allow.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) time: f64,
    pub(crate) position: Vector,
    pub(crate) velocity: Vector,
    /// By coordinate, how far each may be off at this t₀ and δ, within the 95 % limits of the whole fit.
    pub(crate) position_reach: Vector,
    pub(crate) velocity_reach: Vector,
    /// a, b and δ.
    acceleration: Vector,
    push: Vector,
    fade: f64,
}

impl Launch {
    /// The velocity and the acceleration as the push begins to fade.
    pub(crate) fn at_full_push(&self) -> [Vector; 2] {
        [self.velocity - (self.acceleration + 0.5 * self.push) * self.fade, self.acceleration + self.push]
    }

    /// The same flight, so much later.
    fn later(&self, time: f64) -> Self {
        let velocity = self.velocity + self.acceleration * time;
        Self {
            time: self.time + time,
            position: self.position + 0.5 * (self.velocity + velocity) * time,
            velocity,
            ..*self
        }
    }
}

pub(crate) struct Takeoff {
    pub(crate) best: Launch,
    allowed: Vec<Launch>,
    /// Whether the frames surely show a push that ends, and a body that may then be falling freely.
    pub(crate) is_clear: bool,
}

/// The frames that are fitted, on a clock that runs from −1 to 1, and the parabola through each coordinate.
struct Frames {
    times: Vec<f64>,
    /// Of the normal equations of 1, t and t².
    inverse: Matrix3<f64>,
    /// A column for each coordinate.
    parabolas: Matrix3<f64>,
    residuals: Vec<Vector>,
    up: Vector,
    /// What the whole track shows. A fit to a few frames takes up much of a correlated noise, and its residuals show less.
    least_noise: Vector,
}

/// The fit with one t₀ and δ.
#[derive(Clone, Copy)]
struct Trial {
    /// t₀ − δ/2, which the frames fix far better than t₀, and δ.
    middle: f64,
    fade: f64,
    /// The parabola through q, and the sum of squares that it leaves of q.
    mimic: Vector3<f64>,
    norm: f64,
    push: Vector,
    /// What the push takes off the vertical sum of squares.
    gain: f64,
}

fn powers(time: f64) -> Vector3<f64> {
    Vector3::new(1.0, time, time * time)
}

impl Trial {
    fn time(&self) -> f64 {
        self.middle + 0.5 * self.fade
    }

    /// q.
    fn shape(&self, time: f64) -> f64 {
        match self.time() - time {
            ..=0.0 => 0.0,
            before if before < self.fade => before.powi(3) / (6.0 * self.fade),
            before => 0.5 * before * (before - self.fade) + self.fade * self.fade / 6.0,
        }
    }
}

impl Frames {
    fn new(times: Vec<f64>, positions: &[Vector], up: Vector, least_noise: Vector) -> Option<Self> {
        let normal: Matrix3<f64> = times.iter().map(|&time| powers(time) * powers(time).transpose()).sum();
        let (inverse, pairs) = (normal.try_inverse()?, times.iter().zip(positions));
        let parabolas =
            inverse * pairs.clone().map(|(&time, own)| powers(time) * own.transpose()).sum::<Matrix3<f64>>();
        let residuals = pairs.map(|(&time, own)| own - parabolas.transpose() * powers(time)).collect();
        Some(Self { times, inverse, parabolas, residuals, up, least_noise })
    }

    /// `None` unless the body is driven upwards before this take-off.
    fn trial(&self, middle: f64, fade: f64) -> Option<Trial> {
        /// What a parabola leaves of q is rounding, below this share of it.
        const ROUNDING: f64 = 1e-10;
        let trial = Trial { middle, fade, mimic: Vector3::zeros(), norm: 0.0, push: Vector::zeros(), gain: 0.0 };
        let (mut moments, mut squares, mut products) = (Vector3::zeros(), 0.0, Vector::zeros());
        for (&time, residual) in self.times.iter().zip(&self.residuals).take_while(|(time, _)| **time < trial.time()) {
            let shape = trial.shape(time);
            (moments, squares, products) =
                (moments + powers(time) * shape, squares + shape * shape, products + residual * shape);
        }
        let mimic = self.inverse * moments;
        let norm = Some(squares - mimic.dot(&moments)).filter(|norm| *norm > ROUNDING * squares)?;
        let trial = Trial { mimic, norm, push: products / norm, gain: self.up.dot(&products).powi(2) / norm, ..trial };
        let acceleration = self.read(&trial, Vector3::new(0.0, 0.0, 2.0));
        (self.up.dot(&(acceleration + trial.push)) > 0.0 && self.up.dot(&trial.push) > 0.0).then_some(trial)
    }

    /// A weighted sum of the terms of the flight's parabola.
    fn read(&self, trial: &Trial, weights: Vector3<f64>) -> Vector {
        self.parabolas.transpose() * weights - trial.push * trial.mimic.dot(&weights)
    }

    /// Its standard error, over the noise.
    fn leverage(&self, trial: &Trial, weights: Vector3<f64>) -> f64 {
        (weights.dot(&(self.inverse * weights)) + trial.mimic.dot(&weights).powi(2) / trial.norm).sqrt()
    }

    /// By coordinate, the size of the white noise that would leave as much doubt, and the degrees of freedom of the vertical's.
    fn noise(&self, trial: &Trial) -> (Vector, f64) {
        const PARAMETERS: usize = 6;
        let left =
            |(&time, own): (&f64, &Vector)| own - trial.push * (trial.shape(time) - trial.mimic.dot(&powers(time)));
        let residuals = Vec::from_iter(self.times.iter().zip(&self.residuals).map(left));
        let along = |direction: Vector| {
            let own = Vec::from_iter(residuals.iter().map(|residual| direction.dot(residual)));
            let freedom = ((own.len() as f64 - PARAMETERS as f64) / serial_inflation(&own)).max(1.0);
            ((own.iter().map(|residual| residual * residual).sum::<f64>() / freedom).sqrt(), freedom)
        };
        (Vector::from_fn(|index, _| along(Vector::ith(index, 1.0)).0).sup(&self.least_noise), along(self.up).1)
    }

    /// By how much a trial's gain may fall short of the best one's, within the 95 % limits.
    fn allowance(&self, best: &Trial) -> f64 {
        let (noise, freedom) = self.noise(best);
        (student(0.975, freedom) * self.up.dot(&noise)).powi(2)
    }

    /// The best trial, and those about it. The push fades from the first frame on, and begins to by `latest`.
    fn search(&self, latest: f64) -> Option<(Trial, Vec<Trial>)> {
        /// Each grid has so many places each way, and the next covers what it leaves open.
        const PLACES: [usize; 2] = [48, 24];
        const GRIDS: usize = 4;
        /// So many frames must be in the air.
        const IN_AIR: usize = 3;
        let last = self.times[self.times.len() - IN_AIR];
        let (mut limits, mut trials, mut best) = ([(-1.0, last), (0.0, last + 1.0)], Vec::new(), None::<Trial>);
        for _ in 0..GRIDS {
            let [middles, fades] = [0, 1].map(|axis| spaced(limits[axis].0, limits[axis].1, PLACES[axis]));
            let places = middles.iter().flat_map(|&middle| fades.iter().map(move |&fade| (middle, fade)));
            let is_possible = |(middle, fade): &(f64, f64)| {
                (-1.0..=latest).contains(&(middle - 0.5 * fade)) && middle + 0.5 * fade <= last
            };
            trials =
                places.filter(is_possible).filter_map(|(middle, fade)| self.trial(middle, fade)).chain(best).collect();
            let own = trials[greatest(0..trials.len(), |index| trials[index].gain)?];
            let least = own.gain - 2.0 * self.allowance(&own);
            let open = || trials.iter().filter(|trial| trial.gain >= least);
            let about = |(low, high): (f64, f64), grid: &[f64]| {
                (low - 2.0 * (grid[1] - grid[0]), high + 2.0 * (grid[1] - grid[0]))
            };
            let (shortest, longest) = about(extent(open().map(|trial| trial.fade)), &fades);
            (limits, best) =
                ([about(extent(open().map(|trial| trial.middle)), &middles), (shortest.max(0.0), longest)], Some(own));
        }
        Some((best?, trials))
    }
}

impl Takeoff {
    /// Fits the seen frames among the `rows`. The upward velocity is greatest by the row `peak`. `None` if no push shows in them.
    pub(crate) fn fit(path: &Path, rows: Range<usize>, peak: usize, up: Vector) -> Option<Self> {
        /// The model has six unknowns upwards.
        const LEAST_FRAMES: usize = 8;
        /// The best of all take-offs gains less than this many allowances from noise alone.
        const CLEAR: f64 = 3.0;
        let seen =
            Some(Vec::from_iter(rows.filter(|&row| path.is_seen(row)))).filter(|seen| seen.len() >= LEAST_FRAMES)?;
        let (times, origin) = (path.sampling.times(), path.raw_position(seen[0]));
        let (start, half) = (times[seen[0]], 0.5 * path.sampling.time_between([seen[0], seen[seen.len() - 1]]));
        let scaled = |time: f64| (time - start) / half - 1.0;
        let positions = Vec::from_iter(seen.iter().map(|&row| path.raw_position(row) - origin));
        let frames = Frames::new(
            seen.iter().map(|&row| scaled(times[row])).collect(),
            &positions,
            up,
            path.lasting_noise(seen.len()),
        )?;
        let (best, trials) = frames.search(scaled(times[peak] + path.sampling.frame))?;
        let ((noise, freedom), allowance) = (frames.noise(&best), frames.allowance(&best));
        let launch = |trial: &Trial| {
            let used =
                Some(best.gain - trial.gain).filter(|loss| *loss <= allowance)? / allowance.max(f64::MIN_POSITIVE);
            let reach = noise * student(0.975, freedom) * (1.0 - used).sqrt();
            let (place, slope) = (powers(trial.time()), Vector3::new(0.0, 1.0, 2.0 * trial.time()) / half);
            Some(Launch {
                time: start + half * (trial.time() + 1.0),
                position: origin + frames.read(trial, place),
                velocity: frames.read(trial, slope),
                position_reach: reach * frames.leverage(trial, place),
                velocity_reach: reach * frames.leverage(trial, slope),
                acceleration: frames.read(trial, Vector3::new(0.0, 0.0, 2.0)) / (half * half),
                push: trial.push / (half * half),
                fade: trial.fade * half,
            })
        };
        let curvature = Vector3::new(0.0, 0.0, 2.0);
        let may_fall = up.dot(&frames.read(&best, curvature)) < allowance.sqrt() * frames.leverage(&best, curvature);
        Some(Self {
            is_clear: may_fall && best.gain > CLEAR * allowance,
            best: launch(&best)?,
            allowed: trials.iter().filter_map(launch).collect(),
        })
    }

    /// A function of the take-off with its profile interval. It gives its value, and how far that may be off.
    pub(crate) fn estimate(&self, of: impl Fn(&Launch) -> (f64, f64)) -> Bounded {
        /// A real push does not fade evenly. With half a sine, or one that weakens before it fades, the fitted take-off is
        /// late by up to this share of the fade, however little noise there is.
        const SHAPE: f64 = 0.1;
        let (low, high) =
            extent(self.allowed.iter().map(&of).flat_map(|(value, reach)| [value - reach, value + reach]));
        let ((value, _), (other, _)) = (of(&self.best), of(&self.best.later(SHAPE * self.best.fade)));
        Bounded::between(value, value - (value - low).hypot(value - other), value + (high - value).hypot(value - other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        /// The push is integrated in small steps, and so shares nothing with q.
        #[test]
        fn a_fading_push_is_recovered(takeoff in -0.2..0.4f64, fade in 0.1..0.5f64, push in 15.0..60.0f64) {
            const STEPS: usize = 200;
            let (times, step) = (spaced(-1.0, 1.0, 81), 0.025 / STEPS as f64);
            let (mut place, mut speed, mut leaving, mut positions) = (0.0, 1.0, 0.0, Vec::new());
            for index in 0..81 * STEPS {
                positions.extend((index % STEPS == 0).then(|| Vector::y() * place));
                let before = takeoff + 1.0 - step * (index as f64 + 0.5);
                let gain = step * (push * (before / fade).clamp(0.0, 1.0) - 9.8);
                (place, speed) = (place + step * (speed + 0.5 * gain), speed + gain);
                leaving = if before > 0.0 { speed } else { leaving };
            }
            let frames = Frames::new(times, &positions, Vector::y(), Vector::zeros()).unwrap();
            let (best, _) = frames.search(1.0).unwrap();
            let velocity = frames.read(&best, Vector3::new(0.0, 1.0, 2.0 * best.time())).y;
            prop_assert!((best.time() - takeoff).abs() < 0.005 && (velocity - leaving).abs() < 0.05, "{} {velocity} {leaving}", best.time());
        }
    }
}
