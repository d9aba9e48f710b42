//! The 95 % bands of a prediction's curves, from the curves of its draws.

use super::comparison;
use crate::numerics::{interpolate, spaced};
use crate::outcome::{CURVE_POINTS, Field, MAIN, Series, percentiles};
use rayon::prelude::*;

/// The series' own abscissae, or an even share of them. One that comes to rest goes on, for the draws that last longer.
pub(crate) fn band_grid(series: &Series) -> Vec<f64> {
    let abscissa = series.numbers(series.abscissa());
    let (first, last) = (abscissa[0], abscissa[series.rows - 1]);
    let mut grid: Vec<f64> =
        abscissa.iter().copied().step_by(series.rows.div_ceil(2 * CURVE_POINTS)).chain([last]).collect();
    grid.extend(spaced(last, 3.0 * last - 2.0 * first, if series.rests { 100 } else { 0 }));
    grid.dedup();
    grid
}

pub(crate) fn add_bands(series: &mut Series, grid: &[f64], curves: &[&[f32]]) {
    let limits_at = |cell: usize| {
        let drawn = || curves.iter().filter_map(move |curve| curve.get(cell)).map(|&value| f64::from(value));
        if 2 * drawn().filter(|value| value.is_finite()).count() > curves.len() {
            percentiles(drawn())
        } else {
            [f64::NAN; 2]
        }
    };
    let fields: Vec<Field> = series.ordinates().iter().filter(|field| field.banded).cloned().collect();
    let limits: Vec<[f64; 2]> = (0..fields.len() * grid.len()).into_par_iter().map(limits_at).collect();
    let mut abscissa = series.numbers(series.abscissa());
    if series.rests {
        let (rows, end) = (series.rows, abscissa[series.rows - 1]);
        let reach = (0..grid.len())
            .rfind(|&point| limits.chunks(grid.len()).any(|band| band[point][0] < band[point][1]))
            .map_or(0, |point| grid.len().min(point + 2));
        abscissa.extend(grid[..reach].iter().filter(|&&x| x > end));
        let start = Series { rests: true, ..Series::new(MAIN, abscissa.len()) }.column(
            series.abscissa().name.clone(),
            series.abscissa().unit.clone(),
            abscissa.clone(),
        );
        let held = |field: &Field, row: usize| {
            if row < rows || field.banded { field.at(row.min(rows - 1)) } else { f64::NAN }
        };
        *series = series.ordinates().iter().fold(start, |longer, field| {
            longer.column(field.name.clone(), field.unit.clone(), (0..abscissa.len()).map(|row| held(field, row)))
        });
    }
    for (field, band) in
        fields.iter().zip(limits.chunks(grid.len())).filter(|(_, band)| band.iter().any(|[low, high]| low < high))
    {
        // Between the grid's points the band follows the curve.
        let Some(field) = series.field(&field.name).cloned() else { continue };
        let centres: Vec<f64> = grid.iter().map(|&x| comparison::read_at(series, &abscissa, &field, x)).collect();
        let limit = |row: usize, side: usize| {
            field.at(row) + interpolate(grid, |point| band[point][side] - centres[point], abscissa[row])
        };
        *series = series.clone().band(&field.name, (0..series.rows).map(|row| (limit(row, 0), limit(row, 1))));
    }
}
