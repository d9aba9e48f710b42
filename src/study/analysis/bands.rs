//! The 95 % bands of a prediction's curves, from the curves of its draws.

use super::comparison;
use crate::numerics::{Bracket, interpolate, spaced};
use crate::outcome::{CURVE_POINTS, Field, MAIN, Series};
use crate::statistics::tails::limits_by_column;

/// The abscissae at which the draws' curves are kept, no finer than a figure needs.
pub(super) struct Grid {
    points: Vec<f64>,
    /// The best prediction's columns that get a band.
    fields: Vec<Field>,
}

impl Grid {
    /// The series' own abscissae, or an even share of them. One that comes to rest goes on, for the draws that last longer.
    pub(super) fn new(series: &Series) -> Self {
        let abscissa = series.numbers(series.abscissa());
        let (first, last) = (abscissa[0], abscissa[series.rows - 1]);
        let mut points: Vec<f64> =
            abscissa.iter().copied().step_by(series.rows.div_ceil(2 * CURVE_POINTS)).chain([last]).collect();
        points.extend(spaced(last, 3.0 * last - 2.0 * first, if series.rests { 100 } else { 0 }));
        points.dedup();
        let fields = series.ordinates().iter().filter(|field| field.banded).cloned().collect();
        Self { points, fields }
    }

    /// A draw's banded columns at the points, one after another.
    pub(super) fn read(&self, series: &Series) -> Vec<f32> {
        let abscissa = series.numbers(series.abscissa());
        let is_own = abscissa == self.points && abscissa.is_sorted();
        let places: Option<Vec<Option<Bracket>>> =
            (!is_own).then(|| self.points.iter().map(|&x| comparison::locate(series, &abscissa, x)).collect());
        let (mut cells, mut curve) = (Vec::with_capacity(self.fields.len() * self.points.len()), Vec::new());
        for field in &self.fields {
            match (series.field(&field.name), &places) {
                (None, _) => curve.resize(self.points.len(), f64::NAN),
                (Some(own), None) => own.append(0..series.rows, &mut curve),
                (Some(own), Some(places)) => {
                    curve.extend(places.iter().map(|place| place.map_or(f64::NAN, |at| at.read(|row| own.at(row)))));
                }
            }
            cells.extend(curve.iter().map(|number| *number as f32));
            curve.clear();
        }
        cells
    }

    /// `curves` are what [`Self::read`] gave for each draw.
    pub(super) fn add_bands(&self, series: &mut Series, curves: &[&[f32]]) {
        let (grid, fields) = (&self.points[..], &self.fields);
        let limits = limits_by_column(curves, fields.len() * grid.len());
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
}
