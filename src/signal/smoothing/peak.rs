//! The peaks of a smoothed track, with limits that hold both the noise and what the smoother takes off.

use super::smoothed::{MARGIN, Smoothed, Smoother, Vector};
use super::stencil::{ACCELERATION, FIVE, Flag, POSITION, VELOCITY};
use crate::numerics::beyond_turn;
use crate::signal::noise::{NEAR_PEAK, noise, noise_peak};
use crate::statistics::distributions::student;
use crate::statistics::{Interval, extent, greatest, maximum, range};
use rayon::prelude::*;
use std::collections::BTreeSet;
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
    /// What turns the peak into the quantity's own value.
    pub(crate) fn sign(self) -> f64 {
        if let Self::Extreme(sign) = self { sign } else { 1.0 }
    }

    #[inline]
    pub(crate) fn value(self, smoothed: &Smoothed, row: usize) -> f64 {
        match self {
            _ if !smoothed.sampling.focus.contains(&row) => f64::NAN,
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

    /// What an extreme gains between a row and its neighbours, which matters in a fast beat.
    fn between_frames(self, smoothed: &Smoothed, row: usize) -> f64 {
        match self {
            Self::Size(_) => 0.0,
            Self::Extreme(_) => beyond_turn(&smoothed.coordinates[0].values[POSITION], row),
        }
    }

    /// What it surely reaches in a row.
    fn sure(self, smoothed: &Smoothed, row: usize) -> f64 {
        const ERRORS: f64 = 3.0;
        self.value(smoothed, row) - ERRORS * self.error(smoothed, row).max(0.0)
    }

    /// Where it is surely greatest, so that the noisy ends do not win.
    fn surest(self, smoothed: &Smoothed) -> Option<usize> {
        /// A quartic runs wild over a last frame that is off. Real motion is not this much greater there than anywhere within.
        const WILD: f64 = 1.5;
        let sure = |row: usize| self.sure(smoothed, row);
        let best = greatest(0..smoothed.rows(), sure)?;
        let is_wild = |inner: &usize| {
            matches!(self, Self::Size(_)) && self.value(smoothed, best) > WILD * self.value(smoothed, *inner)
        };
        let inner = || greatest((0..smoothed.rows()).filter(|&row| smoothed.flags[row] != Flag::End), sure);
        (smoothed.flags[best] == Flag::End).then(inner).flatten().filter(is_wild).or(Some(best))
    }
}

/// A stretch of a track as the adaptive smoother has it, and as the track's own smoother would read that curve.
pub(crate) struct Reference {
    /// The track's row at which it starts.
    pub(crate) start: usize,
    pub(crate) sharp: Smoothed,
    pub(crate) blunt: Smoothed,
}

impl Reference {
    /// About these rows of a track that the quadratic or the filter has smoothed.
    pub(crate) fn new(smoothed: &Smoothed, raw: &[Vec<f64>], rows: Range<usize>) -> Self {
        let rows = smoothed.surroundings(rows);
        let sharp = smoothed.sharpened(raw, rows.clone());
        let curves: Vec<Vec<f64>> = sharp.coordinates.iter().map(|own| own.values[POSITION].clone()).collect();
        let blunt = Smoothed::fixed(sharp.sampling.clone(), &curves, &sharp.tunings(), smoothed.smoother);
        Self { start: rows.start, blunt, sharp }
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
    /// Whether noise or an end of the track raises the quadratic's peak by more than is tolerated, and whether its window
    /// lowers it so.
    pub(crate) is_inflated: bool,
    pub(crate) is_flattened: bool,
    /// The adaptive smoother's curve about the quadratic's peak, and the row at which that starts.
    pub(super) sharp: Option<(usize, Smoothed)>,
}

impl Peak {
    /// A loss below this share of a peak changes no conclusion.
    pub(crate) const NEGLIGIBLE: f64 = 0.01;
    /// The quadratic's peak stands if it is off by less than this share, which its interval then holds. The adaptive smoother
    /// itself errs by about as much on a steady beat.
    pub(crate) const TOLERATED: f64 = 0.04;

    pub(crate) fn new(smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf) -> Self {
        match smoothed.smoother {
            Smoother::Adaptive => Self::of_adaptive(smoothed, raw, peak_of),
            Smoother::Quadratic | Smoother::Butterworth(_) => Self::of_fixed(smoothed, raw, peak_of),
        }
    }

    /// The adaptive smoother's peak in the place of this one of the quadratic. `smoothed` is the quadratic's track.
    pub(crate) fn sharpened(&self, smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf) -> Option<Self> {
        let (start, sharp) = self.sharp.as_ref()?;
        // A peak of noise says nothing of where the motion's is.
        let elsewhere = self.is_inflated && sharp.rows() < smoothed.rows();
        let stretches = if elsewhere { likely_stretches(smoothed, peak_of) } else { Vec::new() };
        let others =
            Vec::from_par_iter(stretches.into_par_iter().map(|rows| (rows.start, smoothed.sharpened(raw, rows))));
        let surest = |(start, sharp): (usize, &'_ Smoothed)| Some((peak_of.sure(sharp, peak_of.surest(sharp)?), start));
        let curves = || [(*start, sharp)].into_iter().chain(others.iter().map(|(start, sharp)| (*start, sharp)));
        let (_, start) = curves().filter_map(surest).max_by(|(a, _), (b, _)| a.total_cmp(b))?;
        let (_, sharp) = curves().find(|(own, _)| *own == start)?;
        let own_raw = Vec::from_iter(raw.iter().map(|raw| raw[start..start + sharp.rows()].to_vec()));
        let mut peak = Some(Self::of_adaptive(sharp, &own_raw, peak_of)).filter(|peak| peak.interval.is_some())?;
        peak.value += peak_of.between_frames(sharp, peak.row);
        peak.row += start;
        let (whole, blunt) = (peak.value, peak_of.value(smoothed, peak.row));
        // A peak of one frame is as likely the tracker's as the animal's, so the parabola, which averages it, has the say.
        let blunt = if smoothed.flags[peak.row] == Flag::End { 0.0 } else { blunt };
        peak.value = peak.without_frame.map_or(whole, |without| blunt.min(whole).max(without));
        let near =
            peak.row.saturating_sub(smoothed.sampling.size)..smoothed.rows().min(peak.row + smoothed.sampling.size);
        let centred = near.filter(|&row| smoothed.flags[row] != Flag::End).map(|row| peak_of.value(smoothed, row));
        let parabola = Some(maximum(centred)).filter(|_| is_rough_at(raw, peak.row));
        let wandering = smoothed.may_wander().then_some(self.value);
        for other in parabola.into_iter().chain(wandering).chain(peak.without_frame).filter(|other| other.is_finite()) {
            peak.interval = peak.interval.map(|own| own.holding(other, peak.value));
        }
        // Where the parabola loses a share s of a peak that it barely resolves, the adaptive smoother may lose s² too.
        let unresolved =
            self.loss.filter(|_| matches!(peak_of, PeakOf::Size(_))).map_or(0.0, |loss| loss * loss / whole);
        peak.interval = peak.interval.map(|own| Interval { high: own.high + unresolved, ..own });
        Some(peak)
    }

    fn of_adaptive(smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf) -> Self {
        let row = peak_of.surest(smoothed).unwrap_or(0);
        let (value, error) = (peak_of.value(smoothed, row), peak_of.error(smoothed, row));
        let reach = smoothed.reach() * error;
        let interval = limits(value, error, [reach, reach + peak_of.between_frames(smoothed, row)]);
        Self {
            row,
            value,
            interval,
            loss: None,
            without_end: None,
            without_frame: without_one_frame(smoothed, raw, peak_of, row),
            from_noise: noise_peak(error, smoothed.sampling.focus.len()),
            is_inflated: false,
            is_flattened: false,
            sharp: None,
        }
    }

    fn of_fixed(smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf) -> Self {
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
        // The filter rings, and so may raise a peak as well as lower it.
        let is_filtered = matches!(smoothed.smoother, Smoother::Butterworth(_));
        let ringing = if is_filtered { (peak_of.value(&blunt, row - start) - reference).max(0.0) } else { 0.0 };
        let from_noise = noise_peak(error, smoothed.sampling.focus.len());
        let is_of_slip = smoothed.flags[row] == Flag::End
            && surest.is_some_and(|surest| {
                let own = Vec::from_iter(raw.iter().map(|raw| raw[start..start + sharp.rows()].to_vec()));
                without_one_frame(&sharp, &own, peak_of, surest).is_some()
            });
        Self {
            row,
            value,
            interval: limits(value, error, [below + overshoot.max(ringing), smoothed.reach() * error + loss]),
            loss: Some(loss).filter(|loss| *loss > error_there.max(Self::NEGLIGIBLE * size)),
            without_end,
            without_frame: None,
            from_noise,
            is_inflated: without_end.is_some()
                || is_of_slip
                || (value - reference).min(from_noise) > Self::TOLERATED * size,
            is_flattened: loss > error_there.max(Self::TOLERATED * size),
            sharp: Some((start, sharp)),
        }
    }
}

/// Whether the frames about a row jump to and fro far more than the track's others do. That may be a fast beat, which the
/// adaptive smoother rightly follows, or a tracker that is worse on a moving animal. One track cannot tell.
pub(crate) fn is_rough_at(raw: &[Vec<f64>], row: usize) -> bool {
    const REACH: usize = 12;
    /// The noise of so few frames is this far above the rest's about one time in a thousand.
    const ROUGH: f64 = 2.5;
    let is_rough = |raw: &Vec<f64>| {
        let seen = |reach: usize| {
            let rows = row.saturating_sub(reach)..raw.len().min(row + reach + 1);
            Vec::from_iter(raw[rows].iter().copied().filter(|own| own.is_finite()))
        };
        let near = seen(REACH);
        // A smooth strike has large fourth differences too, but they do not alternate as those of noise do.
        let fourths = Vec::from_iter(near.array_windows().map(|[a, b, c, d, e]| a - 4.0 * b + 6.0 * c - 4.0 * d + e));
        fourths.array_windows().map(|[a, b]| a * b).sum::<f64>() < 0.0 && noise(&near) > ROUGH * noise(&seen(MARGIN))
    };
    raw.iter().any(is_rough)
}

/// The stretches of a long track that may hold its peak. They are judged by means over some frames, which hold far less noise.
fn likely_stretches(smoothed: &Smoothed, peak_of: PeakOf) -> Vec<Range<usize>> {
    /// So many stretches are taken by means of each of these lengths, for a brief peak and for a broad one.
    const EACH: usize = 4;
    const LENGTHS: [usize; 2] = [7, 25];
    let block = |index: usize| index * MARGIN..smoothed.rows().min((index + 1) * MARGIN);
    let size = |rows: Range<usize>| match peak_of {
        PeakOf::Size(derivative) => rows.map(|row| smoothed.vector(derivative, row)).sum::<Vector>().norm(),
        PeakOf::Extreme(_) => rows.map(|row| peak_of.value(smoothed, row)).sum(),
    };
    let best = |length: usize| {
        let starts =
            move |index: usize| block(index).step_by(length / 2).filter(move |start| start + length <= smoothed.rows());
        let score = |index: usize| (maximum(starts(index).map(|start| size(start..start + length))), index);
        let mut scores = Vec::from_par_iter((0..smoothed.rows().div_ceil(MARGIN)).into_par_iter().map(score));
        scores.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        scores.into_iter().take(EACH).map(|(_, index)| index)
    };
    let blocks = BTreeSet::from_iter(LENGTHS.into_iter().flat_map(best)).into_iter().map(block);
    blocks.map(|rows| rows.start.saturating_sub(MARGIN / 2)..smoothed.rows().min(rows.end + MARGIN / 2)).collect()
}

/// The adaptive smoother follows a glitch of the tracker as it would a sudden move. This is the peak without the frame near
/// `row` that matters most to it, if that is far less. At an end, where a tracker slips as it loses the point, it may be two.
fn without_one_frame(smoothed: &Smoothed, raw: &[Vec<f64>], peak_of: PeakOf, row: usize) -> Option<f64> {
    /// A peak of several frames keeps more than this share without any one of them. A motion that is still speeding up at an
    /// end keeps nearly all.
    const KEPT: f64 = 0.6;
    const KEPT_AT_END: f64 = 0.85;
    const AROUND: usize = 100;
    const NEAR: usize = 4;
    let PeakOf::Size(derivative) = peak_of else { return None };
    let rows = row.saturating_sub(AROUND)..smoothed.rows().min(row + AROUND);
    let (sampling, own) = (smoothed.sampling.within(rows.clone(), FIVE), row - rows.start);
    let raw: Vec<Vec<f64>> = raw.iter().map(|raw| raw[rows.clone()].to_vec()).collect();
    let around = |reach: usize| own.saturating_sub(reach)..rows.len().min(own + reach + 1);
    let peak_without = |gap: Range<usize>| {
        let rest = Smoothed::adaptive(sampling.without(gap), &raw, &smoothed.tunings());
        // Without its last frames a steady fall is slower too, so what is left is carried on to the peak's frame.
        let known =
            around(NEAR).filter(|&row| peak_of.value(&rest, row).is_finite()).min_by_key(|row| row.abs_diff(own));
        let carried = known.filter(|_| derivative == VELOCITY).map_or(0.0, |row| {
            let time = sampling.time_between([row, own]);
            (rest.vector(VELOCITY, row) + time * rest.vector(ACCELERATION, row)).norm()
        });
        let peak = maximum(around(NEAR).map(|row| peak_of.value(&rest, row)));
        if carried >= KEPT_AT_END * peak_of.value(smoothed, row) { peak.max(carried) } else { peak }
    };
    let is_near_end =
        smoothed.sampling.spans().any(|span| span.contains(&row) && (row - span.start).min(span.end - 1 - row) < 3);
    let pairs = around(2).filter(|_| is_near_end).map(|first| first..first + 2);
    let (least, _) =
        extent(around(1).map(|row| row..row + 1).chain(pairs).map(peak_without).filter(|peak| peak.is_finite()));
    let elsewhere = (0..smoothed.rows()).filter(|other| other.abs_diff(row) > NEAR);
    let next = greatest(elsewhere, |row| peak_of.sure(smoothed, row)).map_or(0.0, |row| peak_of.value(smoothed, row));
    let (whole, kept) = (peak_of.value(smoothed, row), if is_near_end { KEPT_AT_END } else { KEPT });
    (least < kept * whole && next < whole).then_some(least.max(next))
}

fn limits(value: f64, std_error: f64, [below, above]: [f64; 2]) -> Option<Interval> {
    (below + above).is_finite().then_some(Interval { low: value - below, high: value + above, std_error })
}
