//! The mean of several measured curves.

use crate::kinds::prelude::*;
use crate::numerics::interpolate;
use crate::text::label;

/// Its table and its figure over a span of the abscissa. The curves are each series' first two columns, and are 0 beyond their
/// ends. `noun` is what they are of.
pub(crate) fn mean_curve(curves: &[&Series], (from, to): (f64, f64), noun: &str) -> Outcome {
    let Some(first) = curves.first() else { return Outcome::default() };
    let (x, y, grid) = (first.abscissa(), &first.ordinates()[0], spaced(from, to, CURVE_POINTS));
    let on_grid = |curve: &&Series| {
        let (mut xs, ys) = (curve.numbers(curve.abscissa()), &curve.ordinates()[0]);
        (1..xs.len()).for_each(|row| xs[row] = xs[row].max(xs[row - 1]));
        let read = |at: &f64| interpolate(&xs, |row| ys.at(row), at.max(xs.first().copied().unwrap_or(*at)));
        Vec::from_iter(grid.iter().map(read).map(|own| if own.is_finite() { own } else { 0.0 }))
    };
    let gridded = Vec::from_iter(curves.iter().map(on_grid));
    let across = |point: usize| Vec::from_iter(gridded.iter().map(|curve| curve[point]));
    let (means, spreads): (Vec<f64>, Vec<f64>) =
        (0..grid.len()).map(across).map(|own| (mean(&own), spread(&own))).unzip();
    let band = Vec::from_iter(means.iter().zip(&spreads).map(|(mean, spread)| (mean - spread, mean + spread)));
    let series = Series::new(MEAN, grid.len()).column(x.name.clone(), x.unit.clone(), grid.clone());
    let series = series.column(y.name.clone(), y.unit.clone(), means);
    let title = format!("Mean of the {noun}, within one standard deviation");
    Outcome {
        series: vec![
            Series { name: "spread", exported: false, ..series.clone() }.band(&y.name, band),
            series.column(format!("{}_sd", y.name), y.unit.clone(), spreads),
        ],
        figures: vec![Figure::new("mean", title, x.name.clone(), label(&y.name)).draw_from(
            "spread",
            y.name.clone(),
            Style::Line,
            "mean",
        )],
        ..Outcome::default()
    }
}
