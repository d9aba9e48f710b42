//! A smoothed track, by the moving quadratic, by the smoother that picks its own strength, or by Winter's filter.

use super::butterworth::Butterworth;
use super::sampling::{Sampling, Window};
use super::stencil::{FIVE, Flag, POSITION, Polynomial};
use super::tuning::Tuning;
use super::whittaker::Whittaker;
use crate::statistics::distributions::student;
use crate::statistics::{maximum, range};
use nalgebra::Vector3;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// By coordinate, in the track's order. Those that it lacks are 0.
pub(crate) type Vector = Vector3<f64>;

/// The quadratic's noise is taken from all of a track of up to this many samples, which fix it to a few percent, and
/// otherwise from so many stretches that come to as much.
pub(super) const SHORT: usize = 2000;
const STRETCHES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Smoother {
    Quadratic,
    Adaptive,
    /// With its cutoff, in Hz.
    Butterworth(f64),
}

impl Smoother {
    /// As a message calls it.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Quadratic => "the moving quadratic",
            Self::Adaptive => "the adaptive smoother",
            Self::Butterworth(_) => "the Butterworth filter",
        }
    }

    pub(super) fn filter(self, sampling: &Sampling) -> Option<Butterworth> {
        if let Self::Butterworth(cutoff) = self { Some(Butterworth::new(cutoff, sampling.frame)) } else { None }
    }
}

pub(crate) struct Smoothed {
    pub(crate) coordinates: Vec<Coordinate>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) sampling: Sampling,
    pub(crate) smoother: Smoother,
}

pub(crate) struct Coordinate {
    /// By derivative. NaN where nothing is known.
    pub(crate) values: [Vec<f64>; 3],
    gains: Gains,
    pub(super) tuning: Tuning,
    /// The adaptive smoother's λ, by the first row of each difference.
    pub(super) strengths: Vec<f64>,
}

/// By derivative, the standard error per unit of noise. On an even grid nearly all rows share theirs.
struct Gains {
    distinct: Vec<[f32; 3]>,
    of_row: Vec<u32>,
}

impl Gains {
    fn unknown(rows: usize) -> Self {
        Self { distinct: vec![[f32::NAN; 3]], of_row: vec![0; rows] }
    }

    /// Without `variances`, the row has those that were last set.
    #[inline]
    fn set(&mut self, row: usize, variances: Option<Vector3<f64>>) {
        if let Some(variances) = variances {
            self.distinct.push(variances.map(|variance| variance.abs().sqrt() as f32).into());
        }
        self.of_row[row] = self.distinct.len() as u32 - 1;
    }
}

impl Coordinate {
    /// Whether the row's errors are surely those of the row before.
    pub(crate) fn repeats_errors(&self, row: usize) -> bool {
        self.gains.of_row[row] == self.gains.of_row[row - 1]
    }

    #[inline]
    pub(crate) fn error(&self, derivative: usize, row: usize) -> f64 {
        self.tuning.deviation * f64::from(self.gains.distinct[self.gains.of_row[row] as usize][derivative])
    }

    fn quadratic(sampling: &Sampling, raw: &[f64], tuning: Tuning) -> Self {
        let mut gains = Gains::unknown(raw.len());
        let values = Polynomial::Quadratic.derivatives(
            sampling,
            |sample| raw[sampling.rows[sample]],
            |row, stencil| {
                gains.set(row, stencil.is_new.then(|| stencil.variances_under(sampling, tuning.correlation)))
            },
        );
        Self { values, gains, tuning, strengths: Vec::new() }
    }

    fn filtered(sampling: &Sampling, filter: &Butterworth, raw: &[f64], tuning: Tuning) -> Self {
        let (values, mut gains) =
            (filter.derivatives(sampling, |sample| raw[sampling.rows[sample]]), Gains::unknown(raw.len()));
        filter.variances(sampling, tuning.correlation, |row, variances| gains.set(row, variances));
        Self { values, gains, tuning, strengths: Vec::new() }
    }

