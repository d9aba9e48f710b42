//! The direction along which a track is measured.

use crate::kinds::prelude::*;
use crate::signal::path::Path;
use crate::signal::smoothing::{Flag, POSITION, Vector};
use crate::statistics::range;
use nalgebra::Matrix3;
use std::ops::RangeInclusive;

/// This many frames, evenly chosen, fix the direction of a longer track well enough.
const AXIS_FRAMES: usize = 100_000;

/// The known rows from one leap of the tracker to the next.
pub(super) fn between_leaps(path: &Path) -> Vec<RangeInclusive<usize>> {
    let spans: Vec<_> = path.sampling.spans().collect();
    let stretches = spans.chunk_by(|a, b| path.between_leaps(a.start).contains(&b.start));
    stretches.map(|spans| spans[0].start..=spans[spans.len() - 1].end - 1).collect()
}

/// The stretch in which the point ranges farthest, since what a tracker leaps to mostly lies still.
pub(super) fn main_stretch(path: &Path, stretches: &[RangeInclusive<usize>]) -> RangeInclusive<usize> {
    let reach = |index: usize| {
        path.coordinates.iter().map(|own| range(&own.values[POSITION][stretches[index].clone()]).powi(2)).sum::<f64>()
    };
    stretches[greatest(0..stretches.len(), reach).unwrap_or(0)].clone()
}

/// The principal direction of the positions, pointing to the one farthest from the start.
pub(super) fn principal(path: &Path, rows: RangeInclusive<usize>) -> Result<Vector> {
    let known = || rows.clone().filter(|&row| path.flags[row] != Flag::Unknown);
    let sampled = known().step_by(known().count().div_ceil(AXIS_FRAMES).max(1));
    let positions: Vec<Vector> = sampled.map(|row| path.vector(POSITION, row)).collect();
    let centre = positions.iter().sum::<Vector>() / positions.len() as f64;
    let scatter: Matrix3<f64> =
        positions.iter().map(|position| (position - centre) * (position - centre).transpose()).sum();
    let eigen = Some(scatter)
        .filter(|scatter| scatter.iter().all(|cell| cell.is_finite()))
        .and_then(|scatter| scatter.try_symmetric_eigen(f64::EPSILON, 1000));
    let direction: Vector =
        eigen.map(|eigen| eigen.eigenvectors.column(eigen.eigenvalues.imax()).into()).ok_or_else(|| {
            Error::new("the positions are too large to work with").advice("Check the file for a stray value.")
        })?;
    let (back, forth) = extent(positions.iter().map(|position| direction.dot(&(position - positions[0]))));
    Ok(if forth >= -back { direction } else { -direction })
}
