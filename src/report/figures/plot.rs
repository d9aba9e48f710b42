//! A plot, and where its legend, panels and labels go.

use super::axis::{Axis, Quantity};
use super::canvas;
use super::canvas::{HPos, LETTER, Point, RIGHT, WIDTH};
use super::trace::Trace;
use crate::grouping::grouped;
use crate::outcome::{Shade, Style};
use crate::statistics::{extent, largest_size, maximum};
use crate::text::clip;

const LINE_HEIGHT: f64 = 18.0;
const PANEL_HEIGHT: f64 = 260.0;
/// A backdrop may widen the range by this share on each side.
const BACKDROP_ROOM: f64 = 0.25;

#[derive(Clone, Default)]
pub(crate) struct Plot {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) caption: String,
    /// The step's tables that hold its data, the main one first.
    pub(crate) tables: Vec<&'static str>,
    /// The value of the contrasts that it shows.
    pub(crate) contrast: Option<String>,
    /// Whether it lays a prediction beside a measurement.
    pub(crate) compares: bool,
    pub(super) x: Quantity,
    pub(super) y: Quantity,
    pub(super) residual: Quantity,
    pub(super) traces: Vec<Trace>,
    pub(super) residuals: Vec<Trace>,
    pub(super) legend: Vec<(String, Style, usize)>,
    pub(super) simulated: bool,
    /// Whether both axes have one scale.
    pub(super) is_plane: bool,
    /// An infinite end is the frame's.
    pub(super) shaded: Vec<Shade>,
    /// A narrow panel to its right, whose x is categories.
    pub(super) beside: Option<Box<Plot>>,
}

impl Plot {
    /// The y values that set the range. A band may stretch it only so far, or it would flatten the data.
    fn heights(traces: &[Trace], log: bool) -> Vec<f64> {
        let scaled = |value: f64| if log { value.ln() } else { value };
        let drawn = |is_backdrop: bool| {
            let traces = traces.iter().filter(move |trace| (trace.style == Style::Backdrop) == is_backdrop);
            traces.flat_map(|trace| &trace.points).filter(|point| point.x.is_finite())
        };
        let points = || drawn(false);
        let (low, high) = extent(points().map(|point| scaled(point.y)).filter(|value| value.is_finite()));
        let spare = BACKDROP_ROOM * (high - low);
        let behind =
            drawn(true).filter(|point| point.y.is_finite()).map(|point| point.y.max(low - spare).min(high + spare));
        let reach = if log { (high - low).max(2.0) } else { (high - low).max(high.abs()).max(low.abs()) };
        points()
            .flat_map(|point| [point.y, point.low, point.high])
            .filter(|value| (low - reach..=high + reach).contains(&scaled(*value)))
            .chain(behind)
            .collect()
    }

