//! Which of several channels a rheometer controlled, row by row: the one that is steadiest, or most evenly swept.

use super::holds::pace;
use super::{holds, sweeps};
use crate::protocol::rows::gaps;
use crate::signal::legs::NOISE_SWING;
use crate::signal::noise::noise;
use crate::statistics::{Line, extent, largest_size, mean, median, spread};
use std::ops::Range;

/// A channel must change by this factor to be swept.
const LEAST_SPAN: f64 = 1.2;
/// A controlled channel keeps to its programme within this share, and a response seldom does.
const CLEAN: f64 = 0.01;
/// Below this share of its greatest in the test, a stress is nothing whatever the rate does.
pub(super) const NOTHING: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Course {
    Held,
    Zero,
    /// Up or down, as 1 or −1.
    Swept(f64),
    Unordered,
    Unclear,
}

#[derive(Clone)]
pub(super) struct Span {
    pub(super) rows: Range<usize>,
    pub(super) channel: usize,
    pub(super) course: Course,
    pub(super) is_clear: bool,
}

pub(super) struct Candidate {
    pub(super) values: Vec<f64>,
    /// Its greatest size in the whole test.
    pub(super) scale: f64,
    pub(super) may_be_swept: bool,
    /// Whether it may count on from earlier steps, as a strain does, so that its size says nothing of its steadiness.
    pub(super) accumulates: bool,
}

/// The likeliest to be controlled comes first. All values are finite.
pub(super) struct Candidates {
    pub(super) channels: Vec<Candidate>,
    pub(super) times: Option<Vec<f64>>,
    /// The channel that is taken as held where two are equally steady.
    pub(super) favoured: Option<usize>,
}

fn scatter(values: &[f64]) -> f64 {
    Some(spread(values) / mean(values).abs()).filter(|share| share.is_finite()).unwrap_or(f64::INFINITY)
}

/// How far the values are from one straight ramp or one geometric ladder, as a share. Infinite unless they are swept.
fn off_sweep(values: &[f64]) -> f64 {
    let (least, most) = extent(values.iter().map(|value| value.abs()));
    let residual = |scale: &dyn Fn(f64) -> f64| {
        let line = Line::through(values.iter().enumerate().map(|(row, value)| (row as f64, scale(*value))));
        Some((line.squared_residuals / values.len() as f64).sqrt())
            .filter(|_| line.slope.is_finite())
            .unwrap_or(f64::INFINITY)
    };
    let has_one_sign = values.iter().all(|value| value * values[0] > 0.0);
    let on_logs = if has_one_sign { residual(&|value| value.abs().ln()) } else { f64::INFINITY };
    if most > LEAST_SPAN * least { on_logs.min(residual(&|value| 2.0 * value / most)) } else { f64::INFINITY }
}

impl Candidates {
    fn count(&self) -> usize {
        self.channels[0].values.len()
    }

    fn values(&self, channel: usize, rows: &Range<usize>) -> &[f64] {
        &self.channels[channel].values[rows.clone()]
    }

    /// Whether another channel is swept straight through these rows and on beyond them, so that they only chance to be level.
    fn is_swept_through(&self, span: &Span) -> bool {
        /// As a share of the channel's change. A response that follows a change of control has a kink far above this.
        const STRAIGHT: f64 = 0.002;
        let reach = span.rows.len().max(2 * holds::LEAST_ROWS);
        let around = span.rows.start.saturating_sub(reach)..self.count().min(span.rows.end + reach);
        let is_straight = |values: Vec<f64>| {
            let line = Line::through(values.iter().enumerate().map(|(row, value)| (row as f64, *value)));
            (line.squared_residuals / values.len() as f64).sqrt() < STRAIGHT * line.slope.abs() * values.len() as f64
        };
        let mut others =
            (0..self.channels.len()).filter(|&other| other != span.channel && self.channels[other].may_be_swept);
        // Without a clock, points that only ever go one way were sorted, and these merely lie close.
        let beside = self.channels[span.channel].values.get(span.rows.start.wrapping_sub(1)..=span.rows.end);
        let is_sorted = |values: &[f64]| values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
        self.times.is_none()
            && span.channel == 0
            && beside.is_some_and(is_sorted)
            && scatter(self.values(0, &span.rows)) > 0.5 * CLEAN
            || around.len() >= span.rows.len() + holds::LEAST_ROWS
                && others.any(|other| {
                    let values = self.values(other, &around);
                    is_straight(values.to_vec()) || is_straight(values.iter().map(|value| value.abs().ln()).collect())
                })
    }

