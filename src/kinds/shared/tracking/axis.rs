//! The direction along which a track is measured.

use super::options::AXIS;
use super::path::Path;
use crate::kinds::prelude::*;
use crate::signal::quadratic::{Flag, POSITION};
use crate::statistics;
use nalgebra::{DMatrix, DVector};

/// This many frames, evenly chosen, fix the direction of a longer track well enough.
const AXIS_FRAMES: usize = 100_000;

/// The given axis, or the principal direction of the positions, pointing to the one farthest from the start.
pub(super) fn axis(args: &Args, path: &Path) -> Result<Vec<f64>> {
    if let Some(axis) = args.optional(&AXIS) {
        let (name, sign) = (axis.trim_start_matches(['+', '-']), if axis.starts_with('-') { -1.0 } else { 1.0 });
        let vector: Vec<f64> = path.names.iter().map(|known| if *known == name { sign } else { 0.0 }).collect();
        return if path.names.contains(&name) {
            Ok(vector)
        } else {
            Err(args.fault(&AXIS, format!("the track has no {name}, only {}", path.names.join(" and "))))
        };
    }
    let known = || (0..path.smoothed.flags.len()).filter(|&row| path.smoothed.flags[row] != Flag::Unknown);
    let sampled: Vec<usize> = known().step_by(known().count().div_ceil(AXIS_FRAMES).max(1)).collect();
    let rows = || sampled.iter().copied();
    let position = |index: usize, row: usize| path.smoothed.values[index][POSITION][row];
    let (size, count) = (path.names.len(), rows().count() as f64);
    let centre: Vec<f64> = (0..size).map(|index| rows().map(|row| position(index, row)).sum::<f64>() / count).collect();
    let scatter = DMatrix::from_fn(size, size, |a, b| {
        if a < b {
            0.0
        } else {
            rows().map(|row| (position(a, row) - centre[a]) * (position(b, row) - centre[b])).sum()
        }
    });
    let eigen = Some(scatter)
        .filter(|scatter| scatter.iter().all(|cell: &f64| cell.is_finite()))
        .and_then(|scatter| scatter.try_symmetric_eigen(f64::EPSILON, 1000));
    let direction: DVector<f64> =
        eigen.map(|eigen| eigen.eigenvectors.column(eigen.eigenvalues.imax()).into()).ok_or_else(|| {
            Error::new("the positions are too large to work with").remedy("Check the file for a stray value.")
        })?;
    let start = rows().next().map_or(0.0, |row| path.along(direction.as_slice(), POSITION, row));
    let (back, forth) = statistics::extent(rows().map(|row| path.along(direction.as_slice(), POSITION, row) - start));
    Ok(direction.iter().map(|share| if forth >= -back { *share } else { -share }).collect())
}