    /// The variance of a derivative gᵀf is σ² gᵀA⁻¹g, which holds the smoother's bias as well as the noise.
    fn adaptive(sampling: &Sampling, whittaker: &Whittaker, raw: &[f64], tuning: Option<Tuning>) -> Self {
        let mut curve = sampling.gather(raw);
        let steps = steps(whittaker, &curve);
        let tuning = tuning.unwrap_or_else(|| Tuning::new(whittaker, &steps));
        let local = tuning.local_strengths(whittaker, &steps);
        let covariance = whittaker.solve(&steps, |index| local[index], tuning.correlation).map(|solution| {
            curve.iter_mut().zip(solution.noise).for_each(|(value, noise)| *value -= noise);
            solution.factor.inverse()
        });
        let (mut gains, mut strengths) = (Gains::unknown(raw.len()), vec![tuning.strength; raw.len()]);
        let values = Polynomial::Quartic.derivatives(
            sampling,
            |sample| curve[sample],
            |row, stencil| {
                if let Some(covariance) = &covariance {
                    let variances = stencil.variances(|a, b| covariance.at(a, b));
                    gains.set(row, Some(variances * (1.0 - tuning.correlation.powi(2))));
                }
            },
        );
        for (difference, strength) in whittaker.differences.iter().zip(local) {
            strengths[sampling.rows[difference.first]] = strength;
        }
        Self { values, gains, tuning, strengths }
    }
}

fn steps(whittaker: &Whittaker, values: &[f64]) -> Vec<f64> {
    whittaker.differences.iter().map(|difference| difference.of(values)).collect()
}

impl Smoothed {
    pub(crate) fn new(sampling: Sampling, raw: &[Vec<f64>], smoother: Smoother) -> Self {
        if smoother == Smoother::Adaptive {
            return Self::adaptive(sampling, raw, &[]);
        }
        let stretches = (sampling.rows.len() > SHORT).then(|| sampling.stretches(STRETCHES, SHORT / STRETCHES));
        let sample = stretches.as_ref().unwrap_or(&sampling);
        let whittaker = Whittaker::new(sample);
        let tuning = |raw: &Vec<f64>| Tuning::new(&whittaker, &steps(&whittaker, &sample.gather(raw)));
        let tunings: Vec<Tuning> = raw.par_iter().map(tuning).collect();
        Self::fixed(sampling, raw, &tunings, smoother)
    }

    /// By a smoother whose strength is given: the filter, or else the quadratic.
    pub(super) fn fixed(sampling: Sampling, raw: &[Vec<f64>], tunings: &[Tuning], smoother: Smoother) -> Self {
        let filter = smoother.filter(&sampling);
        let own = |(raw, tuning): (&Vec<f64>, &Tuning)| match &filter {
            Some(filter) => Coordinate::filtered(&sampling, filter, raw, *tuning),
            None => Coordinate::quadratic(&sampling, raw, *tuning),
        };
        let flags =
            || filter.as_ref().map_or_else(|| Polynomial::Quadratic.flags(&sampling), |own| own.flags(&sampling));
        let (coordinates, flags) = rayon::join(|| raw.par_iter().zip(tunings).map(own).collect(), flags);
        Self { coordinates, flags, sampling, smoother }
    }

    /// It finds the tunings that are not given.
    pub(super) fn adaptive(sampling: Sampling, raw: &[Vec<f64>], tunings: &[Tuning]) -> Self {
        let whittaker = Whittaker::new(&sampling);
        let own = |(index, raw): (usize, &Vec<f64>)| {
            Coordinate::adaptive(&sampling, &whittaker, raw, tunings.get(index).copied())
        };
        let coordinates = raw.par_iter().enumerate().map(own).collect();
        Self { coordinates, flags: Polynomial::Quartic.flags(&sampling), sampling, smoother: Smoother::Adaptive }
    }

