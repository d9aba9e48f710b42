//! Paints a frame: its grid, bands, bars, lines, markers and axes.

use super::canvas::{Anchor, Canvas, INK};
use super::font::width_of;
use super::frame::{Frame, Rectangle};
use super::pen::Pen;
use super::trace::Point;
use crate::outcome::Style;
use plotters::style::Color;

/// The length of a labelled tick.
pub(super) const TICK: f64 = 4.5;

impl Frame {
    fn paint_axes(&self, canvas: &mut Canvas) {
        let (Rectangle { left, right, top, bottom }, mut rules) = (self.within, Vec::new());
        for (tick, length) in self.x.all_ticks() {
            let (across, _) = self.within.place((self.x.share(tick), 0.0));
            rules.push([(across, bottom), (across, bottom + length * TICK)]);
        }
        for (tick, length) in self.y.all_ticks() {
            let (_, level) = self.within.place((0.0, self.y.share(tick)));
            rules.push([(left, level), (left - length * TICK, level)]);
        }
        canvas.rules(
            [[(left, top - 0.5), (left, bottom)], [(left - 0.5, bottom), (right, bottom)]].into_iter().chain(rules),
        );
        for (tick, text) in &self.y.ticks {
            canvas.text(text, (left - TICK - 3.0, self.within.place((0.0, self.y.share(*tick))).1), Anchor::End);
        }
    }

    /// The radius of its points: the more there are, the smaller.
    fn marker_size(&self) -> f64 {
        /// A lower frame is one of a sheet of many.
        const LOW: f64 = 110.0;
        let crowd: usize = self.traces.iter().filter(|own| own.pen.style.is_points()).map(|own| own.points.len()).sum();
        let Rectangle { left, right, top, bottom } = self.within;
        match crowd {
            _ if bottom - top < LOW && right - left < 2.0 * LOW && crowd > 0 => 1.5,
            ..=150 => 2.9,
            _ => 1.9,
        }
    }

    /// With the labels of y's ticks. Those of x, and the titles, need room that only a layout knows of.
    pub(in crate::report) fn paint(self, canvas: &mut Canvas) {
        let placed = |shares: &[Point]| Vec::from_iter(shares.iter().map(|share| self.within.place(*share)));
        for (tick, _) in &self.y.ticks {
            let level = self.y.share(*tick);
            let is_zero = *tick == 0.0 && level > 0.0;
            if !canvas.is_for_print || is_zero && level > 0.1 {
                canvas.line(&placed(&[(0.0, level), (1.0, level)]), INK.mix(if is_zero { 0.3 } else { 0.08 }), 0.75);
            }
        }
        let size = self.marker_size();
        // Lines go over crowds of points, so that a fit shows through dense data, and under a few of their own colour.
        let is_marked =
            |colour: usize| self.traces.iter().any(|own| own.pen.style.is_points() && own.pen.colour == colour);
        let mut traces = Vec::from_iter(&self.traces);
        traces.sort_by_cached_key(|trace| match trace.pen.style {
            Style::Backdrop | Style::Outline | Style::Faint => 0,
            Style::Level | Style::Crosses => 4,
            style if style.is_points() => 2,
            _ if size > 2.0 && is_marked(trace.pen.colour) => 1,
            _ => 3,
        });
        for trace in traces.iter().filter(|trace| !trace.pen.style.is_points()) {
            self.spreads(trace).iter().for_each(|band| canvas.area(placed(band), trace.pen.ink().mix(0.2)));
        }
        for trace in traces {
            let bars = if trace.pen.style.is_points() { self.spreads(trace) } else { Vec::new() };
            for bar in bars {
                canvas.line(&placed(&bar), trace.pen.ink().into(), 1.25);
                // A bar that is cut off has no cap.
                let ends = bar.iter().filter(|(_, up)| trace.pen.style == Style::Level && 0.0 < *up && *up < 1.0);
                for (x, y) in ends.map(|end| self.within.place(*end)) {
                    canvas.line(&[(x - 4.5, y), (x + 4.5, y)], trace.pen.ink().into(), 1.25);
                }
            }
            let runs = self.runs(trace);
            if let Some(start) = runs.first().and_then(|run| run.get(..1)).filter(|_| trace.pen.style == Style::Path) {
                canvas.stroke(&placed(start), Pen::new(Style::LargePoints, trace.pen.colour), 3.0);
            }
            runs.iter().for_each(|run| canvas.stroke(&placed(run), trace.pen, size));
        }
        self.paint_axes(canvas);
        canvas.frames.push(self);
    }

    /// Level, and each at its tick unless it would pass `edge`.
    pub(in crate::report) fn label_x_ticks(&self, canvas: &mut Canvas, edge: f64) {
        for (tick, text) in &self.x.ticks {
            let (across, bottom) = self.within.place((self.x.share(*tick), 0.0));
            canvas.text(text, (across.min(edge - 0.5 * width_of(text)), bottom + 14.5), Anchor::Middle);
        }
    }
}