    /// Whether the channel jitters more than a controlled one does, and more than the likeliest one.
    fn is_response(&self, span: &Span) -> bool {
        /// As a share of its level. A controller holds better than this.
        const MOST_JITTER: f64 = 0.002;
        let around =
            span.rows.start.saturating_sub(holds::LEAST_ROWS)..self.count().min(span.rows.end + holds::LEAST_ROWS);
        let jitter = |channel: usize| {
            let (values, level) = (
                self.values(channel, &around),
                median(self.values(channel, &span.rows).iter().map(|value| value.abs())),
            );
            let logs: Vec<f64> = values.iter().map(|value| value.abs().ln()).collect();
            if logs.iter().all(|log| log.is_finite()) { noise(&logs).min(noise(values) / level) } else { f64::INFINITY }
        };
        let is_rival = span.channel > 0 && self.favoured != Some(span.channel) && self.channels[0].may_be_swept;
        // A few level readings under a rate that moves on are chance.
        let is_coincidence = span.rows.len() < self.count().min(2 * holds::LEAST_ROWS)
            && scatter(self.values(0, &span.rows)) > LEAST_SPAN - 1.0;
        is_rival
            && span.course == Course::Held
            && (is_coincidence || jitter(0).is_finite() && jitter(span.channel) > jitter(0).max(MOST_JITTER))
    }

    /// Whether one channel creeps on, however little beside its size, while the other is level.
    fn creeps_under(&self, creeping: usize, level: usize, rows: &Range<usize>) -> bool {
        let late = rows.start + rows.len() / 2..rows.end;
        let moves = |values: &[f64]| {
            pace(values) * values.len() as f64 > NOISE_SWING * noise(values) + 1e-9 * largest_size(values)
        };
        let (own, other) = (self.values(creeping, &late), self.values(level, &late));
        self.channels[creeping].accumulates
            && late.len() >= holds::LEAST_ROWS
            && moves(own)
            && !moves(other)
            && scatter(other) < CLEAN
    }

    /// Whether no other channel has a better claim to these rows.
    fn stands(&self, span: &Span) -> bool {
        let own = self.values(span.channel, &span.rows);
        let mut rivals = (0..self.channels.len())
            .filter(|&other| other != span.channel)
            .map(|other| (other, self.values(other, &span.rows)));
        match span.course {
            Course::Zero if span.channel > 0 && largest_size(own) <= NOTHING * self.channels[span.channel].scale => {
                true
            }
            Course::Zero => !rivals.any(|(other, values)| {
                let is_swept = if other == 0 {
                    off_sweep(values) < 5.0 * CLEAN
                } else {
                    off_sweep(values) < 0.5 * CLEAN && values[0].abs() < values[values.len() - 1].abs()
                };
                self.channels[other].may_be_swept && values.len() >= sweeps::LEAST_POINTS && is_swept
            }),
            _ => {
                let own = if self.favoured == Some(span.channel) && scatter(own) < CLEAN { 0.0 } else { scatter(own) };
                // With no strain beside it, a flat stress under an even sweep of the rate is a gel, not creep.
                let margin = if self.channels.len() < 3 && self.favoured.is_none() { CLEAN } else { 0.0 };
                !rivals.any(|(other, values)| {
                    let is_swept = other == 0
                        && self.channels[0].may_be_swept
                        && (off_sweep(values) < own + margin || own > CLEAN && sweeps::roughness(values) < CLEAN);
                    let is_steadier =
                        scatter(values) + 1e-9 < own && !self.creeps_under(other, span.channel, &span.rows);
                    is_swept || is_steadier || self.creeps_under(span.channel, other, &span.rows)
                })
            }
        }
    }

    /// The holds that stand, in order. Of two that overlap the longer wins.
    fn holds(&self) -> Vec<Span> {
        let mut found = Vec::new();
        for (channel, Candidate { values, scale, .. }) in self.channels.iter().enumerate() {
            let zeros = holds::zeros(values, *scale).into_iter().map(|rows| (rows, Course::Zero));
            let levels = holds::levels(values).into_iter().map(|rows| (rows, Course::Held));
            for (rows, course) in levels.chain(zeros) {
                let is_clear = course == Course::Zero || scatter(&values[rows.clone()]) < CLEAN;
                found.push(Span { rows, channel, course, is_clear });
            }
        }
        // A rate of zero says least: it comes of a held strain too, and of creep that has ended.
        let says_little =
            |span: &Span| span.course == Course::Zero && span.channel == 0 && self.channels[0].may_be_swept;
        found.sort_by_key(|span| {
            (says_little(span), std::cmp::Reverse(span.rows.len()), Some(span.channel) != self.favoured)
        });
        let (mut is_taken, mut kept) = (vec![false; self.count()], Vec::new());
        for mut span in found {
            let whole = span.rows.len();
            span.rows.start += is_taken[span.rows.clone()].iter().take_while(|taken| **taken).count();
            span.rows.end = span.rows.start + is_taken[span.rows.clone()].iter().take_while(|taken| !**taken).count();
            if span.rows.len() >= whole.min(holds::LEAST_ROWS)
                && self.stands(&span)
                && !self.is_swept_through(&span)
                && !self.is_response(&span)
            {
                is_taken[span.rows.clone()].fill(true);
                kept.push(span);
            }
        }
        kept.sort_by_key(|span| span.rows.start);
        kept
    }