    /// The labels of the shades, each in the order of its tint.
    fn tints(&self) -> Vec<&'static str> {
        let mut labels = Vec::from_iter(grouped(&self.shaded, |shade| shade.label).into_iter().map(|(label, _)| label));
        labels.sort_unstable();
        labels
    }

    /// Where each entry of the legend starts, and then each labelled shade's: above the frame and so clear of the data.
    fn legend_places(&self) -> Vec<Point> {
        let mut next = (8.0, if self.simulated { 10.0 + LINE_HEIGHT } else { 10.0 });
        let place = |label: &str| {
            let width = 36.0 + 0.92 * LETTER * label.chars().count().min(48) as f64;
            let start = if next.0 + width > WIDTH && next.0 > 8.0 { (8.0, next.1 + LINE_HEIGHT) } else { next };
            next = (start.0 + width, start.1);
            start
        };
        let shades = self.tints().into_iter().filter(|label| !label.is_empty());
        self.legend.iter().map(|(label, ..)| label.as_str()).chain(shades).map(place).collect()
    }

    /// The ranges of x and y that give a plane one scale, in a panel of this width.
    fn plane(&self, width: f64) -> [[f64; 2]; 2] {
        let points =
            || self.traces.iter().flat_map(|trace| &trace.points).filter(|point| (point.x + point.y).is_finite());
        let ranges =
            [(extent(points().map(|point| point.x)), width), (extent(points().map(|point| point.y)), PANEL_HEIGHT)];
        let scale = maximum(ranges.map(|((low, high), room)| (high - low) / room));
        ranges.map(|((low, high), room)| [-0.5, 0.5].map(|side| 0.5 * (low + high) + side * scale * room))
    }

    pub(super) fn svg(&self) -> String {
        /// A plane's frame starts here whatever its labels, since its ranges depend on its width.
        const PLANE_LEFT: f64 = 32.0 + 6.0 * LETTER;
        let plane = self.is_plane.then(|| self.plane(RIGHT - PLANE_LEFT));
        let heights = plane.map_or_else(|| Self::heights(&self.traces, self.y.log), |[_, up]| up.into());
        // Both of a plane's axes get the unit that suits the larger.
        let size = plane.map(|ends| largest_size(ends.as_flattened()));
        let y = Axis::sized(&self.y, heights.into_iter(), 5.0, size);
        let residual = Axis::new(
            &self.residual,
            Self::heights(&self.residuals, false).into_iter().flat_map(|height| [height, -height]),
            5.0,
        )
        .sparse();
        let xs = || {
            self.traces
                .iter()
                .flat_map(|trace| &trace.points)
                .filter(|point| y.share(point.y).is_finite())
                .map(|point| point.x)
                .chain(plane.into_iter().flat_map(|[across, _]| across))
        };

        let longest =
            |axis: &Axis| axis.ticks.iter().map(|(_, text)| text.chars().count().min(24)).max().unwrap_or(1) as f64;
        let left = 32.0 + LETTER * longest(&y).max(if self.residuals.is_empty() { 0.0 } else { longest(&residual) });
        let left = if self.is_plane { PLANE_LEFT } else { left };
        let beside = self.beside.as_ref().map(|plot| {
            let y = Axis::new(
                &plot.y,
                plot.traces.iter().flat_map(|trace| &trace.points).flat_map(|point| [point.y, point.low, point.high]),
                4.0,
            );
            let left = RIGHT - (56.0 + 14.0 * plot.x.categories.len() as f64).min(140.0);
            (plot, [left - 32.0 - LETTER * longest(&y), left, RIGHT], Axis::new(&plot.x, [].into_iter(), 1.0), y)
        });
        let right = beside.as_ref().map_or(RIGHT, |(_, [outer, ..], ..)| outer - 6.0);
        let crowds = |axis: &Axis, width: f64| (longest(axis) + 1.0) * LETTER * axis.ticks.len() as f64 > width;
        let is_crowded = |axis: &Axis| crowds(axis, right - left);
        let x = [5.0, 3.0]
            .map(|wanted| Axis::sized(&self.x, xs(), wanted, size))
            .into_iter()
            .find(|axis| !is_crowded(axis))
            .unwrap_or_else(|| Axis::sized(&self.x, xs(), 2.0, size));
        let places = self.legend_places();
        let top = places.last().map_or(if self.simulated { 24.0 } else { 12.0 }, |(_, level)| level + 16.0);
        let bottom = top + if self.residuals.is_empty() { PANEL_HEIGHT } else { 330.0 };
        let feet = [(&x, [0.0, left, right])].into_iter().chain(beside.iter().map(|(_, edges, x, _)| (x, *edges)));
        let foot = |(axis, [_, left, right]): (&Axis, [f64; 3])| {
            if crowds(axis, right - left) { 16.0 + LETTER * longest(axis) } else { 46.0 }
        };
        let height = bottom + maximum(feet.clone().map(foot));

        canvas::svg(&self.title, height, |canvas| {
            if self.simulated {
                canvas.text("simulated data", (RIGHT, 10.0), HPos::Right, true);
            }
            for ((label, style, colour), &(across, level)) in self.legend.iter().zip(&places) {
                let sample = if style.is_points() {
                    vec![(across + 12.0, level)]
                } else {
                    vec![(across, level), (across + 20.0, level)]
                };
                canvas.stroke(&sample, *style, *colour, 3.0);
                canvas.text(&clip(label, 48), (across + 24.0, level), HPos::Left, true);
            }
            let mut places = places[self.legend.len()..].iter();
            for (tint, label) in self.tints().into_iter().enumerate() {
                if let Some(&(across, level)) = (!label.is_empty()).then(|| places.next()).flatten() {
                    canvas.shade((across, level - 6.0), (across + 20.0, level + 6.0), tint);
                    canvas.text(label, (across + 24.0, level), HPos::Left, true);
                }
                let own = self.shaded.iter().filter(|shade| shade.label == label);
                let edges =
                    own.map(|shade| [shade.from, shade.to].map(|edge| left + x.share_within(edge) * (right - left)));
                for [from, to] in edges.filter(|[from, to]| from < to) {
                    canvas.shade((from, top), (to, bottom), tint);
                }
            }
            if self.residuals.is_empty() {
                canvas.panel(&self.traces, (&x, &y), [0.0, left, right], (top, bottom));
            } else {
                canvas.panel(&self.traces, (&x, &y), [0.0, left, right], (top, bottom - 105.0));
                canvas.panel(&self.residuals, (&x, &residual), [0.0, left, right], (bottom - 82.0, bottom));
            }
            if let Some((plot, edges, x, y)) = &beside {
                canvas.panel(&plot.traces, (x, y), *edges, (top, bottom));
            }
            for (x, [_, left, right], (tick, text)) in
                feet.flat_map(|(x, edges)| x.ticks.iter().map(move |tick| (x, edges, tick)))
            {
                let across = left + x.share(*tick) * (right - left);
                if crowds(x, right - left) {
                    canvas.text(&clip(text, 24), (across, bottom + 8.0), HPos::Right, false);
                } else {
                    canvas.text(
                        text,
                        (across.min(WIDTH - 0.5 * LETTER * text.chars().count() as f64), bottom + 14.0),
                        HPos::Center,
                        true,
                    );
                }
            }
            canvas.text(&x.title, (0.5 * (left + right), height - 12.0), HPos::Center, true);
        })
    }
}
