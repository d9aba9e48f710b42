//! All the movements of one path, with what is in doubt about them.

use crate::kinds::prelude::*;
use crate::protocol::{Movement, least_level, travels, unseen_movements};
use crate::recording::Footage;
use crate::signal::path::Path;
use crate::signal::smoothing::{SEVEN, Smoother};
use crate::statistics::maximum;
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct Bouts {
    pub(crate) movements: Vec<Movement>,
    /// Each one's first and last line.
    pub(super) lines: Vec<[u32; 2]>,
    /// Each one's onset and end, or else its first and last frame's time.
    pub(super) spans: Vec<[f64; 2]>,
    /// Of their speeds.
    pub(super) unit: &'static str,
    /// How many of them break off, and are followed by one that is under way; and how many more lie wholly in gaps.
    pub(super) broken: usize,
    pub(super) unseen: usize,
    /// Whether there are none only because the motion is too slow or too noisy to show them.
    pub(super) are_hidden: bool,
    /// The samples of the quadratic that they rest on.
    pub(super) window: usize,
    pub(super) has_threshold: bool,
    pub(super) warning: Option<Warning>,
}

impl Bouts {
    /// By the seven-point quadratic, or by the user's wider one where that is too noisy. The path's speed has this `unit`.
    pub(crate) fn find(
        view: &View,
        footage: &Footage,
        whole: &Arc<Path>,
        (threshold, unit): (Option<f64>, &'static str),
    ) -> Self {
        let mut path = whole.by_seven_points();
        let mut movements = footage.movements(&view.part, &path, threshold);
        let is_too_noisy = |path: &Path, found: &[Movement]| match threshold {
            Some(threshold) => threshold < least_level(path),
            None => found.is_empty() && footage.marked(&view.part).is_empty() && travels(path),
        };
        if whole.smoother == Smoother::Quadratic && whole.sampling.size > SEVEN && is_too_noisy(&path, &movements) {
            (path, movements) = (whole.clone(), footage.movements(&view.part, whole, threshold));
        }
        let is_noisy = is_too_noisy(&path, &movements);
        let warning = threshold.filter(|_| is_noisy).map(|_| {
            let least = display::quantity_to_digits(least_level(&path), unit, 2);
            let finding = format!(
                "`threshold` lies within the speed's noise, which may reach {least}, so noise may pass for movements"
            );
            Warning::new(Code::Assumption, finding, "Raise it, or give a wider `window`.")
        });
        let span = |own: &Movement| {
            [(own.onset, own.rows.start), (own.end, own.rows.end - 1)]
                .map(|(edge, row)| edge.map_or(footage.times[row], |own| own.value))
        };
        Self {
            lines: movements.iter().map(|own| footage.lines_of(own.rows.clone())).collect(),
            spans: movements.iter().map(span).collect(),
            broken: movements
                .array_windows()
                .filter(|[earlier, later]| earlier.end.is_none() && later.onset.is_none())
                .count(),
            unseen: unseen_movements(&path, &movements),
            are_hidden: is_noisy && threshold.is_none(),
            window: path.sampling.size,
            has_threshold: threshold.is_some(),
            movements,
            unit,
            warning,
        }
    }

    /// Which of them reach into these rows.
    pub(super) fn reaching_into(&self, rows: &Range<usize>) -> Range<usize> {
        let all = &self.movements;
        all.partition_point(|own| own.rows.end <= rows.start)..all.partition_point(|own| own.rows.start < rows.end)
    }

    /// The first of these that is no mere twitch beside the others.
    pub(super) fn main(&self, mut among: Range<usize>) -> Option<usize> {
        /// A twitch before an escape stays below this share of its speed.
        const MAIN: f64 = 0.2;
        let fastest = maximum(self.movements[among.clone()].iter().map(|own| own.peak_speed));
        among.find(|&index| self.movements[index].peak_speed >= MAIN * fastest)
    }
}
