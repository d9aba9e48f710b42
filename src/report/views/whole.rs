//! A whole test at any zoom, with the edges of its phases.

use super::gauge::Gauge;
use crate::report::drawing::{Canvas, Picture, Plot};
use crate::report::figures::used::{Panel, legend};
use crate::results::{Step, WholeTest};
use crate::statistics::largest_size;

const WIDTH: f64 = 760.0;
/// So many rows can still be told apart, and clicked.
const MOST_DOTS: usize = 300;
/// More crosses would hide the curve.
const MOST_CROSSES: usize = 200;

pub(crate) struct WholeFigure {
    pub(crate) picture: Picture,
    /// Those in view: the index of the phase that starts there, and the place along x.
    pub(crate) edges: Vec<(usize, f64)>,
    /// Of each frame's y.
    pub(crate) gauges: Vec<Gauge>,
}

impl WholeFigure {
    /// Between two lines, either of which may be open.
    pub(crate) fn new(step: &Step, test: &WholeTest, [first, last]: [Option<u32>; 2]) -> Option<Self> {
        let all = &test.overview;
        let is_inside = |line: &u32| (first.unwrap_or(0)..=last.unwrap_or(u32::MAX)).contains(line);
        let found = all.lines.iter().position(is_inside).zip(all.lines.iter().rposition(is_inside));
        let rows = found.map_or(0..all.lines.len(), |(first, last)| first..last + 1);
        let cut = (rows.len() < all.lines.len()).then(|| all.of_rows(rows.clone()));
        let shown =
            Some(cut.as_ref().unwrap_or(all)).filter(|own| !own.channels.is_empty() && !own.lines.is_empty())?;
        let (mut panel, mut canvas) = (Panel::new(shown, WIDTH - 16.0), Canvas::default());
        let struck =
            Vec::from_iter((0..rows.len()).filter(|&row| !shown.is_used[row] && test.is_skipped(shown.lines[row])));
        panel.struck = struck.iter().copied().step_by(struck.len().div_ceil(MOST_CROSSES).max(1)).collect();
        panel.most_dots = MOST_DOTS;
        let top = legend(&mut canvas, step, WIDTH - 16.0);
        panel.paint(&mut canvas, step, top);
        let starts = all.phases.iter().map(|(.., own)| own.start).enumerate();
        let edges = starts.filter(|(_, row)| rows.start < *row && *row < rows.end);
        let gauges = shown.channels.iter().map(|channel| {
            let scale = step.ladder(&channel.name, &channel.unit).at(0.3 * largest_size(&channel.numbers));
            Gauge::plain(Some(channel.name.clone()), &channel.unit, scale)
        });
        Some(Self {
            edges: edges.map(|(phase, row)| (phase, panel.edge(row - rows.start))).collect(),
            gauges: gauges.collect(),
            picture: canvas.finish(
                Plot { title: "The whole record".into(), ..Plot::default() },
                (WIDTH, top + panel.height()),
                None,
            ),
        })
    }
}
