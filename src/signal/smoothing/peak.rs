//! The peaks of a smoothed track, with limits that hold both the noise and what the smoother takes off.

use super::smoothed::{SHORT, Smoothed, Smoother, Vector};
use super::stencil::{FIVE, Flag, POSITION};
use crate::signal::noise::{NEAR_PEAK, noise_peak};
use crate::statistics::distributions::student;
use crate::statistics::{Interval, extent, greatest, maximum, range};
use std::ops::Range;

/// What a peak is of.
#[derive(Clone, Copy)]
pub(crate) enum PeakOf {
    /// The magnitude of this derivative.
    Size(usize),
    /// The first coordinate times this sign.
    Extreme(f64),
}

impl PeakOf {
    #[inline]
    pub(crate) fn value(self, smoothed: &Smoothed, row: usize) -> f64 {
        match self {
            Self::Size(derivative) => smoothed.vector(derivative, row).norm(),
            Self::Extreme(sign) => sign * smoothed.coordinates[0].values[POSITION][row],
        }
    }

    pub(crate) fn error(self, smoothed: &Smoothed, row: usize) -> f64 {
        match self {
            Self::Size(derivative) => {
                let direction = smoothed.vector(derivative, row).try_normalize(0.0).unwrap_or(Vector::x());
                smoothed.error(&direction, derivative, row)
            }
            Self::Extreme(_) => smoothed.coordinates[0].error(POSITION, row),
        }
    }

    /// Where it is surely greatest, so that the noisy ends do not win.
    fn surest(self, smoothed: &Smoothed) -> Option<usize> {
        const ERRORS: f64 = 3.0;
        /// A quartic runs wild over a last frame that is off. Real motion is not this much greater there than anywhere within.
        const WILD: f64 = 1.5;
        let sure = |row: usize| self.value(smoothed, row) - ERRORS * self.error(smoothed, row).max(0.0);
        let best = greatest(0..smoothed.rows(), sure)?;
        let is_wild = |inner: &usize| {
            matches!(self, Self::Size(_)) && self.value(smoothed, best) > WILD * self.value(smoothed, *inner)
        };
        let inner = || greatest((0..smoothed.rows()).filter(|&row| smoothed.flags[row] != Flag::End), sure);
        (smoothed.flags[best] == Flag::End).then(inner).flatten().filter(is_wild).or(Some(best))
    }
}

/// A stretch of a track as the adaptive smoother has it, and as the quadratic would read that curve.
pub(crate) struct Reference {
    /// The track's row at which it starts.
    pub(crate) start: usize,
    pub(crate) sharp: Smoothed,
    pub(crate) blunt: Smoothed,
}

impl Reference {
    /// About these rows of a track that the quadratic has smoothed.
    pub(crate) fn new(smoothed: &Smoothed, raw: &[Vec<f64>], rows: Range<usize>) -> Self {
        /// This many frames on each side give the noise where the peak is, which may not be the noise at rest.
        const MARGIN: usize = 250;
        let (rows, tunings) = if smoothed.sampling.rows.len() <= SHORT {
            (0..smoothed.rows(), smoothed.tunings())
        } else {
            (rows.start.saturating_sub(MARGIN)..smoothed.rows().min(rows.end + MARGIN), Vec::new())
        };
        let raw: Vec<Vec<f64>> = raw.iter().map(|raw| raw[rows.clone()].to_vec()).collect();
        let sharp = Smoothed::adaptive(smoothed.sampling.within(rows.clone(), FIVE), &raw, &tunings);
        let curves: Vec<Vec<f64>> = sharp.coordinates.iter().map(|own| own.values[POSITION].clone()).collect();
        Self { start: rows.start, blunt: Smoothed::quadratic(sharp.sampling.clone(), &curves, &sharp.tunings()), sharp }
    }
}

pub(crate) struct Peak {
    pub(crate) row: usize,
    pub(crate) value: f64,
    /// `None` if the noise is unknown.
    pub(crate) interval: Option<Interval>,
    /// What the quadratic takes off, if that is more than the error and than a negligible share.
    pub(crate) loss: Option<f64>,
    /// What the peak would be without an end of the track, if the window there makes it.
    pub(crate) without_end: Option<f64>,
    /// What an adaptive peak would be without one frame, if it rests on that.
    pub(crate) without_frame: Option<f64>,
    /// The peak that noise alone would give.
    pub(crate) from_noise: f64,
}

impl Peak {
    /// A loss below this share of a peak changes no conclusion.
    pub(crate) const NEGLIGIBLE: f64 = 0.01;

