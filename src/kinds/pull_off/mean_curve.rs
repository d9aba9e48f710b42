//! The mean curve of several pulls.

use crate::kinds::prelude::*;
use crate::numerics::interpolate;
use crate::statistics::maximum;

pub(super) const AVERAGE: Opt<bool> =
    option("average", Form::Flag, "Add the mean curve and its spread, per group").default("false");

pub(super) fn average(trials: &[&Outcome], args: &Args) -> Outcome {
    let mut outcome = Outcome::default();
    if args.optional(&AVERAGE) != Some(true) {
        return outcome;
    }
    let curves: Vec<_> = trials
        .iter()
        .filter_map(|trial| trial.series(MAIN))
        .map(|series| (series.numbers_of("displacement"), series.numbers_of("force")))
        .collect();
    let grid = spaced(0.0, maximum(curves.iter().flat_map(|(travel, _)| travel.last().copied())), CURVE_POINTS);
    // Beyond its end a trial has let go.
    let force = |(travel, force): &(Vec<f64>, Vec<f64>), at: f64| {
        Some(interpolate(travel, |row| force[row], at.max(travel[0]))).filter(|force| force.is_finite()).unwrap_or(0.0)
    };
    let (means, spreads): (Vec<f64>, Vec<f64>) = grid
        .iter()
        .map(|&at| curves.iter().map(|curve| force(curve, at)).collect::<Vec<_>>())
        .map(|forces| (mean(&forces), spread(&forces)))
        .unzip();
    let band: Vec<(f64, f64)> =
        means.iter().zip(&spreads).map(|(mean, spread)| (mean - spread, mean + spread)).collect();
    let series = Series::new("mean", grid.len()).column("displacement", "m", grid).column("force", "N", means);
    outcome.series = vec![
        Series { name: "spread", exported: false, ..series.clone() }.band("force", band),
        series.column("force_sd", "N", spreads),
    ];
    outcome.figures.push(
        Figure::new("mean", "Mean of the trials, within one standard deviation", "displacement", "Force").draw_from(
            "spread",
            "force",
            Style::Line,
            "mean",
        ),
    );
    outcome
}