    /// The same track by the adaptive smoother, over these rows. They are counted from the first of them.
    pub(crate) fn sharpened(&self, raw: &[Vec<f64>], rows: Range<usize>) -> Self {
        // The noise of a stretch may not be that of the whole.
        let is_whole = rows.len() == self.rows() && self.sampling.rows.len() <= SHORT;
        let raw = Vec::from_iter(raw.iter().map(|raw| raw[rows.clone()].to_vec()));
        Self::adaptive(self.sampling.within(rows, FIVE), &raw, &if is_whole { self.tunings() } else { Vec::new() })
    }

    /// Whether what is taken for noise is so large beside the whole motion that it may be motion too, as a wandering cell's is.
    pub(crate) fn may_wander(&self) -> bool {
        /// Of the track's extent. No tracker that is worth using errs by so much.
        const LARGE: f64 = 0.02;
        let extent = maximum(self.coordinates.iter().map(|own| range(&own.values[POSITION])));
        self.tunings().iter().any(|tuning| tuning.deviation > LARGE * extent)
    }

    /// Whether the noise is so alike from frame to frame that some of it may be motion.
    pub(crate) fn has_slow_noise(&self) -> bool {
        const SLOW: f64 = 0.5;
        self.tunings().iter().any(|tuning| tuning.correlation >= SLOW)
    }

    pub(super) fn tunings(&self) -> Vec<Tuning> {
        self.coordinates.iter().map(|coordinate| coordinate.tuning).collect()
    }

    pub(crate) fn rows(&self) -> usize {
        self.flags.len()
    }

    #[inline]
    fn by_coordinate(&self, value: impl Fn(&Coordinate) -> f64) -> Vector {
        let at = |index: usize| self.coordinates.get(index).map_or(0.0, &value);
        Vector::new(at(0), at(1), at(2))
    }

    #[inline]
    pub(crate) fn vector(&self, derivative: usize, row: usize) -> Vector {
        self.by_coordinate(|coordinate| coordinate.values[derivative][row])
    }

    /// The standard error along a unit vector.
    #[inline]
    pub(crate) fn error(&self, direction: &Vector, derivative: usize, row: usize) -> f64 {
        self.by_coordinate(|coordinate| coordinate.error(derivative, row)).component_mul(direction).norm()
    }

    /// The same in the direction in which it is greatest. It is 0 if the noise is unknown.
    #[inline]
    pub(crate) fn greatest_error(&self, derivative: usize, row: usize) -> f64 {
        maximum(self.coordinates.iter().map(|coordinate| coordinate.error(derivative, row))).max(0.0)
    }

    /// The standard error of a mean over so many frames, along a unit vector.
    pub(crate) fn error_of_mean(&self, direction: &Vector, frames: usize) -> f64 {
        let own = |&Coordinate { tuning: Tuning { deviation, correlation, .. }, .. }: &Coordinate| {
            deviation * ((1.0 + correlation) / (1.0 - correlation) / frames as f64).min(1.0).sqrt()
        };
        self.by_coordinate(own).component_mul(direction).norm()
    }

    /// The degrees of freedom of the noise's size.
    pub(super) fn freedom(&self) -> f64 {
        self.sampling.rows.len().saturating_sub(4 * self.sampling.pieces.len()) as f64
    }

    /// How many standard errors a 95 % interval reaches to each side.
    pub(crate) fn reach(&self) -> f64 {
        student(0.975, self.freedom())
    }
}

/// Evenly spaced values, each by the parabola over the `size` nearest.
pub(crate) fn moving_quadratic(values: &[f64], size: usize) -> Vec<f64> {
    let times = Arc::new((0..values.len()).map(|row| row as f64).collect());
    let window = Window { size, max_gap: 0, longest_step: f64::INFINITY };
    let sampling = Sampling::new(times, &[values.to_vec()], window, &[]);
    let [smoothed, ..] =
        Polynomial::Quadratic.derivatives(&sampling, |sample| values[sampling.rows[sample]], |_, _| ());
    smoothed
}
