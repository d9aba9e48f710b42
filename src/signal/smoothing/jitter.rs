//! Draws of the error of a smoothed track, with all its correlations.

use super::butterworth::Butterworth;
use super::sampling::Sampling;
use super::smoothed::{Coordinate, Smoothed, Smoother, Vector};
use super::stencil::{ACCELERATION, FIVE, Polynomial, Stencils, VELOCITY};
use super::whittaker::Whittaker;
use crate::statistics::distributions::{Random, normal, student_scale};
use std::ops::Range;

/// For some rows of a track.
pub(crate) struct Jitter {
    /// Those rows, and a margin on each side.
    sampling: Sampling,
    /// Where those rows lie in it.
    rows: Range<usize>,
    freedom: f64,
    /// By coordinate.
    sources: Vec<Source>,
    filter: Option<Butterworth>,
}

/// Draws a number for each sample, of unit size.
type Noise = Box<dyn Fn(&mut Random) -> Vec<f64> + Send + Sync>;

/// The adaptive smoother's error comes from its own matrix, and the others' from fresh noise.
struct Source {
    size: f64,
    noise: Noise,
    stencils: Stencils,
}

/// With this correlation from frame to frame.
fn fresh_noise(sampling: &Sampling, correlation: f64) -> Noise {
    let kept = sampling.lags().map(|lag| lag.map_or(0.0, |lag| correlation.powi(lag)));
    let shares = Vec::from_iter(kept.map(|kept| [kept, (1.0 - kept * kept).sqrt()]));
    Box::new(move |random| {
        let mut last = 0.0;
        let next = |[kept, new]: &[f64; 2]| {
            last = kept * last + new * normal(random);
            last
        };
        shares.iter().map(next).collect()
    })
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
            let (size, noise, polynomial) = match factor {
                Some(factor) => (tuning.innovation(), Box::new(factor.colouring()) as Noise, Polynomial::Quartic),
                None => (tuning.deviation, fresh_noise(&sampling, tuning.correlation), Polynomial::Quadratic),
            };
            Source { size, noise, stencils: polynomial.stencils(&sampling) }
        };
        let sources = smoothed.coordinates.iter().map(source).collect();
        let rows = rows.start - wider.start..rows.end - wider.start;
        Self { sampling, rows, freedom: smoothed.freedom(), sources, filter }
    }

    /// About that of the errors of velocity and acceleration, in one of its rows.
    pub(crate) fn correlation(&self, row: usize) -> f64 {
        let source = self.sources.first().filter(|_| self.filter.is_none());
        source.map_or(0.0, |source| source.stencils.correlation(self.rows.start + row))
    }

    /// The factor by which a draw's noise is greater than was estimated.
    pub(crate) fn draw_scale(&self, random: &mut Random) -> f64 {
        student_scale(random, self.freedom)
    }

    /// The errors of velocity and acceleration in each of its rows.
    pub(crate) fn draw(&self, random: &mut Random) -> Vec<[Vector; 2]> {
        let (scale, mut errors) = (self.draw_scale(random), vec![[Vector::zeros(); 2]; self.rows.len()]);
        for (axis, source) in self.sources.iter().enumerate() {
            let samples = (source.noise)(random);
            let filtered = self.filter.as_ref().map(|filter| filter.derivatives(&self.sampling, |own| samples[own]));
            let sized = |error: f64| Some(scale * source.size * error).filter(|own| own.is_finite()).unwrap_or(0.0);
            for (row, [velocity, acceleration]) in self.rows.clone().zip(&mut errors) {
                let [in_velocity, in_acceleration] = match &filtered {
                    Some(filtered) => [filtered[VELOCITY][row], filtered[ACCELERATION][row]],
                    None => source.stencils.apply(row, &samples),
                };
                (velocity[axis], acceleration[axis]) = (sized(in_velocity), sized(in_acceleration));
            }
        }
        errors
    }
}