    /// Whether these rows are only the instrument on its way to the hold after them.
    fn is_run_up(&self, rows: &Range<usize>, hold: &Span) -> bool {
        /// A run-up takes less than this share of its hold's time.
        const BRIEF: f64 = 0.1;
        let own = self.values(hold.channel, rows);
        let is_brief = match &self.times {
            Some(times) => times[rows.end] - times[rows.start] <= BRIEF * (times[hold.rows.end - 1] - times[rows.end]),
            None => rows.len() as f64 <= BRIEF * hold.rows.len() as f64,
        };
        let overshoots = own.len() > 2 * sweeps::LEAST_POINTS
            && largest_size(own) > 3.0 * largest_size(self.values(hold.channel, &hold.rows));
        let is_sweep =
            self.channels[hold.channel].may_be_swept && own.len() > 2 * sweeps::LEAST_POINTS && off_sweep(own) < CLEAN;
        rows.len() < sweeps::LEAST_POINTS - 1 || is_brief && !is_sweep && !overshoots && hold.course == Course::Held
    }

    /// Whether the channel spends nearly all the time near one value, however many rows its run-up fills.
    fn lingers(&self, values: &[f64], rows: &Range<usize>) -> bool {
        let (Some(times), last) = (self.times.as_ref().map(|times| &times[rows.clone()]), values[values.len() - 1])
        else {
            return false;
        };
        let arrival = values
            .iter()
            .rposition(|value| (value / last).ln().abs() > LEAST_SPAN.ln() || value * last <= 0.0)
            .map_or(0, |row| row + 1);
        values.len() >= arrival + holds::LEAST_ROWS
            && times[arrival] - times[0] < 0.2 * (times[times.len() - 1] - times[0])
    }

    /// Rows in which nothing is held.
    fn swept(&self, rows: Range<usize>) -> Vec<Span> {
        let roughness = |channel: usize| sweeps::roughness(self.values(channel, &rows));
        let mut able = (0..self.channels.len()).filter(|&channel| self.channels[channel].may_be_swept);
        let first = able.next().unwrap_or(0);
        let channel = able
            .find(|&other| rows.len() > sweeps::LEAST_POINTS && 3.0 * roughness(other) + 1e-6 < roughness(first))
            .unwrap_or(first);
        let values = self.values(channel, &rows);
        let whole = |course| vec![Span { rows: rows.clone(), channel, course, is_clear: false }];
        let sign = median(values.iter().copied()).signum();
        let points: Vec<usize> = (0..values.len()).filter(|&row| sign * values[row] > 0.0).collect();
        let logs: Vec<f64> = points.iter().map(|&row| values[row].abs().ln()).collect();
        let ((low, high), is_all) = (extent(logs.iter().copied()), rows.len() == self.count());
        if self.lingers(values, &rows) {
            return whole(Course::Held);
        } else if !self.channels[channel].may_be_swept
            || logs.len() < if is_all { 2 } else { sweeps::LEAST_POINTS }
            || high - low < if is_all { 0.05 } else { LEAST_SPAN.ln() }
        {
            return whole(Course::Unclear);
        }
        let Some(found) = sweeps::ordered(&logs) else {
            // Points that were typed or sorted have no order. A logged channel that has none was not controlled.
            let is_listed = is_all && 10 * logs.len() >= 9 * rows.len() && self.times.is_none();
            return whole(if is_listed { Course::Unordered } else { Course::Unclear });
        };
        let row_of = |point: usize| {
            if point == 0 { rows.start } else { points.get(point).map_or(rows.end, |row| rows.start + row) }
        };
        let span = |(within, direction): (Range<usize>, f64)| {
            let rows = row_of(within.start)..row_of(within.end);
            let is_clear = off_sweep(self.values(channel, &rows)) < 5.0 * CLEAN;
            Span { rows, channel, course: Course::Swept(direction), is_clear }
        };
        found.into_iter().map(span).collect()
    }

    /// They cover all rows, in order.
    pub(super) fn spans(&self) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        let level = |span: &Span| median(self.values(span.channel, &span.rows).iter().copied());
        for mut hold in self.holds() {
            let before = spans.last().map_or(0, |span| span.rows.end)..hold.rows.start;
            if !before.is_empty() && !self.is_run_up(&before, &hold) {
                spans.extend(self.swept(before));
            }
            if let Some(last) = spans.last_mut().filter(|last| {
                let near = &(last.rows.end - last.rows.len().min(holds::LEAST_ROWS)..last.rows.end);
                let is_level =
                    (median(self.values(last.channel, near).iter().copied()) / level(&hold) - 1.0).abs() < 2.0 * CLEAN;
                last.course == hold.course && (last.channel == hold.channel && is_level || hold.course == Course::Zero)
            }) {
                last.rows.end = hold.rows.end;
                continue;
            }
            hold.rows.start = spans.last().map_or(0, |last| last.rows.end);
            spans.push(hold);
        }
        for rest in gaps(0..self.count(), spans.last().map(|last| 0..last.rows.end).iter()) {
            let stays_at_zero = |last: &Span| {
                last.course == Course::Zero
                    && largest_size(self.values(last.channel, &rest))
                        <= 3.0 * largest_size(self.values(last.channel, &last.rows))
            };
            match spans.last_mut().filter(|last| rest.len() < sweeps::LEAST_POINTS - 1 || stays_at_zero(last)) {
                Some(last) => last.rows.end = rest.end,
                None => spans.extend(self.swept(rest)),
            }
        }
        spans
    }
}