    pub(crate) fn new(smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf) -> Self {
        if smoothed.smoother == Smoother::Quadratic {
            return Self::of_quadratic(smoothed, raw, peak_of);
        }
        let row = peak_of.surest(smoothed).unwrap_or(0);
        let (value, error) = (peak_of.value(smoothed, row), peak_of.error(smoothed, row));
        let interval = limits(value, error, [smoothed.reach() * error; 2]);
        Self {
            row,
            value,
            interval,
            loss: None,
            without_end: None,
            without_frame: without_one_frame(smoothed, raw, peak_of, row),
            from_noise: noise_peak(error, smoothed.rows()),
        }
    }

    fn of_quadratic(smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf) -> Self {
        /// An end makes a peak that is higher by this share than both the other frames and the reference have it.
        const OVERSHOOT: f64 = 0.05;
        let readings: Vec<f64> = (0..smoothed.rows()).map(|row| peak_of.value(smoothed, row)).collect();
        let row = greatest(0..readings.len(), |row| readings[row]).unwrap_or(0);
        let (value, Reference { start, sharp, blunt }) = (readings[row], Reference::new(smoothed, raw, row..row + 1));
        let error = Some(peak_of.error(&blunt, row - start)).filter(|error| error.is_finite());
        let error = error.unwrap_or_else(|| peak_of.error(smoothed, row));
        let surest = peak_of.surest(&sharp);
        let (reference, loss, error_there) = surest.map_or((f64::NAN, 0.0, 0.0), |row| {
            let reference = peak_of.value(&sharp, row);
            (reference, (reference - peak_of.value(&blunt, row)).max(0.0), peak_of.error(&blunt, row))
        });
        // An extreme has no natural zero, so its shares are of half the range.
        let size = match peak_of {
            PeakOf::Size(_) => value,
            PeakOf::Extreme(_) => 0.5 * range(&readings),
        };
        let inner =
            || greatest((0..readings.len()).filter(|&row| smoothed.flags[row] != Flag::End), |row| readings[row]);
        let without_end = (smoothed.flags[row] == Flag::End)
            .then(|| inner().map_or(reference, |row| readings[row].max(reference)))
            .filter(|other| value - other > error.max(OVERSHOOT * size));
        let rivals = readings.iter().filter(|reading| **reading >= value - NEAR_PEAK * error).count().max(1);
        let below = error * student(0.975f64.powf(1.0 / rivals as f64), smoothed.freedom());
        let overshoot = surest.filter(|_| smoothed.flags[row] == Flag::End).map_or(0.0, |surest| {
            let excess = (peak_of.value(&blunt, row - start) - reference).max(0.0);
            // The reference is itself unsure at an end, which matters only if the two differ.
            excess + excess.min(smoothed.reach() * peak_of.error(&sharp, surest))
        });
        Self {
            row,
            value,
            interval: limits(value, error, [below + overshoot, smoothed.reach() * error + loss]),
            loss: Some(loss).filter(|loss| *loss > error_there.max(Self::NEGLIGIBLE * size)),
            without_end,
            without_frame: None,
            from_noise: noise_peak(error, readings.len()),
        }
    }
}

/// The adaptive smoother follows a glitch of the tracker as it would a sudden move. This is the peak near `row` without the
/// frame that matters most to it, if that is far less.
fn without_one_frame(smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf, row: usize) -> Option<f64> {
    /// A peak of several frames keeps more than this share without any one of them.
    const KEPT: f64 = 0.6;
    const MARGIN: usize = 100;
    const NEAR: usize = 3;
    let PeakOf::Size(_) = peak_of else { return None };
    let rows = row.saturating_sub(MARGIN)..smoothed.rows().min(row + MARGIN);
    let (sampling, own) = (smoothed.sampling.within(rows.clone(), FIVE), row - rows.start);
    let raw: Vec<Vec<f64>> = raw.iter().map(|raw| raw[rows.clone()].to_vec()).collect();
    let around = |reach: usize| own.saturating_sub(reach)..rows.len().min(own + reach + 1);
    let peak_without = |left_out: usize| {
        let rest = Smoothed::adaptive(sampling.without(left_out), &raw, &smoothed.tunings());
        maximum(around(NEAR).map(|row| peak_of.value(&rest, row)))
    };
    let (least, _) = extent(around(1).map(peak_without).filter(|peak| peak.is_finite()));
    (least < KEPT * peak_of.value(smoothed, row)).then_some(least)
}

fn limits(value: f64, std_error: f64, [below, above]: [f64; 2]) -> Option<Interval> {
    (below + above).is_finite().then_some(Interval { low: value - below, high: value + above, std_error })
}
