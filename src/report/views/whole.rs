//! A whole test at any zoom, with the edges of its phases.

use super::gauge::Gauge;
use crate::outcome::{MAIN, Outcome};
use crate::report::drawing::{Canvas, Picture, Plot};
use crate::report::figures::used::{Panel, legend};
use crate::results::{Step, WholeTest};
use crate::statistics::largest_size;
use std::collections::HashSet;

const WIDTH: f64 = 760.0;
/// So many rows can still be told apart, and clicked.
const MOST_DOTS: usize = 300;
/// If a phase that is used would get less of the width than this, the long ones are shortened.
const LEAST_SHARE: f64 = 0.04;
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
    /// Between two lines, either of which may be open. The rows that the `outcome` has left out are shown as not used.
    pub(crate) fn new(
        step: &Step,
        test: &WholeTest,
        outcome: Option<&Outcome>,
        [first, last]: [Option<u32>; 2],
    ) -> Option<Self> {
        let all = &test.overview;
        let is_inside = |line: &u32| (first.unwrap_or(0)..=last.unwrap_or(u32::MAX)).contains(line);
        let found = all.lines.iter().position(is_inside).zip(all.lines.iter().rposition(is_inside));
        let rows = found.map_or(0..all.lines.len(), |(first, last)| first..last + 1);
        let mut shown =
            Some(all.of_rows(rows.clone())).filter(|own| !own.channels.is_empty() && !own.lines.is_empty())?;
        let mended = outcome.and_then(|own| own.series(MAIN)).map(|series| {
            let is_left_out = series.left_out();
            HashSet::<u32>::from_iter((0..series.rows).filter(|&row| is_left_out(row)).map(|row| series.line(row)))
        });
        for mended in mended.iter().filter(|own| !own.is_empty()) {
            shown.is_used.iter_mut().zip(&shown.lines).for_each(|(is_used, line)| *is_used &= !mended.contains(line));
        }
        // On an even scale nothing else moves when an edge is dragged.
        let is_even = shown.phases.iter().all(|(.., own)| {
            own.len() as f64 >= LEAST_SHARE * rows.len() as f64 || !shown.is_used[own.clone()].contains(&true)
        });
        let (mut panel, mut canvas) = (Panel::new(&shown, WIDTH - 16.0, is_even), Canvas::default());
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
