//! Draws of the error of a smoothed track, with all its correlations.

use super::banded::Factor;
use super::butterworth::Butterworth;
use super::sampling::Sampling;
use super::smoothed::{Coordinate, Smoothed, Smoother, Vector};
use super::stencil::{FIVE, Polynomial};
use super::tuning::Tuning;
use super::whittaker::Whittaker;
use crate::statistics::distributions::{Random, normal, student_scale};
use std::ops::Range;

/// For some rows of a track.
pub(crate) struct Jitter {
    /// Those rows, and a margin on each side.
    sampling: Sampling,
    margin: usize,
    freedom: f64,
    /// By coordinate. The adaptive smoother's error comes from its own matrix, and the others' from fresh noise.
    sources: Vec<(Tuning, Option<Factor>)>,
    filter: Option<Butterworth>,
}

impl Jitter {
    pub(crate) fn new(smoothed: &Smoothed, rows: Range<usize>) -> Self {
        /// Beyond this many of the smoother's widths, a cut does not show.
        const WIDTHS: f64 = 4.0;
        let is_adaptive = smoothed.smoother == Smoother::Adaptive;
        let widths = smoothed.tunings().into_iter().filter(|_| is_adaptive).map(|tuning| tuning.strength.powf(0.125));
        let filter = smoothed.smoother.filter(&smoothed.sampling);
        let widths = widths.chain(filter.as_ref().map(Butterworth::width));
        let reach = widths.map(|width| (WIDTHS * width).min(smoothed.rows() as f64) as usize).max().unwrap_or(0)
            + 2 * smoothed.sampling.size;
        let wider = rows.start.saturating_sub(reach)..smoothed.rows().min(rows.end + reach);
        let sampling = smoothed.sampling.within(wider.clone(), if is_adaptive { FIVE } else { 0 });
        let whittaker = is_adaptive.then(|| Whittaker::new(&sampling));
        let source = |&Coordinate { tuning, ref strengths, .. }: &Coordinate| {
            let factor = whittaker.as_ref().and_then(|whittaker| {
                let strength =
                    |index: usize| strengths[wider.start + sampling.rows[whittaker.differences[index].first]];
                whittaker.factor(strength, tuning.correlation)
            });
            (tuning, factor)
        };
        let sources = smoothed.coordinates.iter().map(source).collect();
        Self { sampling, margin: rows.start - wider.start, freedom: smoothed.freedom(), sources, filter }
    }

    /// An error for each derivative and row, counted from the first that was asked for.
    pub(crate) fn draw(&self, random: &mut Random) -> impl Fn(usize, usize) -> Vector + use<> {
        let (scale, margin) = (student_scale(random, self.freedom), self.margin);
        let draw = |(tuning, factor): &(Tuning, Option<Factor>)| {
            let (polynomial, size, samples) = match factor {
                Some(factor) => (Polynomial::Quartic, tuning.innovation(), factor.colour(|| normal(random))),
                None => (Polynomial::Quadratic, tuning.deviation, self.noise(tuning.correlation, random)),
            };
            let sample = |sample: usize| scale * size * samples[sample];
            match &self.filter {
                Some(filter) => filter.derivatives(&self.sampling, sample),
                None => polynomial.derivatives(&self.sampling, sample, |_, _| ()),
            }
        };
        let errors: Vec<[Vec<f64>; 3]> = self.sources.iter().map(draw).collect();
        move |derivative, row| {
            let known =
                |values: &[Vec<f64>; 3]| Some(values[derivative][margin + row]).filter(|error| error.is_finite());
            Vector::from_fn(|index, _| errors.get(index).and_then(known).unwrap_or(0.0))
        }
    }

    /// Of unit size.
    fn noise(&self, correlation: f64, random: &mut Random) -> Vec<f64> {
        let next = |last: &mut f64, lag: Option<i32>| {
            let kept = lag.map_or(0.0, |lag| correlation.powi(lag));
            *last = kept * *last + (1.0 - kept * kept).sqrt() * normal(random);
            Some(*last)
        };
        self.sampling.lags().scan(0.0, next).collect()
    }
}
